"""The audit of one transcript, as it travels from a worker and is stored: counts and masked names, never content."""

from __future__ import annotations

from functools import lru_cache

import msgspec

from ..masking import credentials
from ..system import terminal
from ..transcripts.conversation import Details
from .sources.kinds import Source
from .totals import Evidence, SourceCost, Subject, Totals

_LONGEST_CALL = 160
_LONGEST_MASKED = 10_000  # far more than is kept, so that no key is cut in half before it is recognised


class Result(msgspec.Struct, array_like=True):
    thread: str
    parent: str
    project: str
    title: str
    totals: Totals  # without its sources and evidence, whose keys JSON cannot hold
    sources: list[tuple[Source, SourceCost]]
    evidence: list[tuple[Subject, Evidence]]


_DECODER = msgspec.json.Decoder(Result)


def encode(totals: Totals, details: Details) -> bytes:
    sources = [((kind, _safe(name)), cost) for (kind, name), cost in totals.sources.items()]
    evidence = [((kind, about, _safe(name)), found) for (kind, about, name), found in totals.evidence.items()]
    for _, found in evidence:
        found.worst_conversation = _safe(details.parent or details.thread)
        found.worst_call = terminal.shorten(_safe(found.worst_call[:_LONGEST_MASKED]), _LONGEST_CALL)
    unpriced, unlisted = set(map(_safe, totals.unpriced)), set(map(_safe, totals.unlisted))
    totals = msgspec.structs.replace(totals, sources={}, evidence={}, unpriced=unpriced, unlisted=unlisted)
    about = map(_safe, (details.thread, details.parent, details.project, details.title[:_LONGEST_MASKED]))
    thread, parent, project, title = about
    return msgspec.json.encode(Result(thread, parent, project, title, totals, sources, evidence))


def decode(encoded: bytes) -> Result:
    return _DECODER.decode(encoded)


@lru_cache(maxsize=4096)
def _safe(text: str) -> str:
    return terminal.printable(credentials.mask(text).text)
