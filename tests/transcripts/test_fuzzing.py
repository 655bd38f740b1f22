"""No change to a transcript stops a reader, or makes it yield what cannot be stored."""

import os
import random

import pytest

from bridge.transcripts import readers
from bridge.transcripts.claude.recent import recent
from bridge.transcripts.conversation import Cut, Details, Item, Request
from tests.transcripts.samples import EVERY, Claude, Codex, Pi
from tests.transcripts.samples.reading import transcript_of

pytestmark = pytest.mark.libraries
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
ODD = [None, True, -1, 0, 1.5, 1e308, 10**30, "", "x", "\ud800", "0001-01-01", [], [None], [[1]], {}, {"type": []}]


def conversation(agent, home):
    chat = agent(home).prompt("Go.").calls([("read", {"path": "a"}, "A"), ("bash", {"command": "ls"}, "B")], "Look.")
    return chat.compact().fork().prompt("More.").call("read", {}, "C").reply()


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places_in(value[key])


def billed(events):
    """Without the estimate from a reply's content, which is not read in full if its shape is unknown."""
    return [event._replace(missing_output=0) for event in events if isinstance(event, Request)]


def check(transcript):
    details, numbered = Details(), 0
    events = list(readers.events(transcript, details))
    assert billed(readers.requests(transcript, Details())) == billed(events)
    for event in events:
        if isinstance(event, Request):
            assert all(type(count) is int and 0 <= count < 2**32 for count in event[6:13])
            assert all(isinstance(name, str) for name in (event.key, *event[2:6]))
            assert event.cache_write_1h <= event.cache_write
            assert 10**8 < event.time < 10**10
        elif isinstance(event, Item):
            assert isinstance(event.text, str) and isinstance(event.tool, str) and hasattr(event.arguments, "get")
            numbered += 1
        elif isinstance(event, Cut):
            assert all(0 <= number < numbered for number in event.kept)
    assert all(isinstance(name, str) for name in (details.thread, details.parent, details.project, details.title))
    if transcript.agent == "claude":
        assert all(request.context >= 0 for request in recent(transcript.path).requests)


@pytest.mark.parametrize("agent", EVERY)
def test_any_field_may_be_absent_or_hold_anything(agent, scratch_state):
    for seed in range(ROUNDS // (3 if agent.agent == "opencode" else 1)):
        chance, chat = random.Random(seed), conversation(agent, scratch_state)
        records = [list(record[1:]) for record in chat.records] if chat.agent == "opencode" else chat.records[1:]
        spots = [
            (holder, key)
            for record in records
            for holder, key in places_in(record)
            if holder is not record or chat.agent != "opencode"
        ]
        for holder, key in chance.sample(spots, 6):
            if chat.agent == "opencode" and key in ("time", "created", "role"):  # which the sample needs to save itself
                continue
            if isinstance(holder, dict) and chance.random() < 0.3:
                holder.pop(key, None)
            else:
                holder[key] = chance.choice(ODD)
        check(transcript_of(chat))
        if chat.path.is_file():
            chat.path.unlink()


@pytest.mark.parametrize("agent", [Claude, Codex, Pi])
def test_bytes_may_be_lost_changed_or_out_of_order(agent, scratch_state):
    transcript = transcript_of(chat := conversation(agent, scratch_state))
    whole = chat.path.read_bytes()
    for seed in range(ROUNDS):
        chance, lines = random.Random(seed), whole.splitlines(keepends=True)
        data = bytearray(b"".join(chance.choices(lines, k=len(lines)) if seed % 2 else lines))
        for _ in range(5):
            start = chance.randrange(len(data))
            data[start : start + chance.choice([1, 1, 40])] = chance.randbytes(chance.randrange(3))
        chat.path.write_bytes(data)
        check(transcript)
