import json
import os
from decimal import Decimal

import pytest

from bridge.audit import levers
from bridge.pricing.estimates.fresh_start import EXTRA_REQUESTS, SUMMARY_OUTPUT
from tests.audit.chats import READ, WRITE, idle, read, text
from tests.audit.extensions import write
from tests.transcripts.samples import Claude, Codex, Usage
from tests.transcripts.samples.chat import START

pytestmark = pytest.mark.libraries

HOUR_WRITE = Decimal("6e-6")
DAY = 86_400


def history(home, work, agent=Claude, times=5, first_day=0, **options):
    chats = [agent(home, start=START + DAY * day, **options) for day in range(first_day, first_day + times)]
    for chat in chats:
        work(chat).save()
    return chats


def advised(report, key):
    return [saving for saving in report["savings"] if key in saving["settings"] or key in saving["title"]]


def declined(report, words):
    (found,) = [saving for saving in report["not_advised"] if words in saving["title"]]
    return found


def skills(chat, *names, described=True):
    listing = "\n".join(
        f"- {name}: {text(300)}" if described is True or name in described else f"- {name}" for name in names
    )
    return chat.attach("skill_listing", listing, content=listing, names=names)


def listing(*names, **options):
    return lambda chat: idle(skills(chat, *names, **options), 8)


def hidden(report):
    return [name for saving in advised(report, "skillOverrides") for name in saving["settings"]["skillOverrides"]]


def test_unused_skills_save_their_share_of_the_list(scratch_state, audit):
    history(
        scratch_state, lambda chat: listing("a", "b", "c", "d")(chat).call("Skill", {"skill": "b"}, "Loaded.").reply()
    )
    report = audit()
    (saving,) = advised(report, "skillOverrides")
    assert (sorted(hidden(report)), saving["basis"], saving["agent"]) == (["a", "c", "d"], "exact", "claude")
    assert saving["file"] == str(scratch_state / ".claude/settings.json")
    whole = float(report.source("notice", "skill_listing")["usd"])
    assert float(saving["saves_usd"]) == pytest.approx(whole * 3 / 4, rel=0.01)


@pytest.mark.parametrize("use", ["typed", "in a subagent", "in another project", "long ago"])
def test_a_skill_that_was_used_anywhere_is_kept(use, scratch_state, audit):
    chats = history(scratch_state, listing("a", "b"), first_day=40)
    other = Claude(scratch_state, "/work/other" if "project" in use else "/work/app")
    if use == "typed":
        other.prompt("<command-message>b</command-message>\n<command-name>/b</command-name>").reply().save()
    else:
        (chats[0].subagent() if "subagent" in use else other).prompt("Go.").call("Skill", {"skill": "b"}, "").save()
    assert hidden(audit()) == hidden(audit(flags=["--project", "app", "--since", "2026-10-01"])) == ["a"]


def test_a_skill_must_be_listed_in_five_conversations_and_lately(scratch_state, audit):
    history(scratch_state, listing("removed", "always"))
    history(scratch_state, listing("always", "new"), times=4, first_day=20)
    assert hidden(audit()) == ["always"]


def test_hiding_never_covers_a_plugins_skill_or_one_that_would_cost_more(scratch_state, audit):
    history(scratch_state, listing("own", "kit:plan", "workflow-authoring"))
    assert hidden(audit()) == ["own"]


def test_room_in_a_full_list_of_skills_is_no_saving(scratch_state, audit):
    history(scratch_state, listing("a", "b", "kit:x", "kit:y", "kit:z", described=["a", "b"]))
    assert hidden(audit()) == []


def test_a_full_list_of_skills_saves_only_the_room_that_stays_free(scratch_state, audit):
    history(scratch_state, listing("a", "b", "kit:x", described=["a", "b"]))
    report = audit()
    (saving,), whole = advised(report, "skillOverrides"), float(report.source("notice", "skill_listing")["usd"])
    assert saving["basis"] == "assumed" and float(saving["saves_usd"]) == pytest.approx(whole / 2, rel=0.02)


def test_advice_that_has_been_taken_is_not_repeated(scratch_state, audit):
    history(scratch_state, listing("a", "b"))
    settings = scratch_state / ".claude/settings.json"
    settings.write_text(json.dumps({"skillOverrides": {"a": "user-invocable-only"}}), encoding="utf-8-sig")
    before = settings.read_bytes()
    assert hidden(audit()) == ["b"] and settings.read_bytes() == before


@pytest.mark.parametrize(
    ("part", "is_advised"), [("README.md", True), ("hooks/hooks.json", False), (".lsp.json", False)]
)
def test_a_plugin_that_works_without_being_called_is_not_unused(part, is_advised, scratch_state, audit):
    history(scratch_state, listing("kit:plan", "kit:ship"))
    write(scratch_state / "kit" / part, {})
    write(scratch_state / ".claude/settings.json", {"enabledPlugins": {"kit@shop": True}})
    installed = {"plugins": {"kit@shop": [{"installPath": str(scratch_state / "kit")}]}}
    write(scratch_state / ".claude/plugins/installed_plugins.json", installed)
    found = [saving["settings"] for saving in advised(audit(), "enabledPlugins")]
    assert found == [{"enabledPlugins": {"kit@shop": False}}] * is_advised


def paused(pauses, tokens=50_000):
    def work(chat):
        read(chat.prompt("Look."), "a.py", tokens).reply()
        for _ in range(pauses):
            idle(chat.wait(600), 1)
        return chat

    return work


def test_a_longer_cache_saves_the_misses_less_its_dearer_writes(scratch_state, audit):
    chats = history(scratch_state, paused(3))
    (saving,) = advised(audit(), "promptCacheTtl")
    usages = chats[0].billed
    missed = sum(before.input + before.cache_read + before.cache_write for before in usages[1:-1])
    written = sum(usage.cache_write for usage in usages) - missed
    expected = 5 * (missed * (WRITE - READ) - written * (HOUR_WRITE - WRITE))
    assert saving["settings"] == {"promptCacheTtl": "1h"}
    assert float(saving["saves_usd"]) == pytest.approx(float(expected), abs=1e-6)


def test_advice_that_holds_for_one_conversation_is_not_given(scratch_state, audit):
    (lucky,) = history(scratch_state, paused(2), times=1)
    history(scratch_state, paused(0), first_day=1)
    for report in audit(), audit(lucky), audit(flags=["--until", "2026-09-01"]):
        assert advised(report, "promptCacheTtl") == [] and declined(report, "for an hour")


def test_a_gain_that_is_all_in_one_conversation_is_not_advised(scratch_state, audit):
    history(scratch_state, paused(20), times=1)
    history(scratch_state, paused(0, 500), first_day=1)
    assert declined(audit(), "for an hour")["not_advised"] == "All of the gain is in one conversation."


def test_a_longer_cache_does_not_cure_a_resume(scratch_state, audit):
    def work(chat):
        for _ in range(3):
            paused(0, 15_000)(chat).wait(600).add("attachment", attachment={"hookName": "SessionStart:resume"})
        return idle(chat, 1)

    history(scratch_state, work)
    assert Decimal(declined(audit(), "for an hour")["saves_usd"]) < 0


def test_a_longer_cache_is_not_advised_to_someone_who_now_has_it(scratch_state, audit):
    history(scratch_state, paused(3))
    Claude(scratch_state, start=START + 9 * DAY).prompt("Hi.").reply(usage=Usage(0, 5, 0, 9000, 9000)).save()
    assert advised(audit(), "for an hour") == []


def test_one_conversation_is_given_the_advice_of_the_last_30_days(scratch_state, audit):
    chats = history(scratch_state, paused(3))
    assert audit(chats[0])["savings"] == audit()["savings"] != []
    os.utime(chats[1].path, (1e9, 1e9))
    assert audit(chats[0])["savings"] == []


def long_task(limit=None):
    """Grows to 240K tokens and goes on there. With a limit, it compacts and re-reads as the replay assumes."""

    def work(chat):
        compaction = levers.COMPACTION[chat.agent]
        chat.prompt("Work.")
        for step in range(130):
            if limit and chat.cached > limit:
                chat.compact(text(SUMMARY_OUTPUT)).prompt(text(compaction.kept - SUMMARY_OUTPUT))
                for _ in range(EXTRA_REQUESTS):
                    chat.call("read", {"path": "again"}, text(compaction.reread // EXTRA_REQUESTS, str(step)))
            chat.call("read", {"path": "a.py"}, text(3700 if step < 60 else 50, str(step)))
        return chat.reply()

    return work


@pytest.mark.parametrize(
    ("agent", "setting"), [(Claude, "autoCompactWindow"), (Codex, "model_auto_compact_token_limit")]
)
def test_compacting_earlier_saves_what_a_history_that_did_so_costs_less(agent, setting, scratch_state, audit):
    history(scratch_state, long_task(), agent)
    report = audit()
    (saving,) = advised(report, setting)
    limit = saving["settings"][setting] - levers.COMPACTION[agent.agent].margin
    (other,) = history(scratch_state, long_task(limit), agent, times=1, first_day=9)
    saved = report.usd() - 5 * audit(other).usd()
    assert saving["basis"] == "assumed" and "re-reading" in saving["assumption"]
    assert float(saving["saves_usd"]) == pytest.approx(float(saved), rel=0.15)


def test_codex_is_given_a_line_of_toml_until_it_has_it(scratch_state, command):
    history(scratch_state, long_task(), Codex)
    printed = command("audit", "--all", "--savings")[1]
    assert "top of ~/.codex/config.toml" in printed and "\n    model_auto_compact_token_limit = 200000\n" in printed
    write(scratch_state / ".codex/config.toml", "model_auto_compact_token_limit = 120_000\r\n[features]\r\n")
    assert "model_auto_compact" not in command("audit", "--all", "--savings")[1]


def test_compacting_just_before_the_end_loses(scratch_state, audit):
    history(scratch_state, lambda chat: idle(read(chat.prompt("Look."), "a.py", 170_000).reply(), 2))
    assert Decimal(declined(audit(), "Compact at")["saves_usd"]) < 0


@pytest.mark.parametrize(("tokens", "is_advised"), [(150_000, True), (80_000, False)])
def test_compacting_before_a_pause_is_a_habit_for_large_contexts(tokens, is_advised, scratch_state, audit):
    history(scratch_state, lambda chat: idle(paused(0, tokens)(chat).wait(7200), 10))
    found = [(each["basis"], each["file"], each["settings"]) for each in advised(audit(), "before a pause")]
    assert found == [("assumed", None, {})] * is_advised


def test_an_output_cap_is_weighed_with_the_requests_that_fetch_the_rest(scratch_state, audit):
    def work(chat):
        for step in range(20):
            chat.prompt("Test.").call("Bash", {"command": "pytest"}, text(2300, str(step)))
        return chat.reply()

    history(scratch_state, work)
    cap = declined(audit(), "Cap shell output")
    assert cap["settings"] == {"bashOutputMaxChars": 8000} and Decimal(cap["saves_usd"]) < 0


def test_the_report_leads_with_the_largest_saving(scratch_state, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    history(scratch_state, lambda chat: paused(3)(skills(chat, "a")))
    heading, first, setting, *_ = command("audit", "--all")[1].splitlines()
    assert heading == "What to change, replayed on 5 Claude Code conversations"
    assert first.startswith("Save $") and first.endswith("(exact): Keep the cache for an hour in Claude Code")
    assert setting == '  In ~/.claude/settings.json: {"promptCacheTtl": "1h"}'
