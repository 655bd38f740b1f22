import json
import shutil
from decimal import Decimal

import pytest

from bridge.limits import status
from bridge.pricing.catalog import overrides_file
from bridge.system import files
from tests.rig import copy_product
from tests.transcripts.samples import START, Claude, Usage


@pytest.fixture
def event(tmp_path):
    """From a host that sends the cost and no more. The last request, of 100,000 tokens, was at 09:00:03."""
    chat = Claude(tmp_path).reply(usage=Usage(10, 50, 90_000, 9990))
    return {"transcript_path": str(chat.save()), "cost": {"total_cost_usd": 1.234}}


def test_it_shows_cost_context_and_what_a_cold_cache_would_add(event):
    assert status.line(status.of(event), START) == "$1.23 · context 100K · cache until 09:05 (then +$0.35)"
    assert status.line(status.of(event), START + 303) == "$1.23 · context 100K · cache expired (next request +$0.35)"


def test_the_hosts_own_figures_come_first(event):
    event["context_window"] = {"context_window_size": 200_000, "current_usage": {"input_tokens": 50_000}}
    event["prompt_cache"] = {"expires_at": START + 3600}
    assert status.line(status.of(event), START) == "$1.23 · context 50K (25%) · cache until 10:00 (then +$0.17)"


def test_an_hour_long_cache_lasts_longer_and_costs_more_to_lose(tmp_path):
    chat = Claude(tmp_path).reply(usage=Usage(0, 5, 0, 100_000, 100_000))
    assert status.of({"transcript_path": str(chat.save())}) == (None, 100_000, None, START + 3603, Decimal("0.57"), [])


def test_it_shows_the_windows_and_the_reset_of_one_that_is_nearly_used():
    five_hours, week = ({"used_percentage": used, "resets_at": START + 7200} for used in (93.4, 0))
    found = status.of({"rate_limits": {"five_hour": five_hours, "seven_day": week}})
    assert status.line(found, START) == "5-hour 93% until 11:00 · weekly 0%"
    assert status.line(found, START + 7200) == ""


def test_after_a_compaction_it_shows_no_figure_of_the_old_context(event, tmp_path):
    event["transcript_path"] = str(Claude(tmp_path).reply().compact().save())
    assert status.line(status.of(event), START) == "$1.23"


def test_a_mistake_in_the_price_overrides_costs_only_the_price_of_a_miss(event):
    files.write(overrides_file(), "{broken")
    assert status.line(status.of(event), START).endswith("cache until 09:05")


@pytest.mark.parametrize("odd", [None, "text", [], -1, float("nan"), 1e300, "/", "\0"])
def test_what_the_host_leaves_out_or_garbles_is_left_out(odd):
    nested = {"total_cost_usd": odd, "expires_at": odd, "current_usage": odd, "context_window_size": odd}
    for value in odd, nested:
        event = dict.fromkeys(["cost", "context_window", "prompt_cache", "transcript_path", "rate_limits"], value)
        assert status.line(status.of(event), START) == ""


def test_it_needs_no_private_environment(home, event):
    home.env["LEADLINE_RUNTIME"] = str(home.root / "none")
    assert home.leadline("statusline", stdin=json.dumps(event)).stdout.startswith("$1.23 · context 100K")
    assert home.leadline("statusline", "--json", stdin=json.dumps(event)).json()["usd"] == "1.234"
    assert home.leadline("statusline", stdin="[").returncode == 2
    assert not (home.root / "none").exists()


def test_the_setting_that_it_prints_outlives_an_upgrade_of_the_plugin(home, event):
    versions = home.path / "my claude/plugins/cache/leadline/leadline"
    old = copy_product(versions / "0.1.0")
    command = home.run(str(old / "scripts/leadline"), "statusline", "--json").json()["statusLine"]["command"]
    shutil.move(old, versions / "0.2.0")
    assert home.run("sh", "-c", command, stdin=json.dumps(event)).stdout.startswith("$1.23")
