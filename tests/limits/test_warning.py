from bridge.hosts.identity import Host
from bridge.limits import warning
from tests.limits.samples import claude_reports, codex_reports
from tests.transcripts.samples import START, Codex

SOON, LATER = int(START) + 7200, int(START) + 400_000


def test_it_gives_the_other_agents_room_and_the_command_that_hands_over(scratch_state):
    claude_reports(scratch_state, START, five_hour=(93.6, SOON), seven_day=(41, LATER))
    codex_reports(Codex(scratch_state).prompt("Go.").reply(), (300, 12, SOON), (10080, 100, LATER)).save()
    assert warning.due(Host.CLAUDE, START + 60) == (
        "Leadline: Claude Code has used 93% of its 5-hour limit (resets 11:00). "
        "As of 09:00, Codex has used 12% of its 5-hour limit and 100% of its weekly limit (resets Sun 00:06). "
        "/to-codex hands this conversation to Codex, and needs no model request."
    )
    assert "Codex's limits have reset since" in warning.way_out(Host.CLAUDE, LATER + 1)


def test_each_window_is_told_once(scratch_state):
    def told(now, **windows):
        claude_reports(scratch_state, now, **windows)
        return warning.due(Host.CLAUDE, now).partition(" (")[0].removeprefix("Leadline: Claude Code has used ")

    assert told(START, five_hour=(89.9, SOON)) == ""
    assert told(START, five_hour=(90, SOON)) == "90% of its 5-hour limit"
    assert told(START, five_hour=(97, SOON + 3)) == ""
    assert told(START, five_hour=(97, SOON), seven_day=(91, LATER)) == "91% of its weekly limit"
    assert told(SOON + 9000, five_hour=(95, SOON + 18_000), seven_day=(99, LATER)) == "95% of its 5-hour limit"


def test_a_window_that_has_reset_gives_no_warning(scratch_state):
    claude_reports(scratch_state, START, five_hour=(95, SOON))
    assert warning.due(Host.CLAUDE, SOON) == ""
