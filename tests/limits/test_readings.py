import random

import pytest

from bridge.limits import glance, readings
from bridge.system.errors import NewerFormatError
from bridge.transcripts.agents import CLAUDE, CODEX
from tests.limits.samples import claude_reports, codex_reports
from tests.transcripts.samples import START, Codex

SOON, LATER = int(START) + 7200, int(START) + 400_000


def figures(agent):
    return [(reading.name, reading.minutes, reading.used_percent) for reading in readings.of(agent)]


def thread(home, *windows, start=START, **options):
    return codex_reports(Codex(home, start=start).prompt("Go.").reply(), *windows, **options)


def test_claudes_newest_reading_of_each_window_counts(scratch_state):
    claude_reports(scratch_state, START + 60, "fork", five_hour=(42.3, SOON), spend_limit=(7, LATER))
    claude_reports(scratch_state, START, five_hour=(40, SOON), seven_day=(9, LATER))
    assert figures(CLAUDE) == [("", 300, 42.3), ("", 10080, 9), ("spend_limit", None, 7)]
    assert readings.of(CLAUDE)[0][-2:] == (SOON, START + 60)


def test_a_later_format_is_refused_and_not_misread(scratch_state):
    store = claude_reports(scratch_state, START, five_hour=(40, SOON))
    store.write_text(store.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(NewerFormatError):
        readings.of(CLAUDE)


def test_codexs_windows_are_known_by_their_length(scratch_state):
    thread(scratch_state, (10080, 57.0, LATER), (300, 12.0, SOON)).save()
    assert figures(CODEX) == [("", 300, 12), ("", 10080, 57)]


def test_the_newest_reply_counts_whichever_rollout_was_touched_last(scratch_state):
    thread(scratch_state, (300, 30, SOON), start=START + 600).save()
    thread(scratch_state, (300, 10, SOON), (10080, 5, LATER)).save()
    assert figures(CODEX) == [("", 300, 30)]


def test_a_reply_without_windows_or_under_another_limit_hides_nothing(scratch_state):
    chat = thread(scratch_state, (300, 80, SOON))
    codex_reports(chat.prompt("More.").reply(), (300, 3, SOON), limit="codex_other")
    codex_reports(chat.prompt("More.").reply()).save()
    assert figures(CODEX) == [("", 300, 80), ("codex_other", 300, 3)]


def test_a_fork_does_not_make_its_parents_old_reading_new(scratch_state):
    old = thread(scratch_state, (300, 10, SOON))
    thread(scratch_state, (300, 60, SOON), start=START + 600).save()
    fork = old.wait(1200).fork()
    fork.save()
    assert figures(CODEX) == [("", 300, 60)]
    codex_reports(fork.prompt("On.").reply(), (300, 65, SOON)).save()
    assert figures(CODEX) == [("", 300, 65)]


@pytest.mark.parametrize("odd", [None, "93", [], {}, -1, float("nan"), float("inf")])
def test_a_garbled_figure_is_no_reading(scratch_state, odd):
    claude_reports(scratch_state, START, five_hour=(odd, SOON))
    path = thread(scratch_state, (300, odd, SOON)).save()
    assert figures(CLAUDE) == figures(CODEX) == []
    assert not glance.may_be_near_in(str(path))
    assert not glance.may_be_near_in("session.jsonl")


def test_the_glance_at_every_prompt_agrees_with_the_readings(scratch_state):
    chance = random.Random(14)
    for _ in range(60):
        first, second = (chance.choice([0, 9, 9.5, 89.9, 90, 93.4, 99.9, 100, 120]) for _ in range(2))
        claude_reports(scratch_state, START, five_hour=(first, SOON), seven_day=(second, LATER))
        rollout = thread(scratch_state, (300, first, SOON), (10080, second, LATER)).prompt('"used_percent":95,').save()
        for transcript in rollout, "session.jsonl":
            assert glance.may_be_near_in(str(transcript)) == (90 <= first < 100 or 90 <= second < 100)
