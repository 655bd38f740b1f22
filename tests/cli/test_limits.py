import time
from decimal import Decimal

import pytest

from tests.limits.samples import claude_reports, codex_reports
from tests.transcripts.samples import Claude, Codex, Usage

pytestmark = pytest.mark.libraries
HOUR = 3600
DOLLAR = Usage(0, 100_000)  # at $10 for a million tokens of output


def chat(home, project, start, requests):
    made = Claude(home.path, f"/work/{project}", "claude-sonnet-5-6", start)
    for _ in range(requests):
        made.prompt("Go.").reply(usage=DOLLAR)
    made.save()
    return made


def test_a_window_lists_the_conversations_since_it_began(home):
    now = int(time.time())
    claude_reports(home.path, now - 130, five_hour=(93, now + 2 * HOUR), seven_day=(41, now + 50 * HOUR))
    small, large = chat(home, "blog", now - HOUR, 1), chat(home, "shop", now - 3 * HOUR + 1, 3)
    large.records += [{"type": "ai-title", "aiTitle": "Fix the cart"}, {"type": "last-prompt", "lastPrompt": "Go."}]
    large.save()
    before = chat(home, "tax", now - 3 * HOUR - 120, 4)
    five_hours, week = home.leadline("limits", "--json").json()["windows"]
    assert (five_hours["used_percent"], five_hours["minutes"], Decimal(five_hours["usd"])) == (93, 300, 4)
    assert [(each["conversation"], each["usd"]) for each in five_hours["conversations"]] == [
        (large.id, "3"),
        (small.id, "1"),
    ]
    assert (week["usd"], week["conversations"][0]["conversation"]) == ("8", before.id)
    shown = [
        " ".join(line.split()) for line in home.leadline("limits", "--conversation", large.path).stdout.split("\n")
    ]
    assert "Claude Code this one shop: Fix the cart 75% 38%" in shown
    assert f"Claude Code {before.id[:8]} tax 50%" in shown
    assert any(line.startswith("Claude Code 5-hour 93%") and line.endswith("2 minutes ago") for line in shown)
    assert any(line.startswith("Codex has reported no limits") for line in shown)


def test_an_expired_reading_gives_no_figure(home):
    now = int(time.time())
    codex_reports(Codex(home.path, start=now - 9 * HOUR).prompt("Go.").reply(), (300, 97, now - 5 * HOUR)).save()
    (window,) = home.leadline("limits", "--json").json()["windows"]
    assert (window["expired"], window["used_percent"], window["usd"]) == (True, None, None)
    shown = home.leadline("limits").stdout
    assert ("expired" in shown, "97%" in shown, "8 hours ago" in shown) == (True, False, True)


def test_it_needs_no_set_up(home):
    home.env["LEADLINE_RUNTIME"] = str(home.root / "none")
    claude_reports(home.path, time.time(), five_hour=(42.3, time.time() + HOUR))
    shown = home.leadline("limits").stdout
    assert ("42%" in shown, "after `leadline setup`" in shown, (home.root / "none").exists()) == (True, True, False)
