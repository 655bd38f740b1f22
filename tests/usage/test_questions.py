import csv
import shutil
import time
from datetime import datetime, timezone

import pytest

from bridge.usage.periods import span_named
from bridge.usage.selection import Selection
from tests.transcripts.samples import START, Claude, Codex, OpenCode, Pi, Usage

pytestmark = pytest.mark.libraries
DAY = 86400


def column(report, name):
    return [row[name] for row in report["rows"]]


@pytest.fixture
def three_days(scratch_state):
    """Sunday 30 August to Tuesday 1 September."""
    for days, agent, project in (2, Claude, "/work/app"), (1, Codex, "/work/app/api"), (0, Pi, "/work/apple"):
        agent(scratch_state, project, start=START - days * DAY).prompt("Go.").reply().save()


def test_rows_are_days_weeks_from_monday_or_months(three_days, usage):
    assert column(usage(), "day") == ["2026-08-30", "2026-08-31", "2026-09-01"]
    assert [(row["week"], row["requests"]) for row in usage("--by=Weekly")["rows"]] == [
        ("2026-08-24", 1),
        ("2026-08-31", 2),
    ]
    assert column(usage("--by", "month", "--by", "agents"), "month") == ["2026-08", "2026-08", "2026-09"]


def test_since_and_until_include_their_days(three_days, usage):
    assert column(usage("--since", "2026-08-31"), "day") == ["2026-08-31", "2026-09-01"]
    assert column(usage("--until", "2026-08"), "day") == ["2026-08-30", "2026-08-31"]
    assert column(usage("--since", "20260831", "--until", "2026/8/31"), "day") == ["2026-08-31"]


def test_a_project_takes_in_the_folders_inside_it(three_days, usage):
    assert sorted(column(usage("--by=project", "--project", "/work/app/"), "project")) == ["/work/app", "/work/app/api"]
    assert sorted(column(usage("--by=agent", "--agent", "Pi,codex"), "agent")) == ["codex", "pi"]


def test_a_project_may_be_given_by_its_name(three_days, usage, printed):
    assert column(usage("--by=project", "--project", "apple"), "project") == ["/work/apple"]
    assert "No conversation was started in pear." in printed("--project", "pear")


def test_a_narrow_table_keeps_what_tells_models_apart(scratch_state, printed, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    for model in "claude-opus-4-20250514", "claude-sonnet-4-20250514":
        Claude(scratch_state, model=model).reply().save()
    assert [line.split()[3] for line in printed("--by=month,model").split("\n")[1:3]] == ["opus-4", "sonnet-4"]


def test_days_are_local_and_follow_a_change_of_zone(scratch_state, usage, time_zone):
    start = datetime(2026, 9, 1, 18, 14, 50, tzinfo=timezone.utc).timestamp()
    Claude(scratch_state, start=start).reply().wait(10).reply().save()
    assert column(usage(), "day") == ["2026-09-01"]
    time_zone("NPT-5:45")
    assert column(usage(), "day") == ["2026-09-01", "2026-09-02"]
    assert (usage("--since", "2026-09-02")["total"]["requests"], usage()["time_zone"]) == (1, "NPT")


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [("Today", 10, 10), ("yesterday", 9, 9), ("7d", 4, 4), ("1 week", 4, 4), ("2028-02", 1, 29), (" 2028.02.03", 3, 3)],
)
def test_the_ways_to_name_a_day(typed, first, last):
    start, end = (datetime(2028, 2, day).timestamp() for day in (first, last))
    assert span_named(typed, "--since", datetime(2028, 2, 10, 15).timestamp()) == (start, end + DAY)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--since 01/02/2026", "YYYY-MM-DD"),
        ("--until 2026-02-30", "--until is '2026-02-30'"),
        ("--since 2026-03-02 --until 2026-03-01", "Swap them"),
        ("--by colour", "Choose from hour, day"),
        ("--agent cursor", "Choose from claude"),
        ("--csv --json", "both given"),
    ],
)
def test_a_wrong_call_says_what_is_right(arguments, said, printed):
    assert said in printed(*arguments.split(), status=2)


@pytest.mark.parametrize("agent", [Claude, Codex, OpenCode])
def test_a_conversation_pays_for_its_subagents_and_theirs(agent, scratch_state, usage):
    chat = agent(scratch_state).prompt("Go.").reply()
    child = chat.subagent().prompt("Help.").reply()
    child.project = "/work/tree"
    for each in chat, child, (chat if agent is Claude else child).subagent().prompt("Help.").reply():
        each.save()
    (row,) = usage("--by", "conversation")["rows"]
    assert (row["conversation"], row["project"], row["requests"]) == (chat.id, "/work/app", 3)


def test_with_nothing_to_show_it_says_where_it_looked_or_what_to_widen(scratch_state, printed, usage):
    assert str(scratch_state / ".codex/sessions") in printed()
    assert (usage()["rows"], usage()["total_usd"]) == ([], "0")
    assert "Widen" in printed("--since", "2999-01-01")


def test_names_from_transcripts_stay_text_in_the_table_and_the_csv(scratch_state, printed):
    Claude(scratch_state, "=cmd|calc", "\x1b[2J@model").reply(usage=Usage(7, 8)).save()
    assert "\x1b" not in printed("--by=project,model")
    (row,) = csv.DictReader(printed("--by=project,model", "--csv").splitlines())
    assert (row["project"], row["input"], row["usd"], row["model"]) == ("'=cmd|calc", "7", "", "\ufffd[2J@model")


@pytest.mark.parametrize("width", [60, 80, 100, 160])
@pytest.mark.parametrize("by", ["day", "model", "project", "conversation"])
def test_the_table_fits_the_window_with_a_line_for_each_row(by, width, scratch_state, printed, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    Codex(scratch_state, "/a/long/way/down/to/the/place/of/the/app").reply(usage=Usage(123_456, 7, 98_765_432)).save()
    table = printed("--by", by).partition("\n\n")[0].split("\n")
    assert len(table) == 3 and max(map(len, table)) <= width
    assert "$" in table[1] and ("98,765,432" in table[1] or width < 160)


def test_a_long_table_keeps_the_latest_days_and_adds_up_the_rest(scratch_state, printed):
    chat = Claude(scratch_state)
    for _ in range(50):
        chat.reply().wait(DAY)
    chat.save()
    assert printed().split("\n")[1].split()[:4] == ["10", "more", "(--all)", "10"]
    assert printed("--all").split("\n")[1].startswith("2026-09-01")


def test_what_could_not_be_read_is_reported_on_every_run_until_it_is_gone(scratch_state, usage, printed):
    path = Claude(scratch_state).reply().add("novel", usage={"input_tokens": 5}).save()
    path.write_bytes(path.read_bytes() + b"{broken\n")
    assert (usage()["damaged_lines"], usage()["unknown_records"]) == ({str(path): 1}, {str(path): 1})
    assert "1 damaged line" in printed() and "1 unknown record" in printed()
    path.unlink()
    assert usage()["notes"] == []


def test_hours_are_local_and_a_span_counts_to_the_second(scratch_state, usage, time_zone):
    Claude(scratch_state, start=START + 1790).reply().reply().wait(4).reply().save()  # at 29:53, 29:56 and 30:03
    time_zone("IST-5:30")
    assert [(row["hour"], row["requests"]) for row in usage("--by", "hour")["rows"]] == [
        ("2026-09-01 14:00", 2),
        ("2026-09-01 15:00", 1),
    ]
    assert usage("--since", "2026-09-01 14:59:56")["total"]["requests"] == 2
    assert usage("--until", "2026-09-01T14:59:56")["total"]["requests"] == 1


@pytest.mark.parametrize(("since", "requests"), [("5h", 1), ("5.5 hours", 2), ("90min", 0)])
def test_since_may_be_some_hours_ago(since, requests, scratch_state, usage):
    Claude(scratch_state, start=time.time() - 5 * 3600 - 60).reply().wait(120).reply().save()
    assert usage("--since", since)["total"]["requests"] == requests


def test_a_pull_request_pays_for_its_branch_and_for_the_work_that_led_to_it(scratch_state, usage):
    chat = Claude(scratch_state).reply().on_branch("fix").reply().link_pull_request(7).reply()
    chat.on_branch("main").reply().link_pull_request(8).reply().link_pull_request(7).on_branch("idea").reply().save()
    Codex(scratch_state).on_branch("fix").prompt("Review.").reply().save()
    Codex(scratch_state, "/work/other").on_branch("fix").prompt("Go.").reply().save()
    Claude(scratch_state).reply().save()
    assert {row["pr"]: row["requests"] for row in usage("--by", "pr")["rows"]} == {
        "acme/app#7": 4,
        "acme/app#8": 2,
        "": 3,
    }
    branches = {(row["project"], row["branch"]): row["requests"] for row in usage("--by", "branches")["rows"]}
    assert branches == {
        ("/work/app", "main"): 4,
        ("/work/app", "fix"): 3,
        ("/work/app", "idea"): 1,
        ("/work/other", "fix"): 1,
    }


def test_sources_are_told_apart_and_a_synced_copy_counts_once(scratch_state, tmp_path, usage, monkeypatch):
    Claude(scratch_state).reply().save()
    shutil.copytree(scratch_state / ".claude", tmp_path / ".claude")
    Claude(tmp_path).reply().reply().save()
    monkeypatch.setenv("LEADLINE_SOURCES", str(tmp_path))
    expected = {str(scratch_state / ".claude"): 1, str(tmp_path): 2}
    assert {row["source"]: row["requests"] for row in usage("--by", "source")["rows"]} == expected


@pytest.mark.parametrize(
    ("since", "until", "before"),
    [
        ("2026-03-09", "2026-03-15", "from 2026-03-02 to 2026-03-08"),  # across a change of the clocks
        ("2026-03-09", "2026-03-09", "on 2026-03-08"),
        ("2026-06-09 10:30", "2026-06-09 12:00", "from 2026-06-09 09:00 to 2026-06-09 10:30"),
    ],
)
def test_the_period_before_is_as_long(since, until, before, time_zone):
    time_zone("EST5EDT,M3.2.0,M11.1.0")
    assert Selection(span_named(since, "", START)[0], span_named(until, "", START)[1]).before().period() == before
    assert Selection().before() is None
