"""What Claude has in context: the live branch since the last compaction, read from the end of the transcript."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, cast

from ...system import lines
from .records import Block
from .records import LiveRecord as Record

_PASSED_BYTES = 8 << 20  # of records off the branch, among which the siblings of a live one are looked for
_NEARBY = 1_000  # records to search for a parent, in a transcript that has already lost one
_OPENING_LINES = 100
_REQUEST_COPY = b'{"type":"api-request'  # most of a short transcript, and none of its context


class _Kept(NamedTuple):
    """The messages that a compaction kept, although they stand before its boundary."""

    anchor: str | None  # which they follow
    head: str | None
    tail: str | None
    only: list[str]


class Branch:
    """Iterating gives the live records, latest first, in flat memory. The attributes say what was met on the way."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.custom_title = self.given_title = ""
        self.compacted = False
        self.damaged = 0  # lines that could not be read
        self.rewound = 0  # prompts on abandoned branches
        self._passed = _Passed()

    def __iter__(self) -> Iterator[Record]:
        with open(self.path, "rb") as self._file:
            self._read_from(self._file.seek(0, 2))  # what is added from now on is for the next reading
            summary: list[Record] = []
            for record in self._chain(None):
                if record.get("subtype") == "compact_boundary":
                    yield from self._compaction(record, summary)
                    summary = []
                    break
                if summary:
                    yield summary.pop()
                if record.get("isCompactSummary"):
                    summary.append(record)  # kept messages may come between it and those that were just given
                else:
                    yield record
            yield from summary
            if not self.custom_title:  # a name given at the start stands before the first message
                next(self._records, None)

    def _compaction(self, boundary: Record, summary: list[Record]) -> Iterator[Record]:
        self.compacted = True
        kept = _kept(boundary)
        if kept.anchor == boundary.get("uuid"):
            yield from summary
            summary = []
        for record in self._chain(kept.tail) if kept.tail else ():
            if not kept.only or record.get("uuid") in kept.only:
                yield record
            if record.get("uuid") == kept.head or record.get("subtype") == "compact_boundary":
                break
        yield from summary or filter(None, [self._passed.take(kept.anchor)])

    def _chain(self, wanted: str | None) -> Iterator[Record]:
        """Records from `wanted`, or from the latest one, to the root."""
        patience = None
        while True:
            start, counts = self._offset, (self.rewound, self.damaged)
            # A child is sometimes written before its parent.
            record = self._passed.take(wanted) or (yield from self._search(wanted, patience))
            if record:
                yield from self._passed.siblings(record)
                yield record
                if not (wanted := record.get("parentUuid")):
                    return
            elif wanted:  # its line was lost: go on with the one before
                (self.rewound, self.damaged), self._passed = counts, _Passed()
                wanted, patience = None, _NEARBY
                self._read_from(start)
            else:
                return

    def _search(self, wanted: str | None, patience: int | None) -> Generator[Record, None, Record | None]:
        """Returns the wanted record, after yielding those on the way that are live but have no place in the chain."""
        unlinked: list[Record] = []
        for searched, (record, size) in enumerate(self._records):
            uuid = record.get("uuid")
            if uuid is None:
                if wanted is None:
                    yield record
                elif len(unlinked) < _NEARBY:
                    unlinked.append(record)
            elif uuid == wanted or _stands_in(record, wanted):
                yield from unlinked
                return record
            elif patience is not None and searched > patience:
                break
            else:
                self._passed.add(record, size)
                if typed_prompt(record):
                    self.rewound += 1
                    unlinked.clear()
        return None

    def _read_from(self, end: int) -> None:
        self._offset, self._records = end, self._decoded(end)

    def _decoded(self, end: int) -> Iterator[tuple[Record, int]]:
        for offset, line in lines.backwards(self._file, end):
            self._offset = offset
            if line.startswith(_REQUEST_COPY):
                continue
            record = cast("Record | None", lines.decode(line))
            if record is None or not _is_sound(record):
                self.damaged += 1
            elif "uuid" in record or record.get("type") in ("user", "assistant", "queue-operation"):
                if not record.get("isSidechain"):
                    yield record, len(line)
            else:
                self.custom_title = self.custom_title or str(record.get("customTitle") or "")
                self.given_title = self.given_title or str(record.get("aiTitle") or "")


class _Passed:
    """The latest records that were read without being wanted."""

    def __init__(self) -> None:
        self._records: dict[str | None, tuple[Record, int]] = {}
        self._children: dict[str | None, list[str]] = {}
        self._bytes = 0

    def add(self, record: Record, size: int) -> None:
        self.take(record["uuid"])
        self._records[record["uuid"]] = record, size
        self._children.setdefault(record.get("parentUuid"), []).append(record["uuid"])
        self._bytes += size
        while self._bytes > _PASSED_BYTES and len(self._records) > 16:
            self._children.pop((self.take(next(iter(self._records))) or {}).get("parentUuid"), None)

    def take(self, uuid: str | None) -> Record | None:
        record, size = self._records.pop(uuid, (None, 0))
        self._bytes -= size
        return record

    def siblings(self, live: Record) -> list[Record]:
        """Parallel calls of one reply, their results and what hooks added hang beside the chain. Latest first."""
        if live.get("uuid") not in self._children or live.get("type") != "assistant":
            return []
        found, parents, reply = [], [live], live.get("message", {}).get("id")
        while parents:
            for uuid in reversed(self._children.pop(parents.pop().get("uuid"), [])):
                child, _ = self._records.get(uuid, (Record(), 0))
                if (
                    "attachment" in child
                    or _has_results(child)
                    or (reply and child.get("message", {}).get("id") == reply)
                ):
                    self.take(uuid)
                    found.append(child)
                    parents.append(child)
        return found[::-1]


def blocks(content: object) -> list[Block]:
    """A message's or a result's content, which may be a bare text, as blocks."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    parts: list[Any] = [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []
    return parts


def typed_prompt(record: Record) -> str:
    """A record's text, if it is plain words of the user's."""
    if record.get("type") != "user" or record.get("isMeta") or record.get("isCompactSummary"):
        return ""
    texts = (str(block.get("text", "")) for block in blocks(record["message"].get("content")))
    return next((text for text in texts if text and not text.startswith(("<", "[Request interrupted"))), "")


def first_prompt(path: Path) -> str:
    """That of the whole conversation, even if a compaction has since replaced it."""
    with open(path, "rb") as file:
        records = (cast("Record | None", lines.decode(line)) for line in islice(lines.forwards(file), _OPENING_LINES))
        return next(filter(None, (typed_prompt(record) for record in records if record and _is_sound(record))), "")


def _has_results(record: Record) -> bool:
    return any(block.get("type") == "tool_result" for block in blocks(record.get("message", {}).get("content")))


def _is_sound(record: Record) -> bool:
    """Whether the fields by which the branch is followed have their types."""
    message: object = record.get("message", None if record.get("type") in ("user", "assistant") else {})
    links = isinstance(record.get("uuid", ""), str) and isinstance(record.get("parentUuid"), (str, type(None)))
    return links and isinstance(message, dict)


def _stands_in(record: Record, wanted: str | None) -> bool:
    """Whether the chain goes on here: at any message if none is wanted, or at the boundary that kept the wanted one."""
    if wanted is None:
        return record.get("type") != "progress"
    return record.get("subtype") == "compact_boundary" and _kept(record).tail == wanted


def _kept(boundary: Record) -> _Kept:
    metadata = boundary.get("compactMetadata") or {}
    with suppress(AttributeError, KeyError, TypeError):
        if (messages := metadata.get("preservedMessages")) and (uuids := list(map(str, messages["uuids"]))):
            return _Kept(str(messages.get("anchorUuid")), uuids[0], uuids[-1], uuids)
        if segment := metadata.get("preservedSegment"):
            return _Kept(str(segment["anchorUuid"]), str(segment["headUuid"]), str(segment["tailUuid"]), [])
    return _Kept(None, None, None, [])
