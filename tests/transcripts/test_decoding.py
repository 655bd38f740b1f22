import re

import pytest

from bridge.transcripts import decoding, readers
from bridge.transcripts.conversation import Details, Item, Request
from tests.transcripts.samples import Claude, Codex, Pi
from tests.transcripts.samples.reading import usage

pytestmark = pytest.mark.libraries


@pytest.fixture(params=[Claude, Codex, Pi])
def agent(request):
    return request.param


SAVED_OTHERWISE = {
    "byte order mark": lambda data: b"\xef\xbb\xbf" + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "empty lines": lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
    "no last newline": lambda data: data[:-1],
    "spaces": lambda data: data.replace(b'":', b'": '),
    "whole numbers with a point": lambda data: re.sub(rb'(":\d+)(?=[,}])', rb"\1.0", data),
    "half an emoji": lambda data: data.replace(b"Done.", rb"Done\ud83d"),
    "not UTF-8": lambda data: data.replace(b"Done.", b"D\xf6ne"),
    "zeros left by a power cut": lambda data: data.replace(b"\n", b"\n\0\0\0"),
}


def long_chat(agent, home):
    chat = agent(home).prompt("Go.")
    for _ in range(5):
        chat.call("read", {}, "word " * 2000).reply("Done.")
    return chat


def both_ways(path):
    """The usage and the damaged lines, which the two readings must agree on."""
    (transcript,), results = readers.at(path), []
    for reading in readers.requests, readers.events:
        details = Details()
        events = list(reading(transcript, details))
        assert not any("\ud83d" in event.text for event in events if isinstance(event, Item))
        results.append(([usage(event) for event in events if isinstance(event, Request)], details.damaged))
    assert results[0] == results[1]
    return results[0]


@pytest.mark.parametrize("form", SAVED_OTHERWISE)
def test_a_file_saved_otherwise_reads_the_same(agent, form, scratch_state):
    chat = long_chat(agent, scratch_state)
    chat.path.write_bytes(SAVED_OTHERWISE[form](chat.save().read_bytes()))
    assert both_ways(chat.path) == (chat.billed, 0)


def test_damaged_lines_are_counted_and_the_rest_is_read(agent, scratch_state):
    chat = long_chat(agent, scratch_state)
    lines = chat.save().read_bytes().splitlines(keepends=True)
    cut_result = max(lines, key=len)[:900] + b"\n"
    damaged = [cut_result, b"\xff\xfe noise\n", b"[1]\n", b"[" * 100_000 + b"\n", b'{"type": 7, "usage": "lots"}\n']
    chat.path.write_bytes(b"".join([*lines[:-3], *damaged, *lines[-3:], b'{"type":"assis']))
    assert both_ways(chat.path) == (chat.billed, 6)


def test_a_line_past_the_limit_is_one_damaged_line(agent, scratch_state, monkeypatch):
    monkeypatch.setattr(decoding, "LONGEST_LINE", 50_000)
    chat = agent(scratch_state).prompt("Go.").call("read", {}, "x" * 900_000).reply()
    assert both_ways(chat.save()) == (chat.billed, 1)
