"""A Codex rollout as a stream of events."""

from __future__ import annotations

from collections.abc import Iterator

from .. import decoding
from ..conversation import Details, Event, Item, Request, Transcript
from .billing import Meter
from .history import History
from .records import BilledRecord, Record

_FROM_MODEL = frozenset({"reply", "thinking", "call"})
# How the bulky lines that never carry usage begin. A line in any other form is decoded.
_RECORD = rb'{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:%s)'
_ECHOES = (
    rb'event_msg","payload":{"type":"(?:agent_message|agent_reasoning|user_message|exec_command_end|patch_apply_end)"'
)
_NEVER_READ = decoding.whole_lines(_RECORD % _ECHOES)
_NEVER_BILLED = decoding.whole_lines(
    _RECORD % (rb'response_item"|compacted"|event_msg","payload":{"type":"item_completed"|' + _ECHOES)
)


def requests(transcript: Transcript, details: Details) -> Iterator[Request]:
    meter = Meter(transcript, details)
    records = decoding.lines(
        transcript.path, BilledRecord, details, skim=lambda: _NEVER_BILLED if meter.is_under_way else None
    )
    return filter(None, map(meter.add, records))


def events(transcript: Transcript, details: Details) -> Iterator[Event]:
    meter, history = Meter(transcript, details), History()
    held: list[Event] = []  # usage is recorded after a reply, and even after the results of its calls
    billed = False  # early versions record it before the reply instead
    last_kind = ""
    for record in decoding.lines(transcript.path, Record, details, skim=lambda: _NEVER_READ, at_least=BilledRecord):
        if request := meter.add(record):
            yield request
            yield from held
            held, billed = [], not held
            continue
        for event in history.read(record):
            kind = event.kind if isinstance(event, Item) else "cut"
            from_model = kind in _FROM_MODEL
            if kind in ("prompt", "cut") or (from_model and last_kind == "result"):
                yield from held  # of a reply that was cut short, and so has no usage
                held = []
            billed, last_kind = billed and from_model, kind
            if held or (from_model and not billed):
                held.append(event)
            else:
                yield event
    yield from held
