"""What was sent from each conversation, and what came back to it. No text of the conversation is kept."""

from __future__ import annotations

import hashlib
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..hosts.codex.folders import codex_home
from ..system import files, paths
from ..system.errors import LeadlineError, NewerFormatError

FORMAT = 1
_MOST_KEPT = 20  # hand-offs of one conversation


class Fingerprint(NamedTuple):
    """Identifies a list of steps or messages without keeping their text."""

    length: int
    digest: str

    @classmethod
    def of(cls, entries: Sequence[Iterable[str]]) -> Fingerprint:
        return cls(len(entries), digest(*chain.from_iterable(entries)))

    def begins(self, entries: Sequence[Iterable[str]]) -> bool:
        return len(entries) >= self.length and self == self.of(entries[: self.length])


class Sent(NamedTuple):
    thread_id: str
    source: str  # the name under which Codex's ledger knows it
    folder: str
    steps: Fingerprint
    messages: Fingerprint
    note: str  # a digest of the user's note
    tokens: int
    limit: int
    tight: bool
    masking: bool
    masked: int
    losses: dict[str, int]


class History(NamedTuple):
    transcript: Path
    sent: list[Sent]  # oldest first
    brought: dict[str, int]  # how far each thread was read
    written: bool = False  # by `from-codex`

    def with_sent(self, latest: Sent) -> History:
        earlier = [sent for sent in self.sent if sent.thread_id != latest.thread_id]
        return self._replace(sent=[*earlier, latest][-_MOST_KEPT:])


def folder() -> Path:
    return paths.data() / "handoffs"


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode("utf-8", "replace")).hexdigest()[:32]


def load(transcript: Path) -> History:
    transcript = Path(os.path.abspath(transcript))
    return (_read(_path(transcript)) or History(transcript, [], {}))._replace(transcript=transcript)


def save(history: History) -> None:
    fields = {**history._asdict(), "transcript": str(history.transcript), "sent": [s._asdict() for s in history.sent]}
    files.write_record(_path(history.transcript), FORMAT, fields)


def every() -> Iterator[History]:
    return filter(None, map(_read, sorted(folder().glob("*.json"))))


def _path(transcript: Path) -> Path:
    """A record is named by the session's id, which stays when its project moves, and by Codex's home."""
    session = transcript.stem.lower()
    check = zlib.crc32(os.fsencode(session + os.path.normcase(codex_home())))
    return folder() / f"{session[:40]}-{check:08x}.json"


def _read(path: Path) -> History | None:
    """A damaged record costs at most a second thread, so it is passed over. One of a newer format is not."""
    try:
        record = files.read_record(path, FORMAT)
    except NewerFormatError:
        raise
    except LeadlineError:
        return None
    with suppress(KeyError, TypeError, ValueError):
        if record:
            sent = [Sent(*(entry[field] for field in Sent._fields)) for entry in record["sent"]]
            sent = [one._replace(steps=Fingerprint(*one.steps), messages=Fingerprint(*one.messages)) for one in sent]
            return History(Path(record["transcript"]), sent, dict(record["brought"]), record["written"])
    return None
