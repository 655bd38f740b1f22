from bridge.transcripts.claude.recent import recent
from tests.transcripts.samples import START, Claude, Usage


def test_the_last_requests_come_newest_first_each_once(tmp_path):
    chat = Claude(tmp_path).prompt("Go.")
    for output in 10, 20, 30:
        chat.calls([("Read", {}, "long " * 40_000)], "Looking.", Usage(2, output, 1000, 50))
    found = recent(chat.save(), 2)
    assert [(request.output, request.context) for request in found.requests] == [(30, 1052), (20, 1052)]
    assert (found.requests[0].time, found.cache_seconds) == (START + 14, 300)


def test_the_cache_lives_as_long_as_the_last_write_says(tmp_path):
    chat = Claude(tmp_path).reply(usage=Usage(2, 5, 0, 900, 900)).reply(usage=Usage(2, 5, 900))
    assert recent(chat.save()).cache_seconds == 3600
    assert recent(chat.reply(usage=Usage(900, 5)).save()).cache_seconds is None


def test_requests_before_a_compaction_say_nothing_about_the_context(tmp_path):
    chat = Claude(tmp_path).prompt("Go.").reply().compact()
    assert recent(chat.save()) == ([], True)
    found = recent(chat.reply().save())
    assert (len(found.requests), found.compacted) == (1, False)


def test_a_conversation_that_has_no_transcript_yet_has_no_requests(tmp_path):
    assert recent(tmp_path / "new.jsonl") == ([], False)
