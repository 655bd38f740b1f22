"""The last requests of a Claude Code conversation, read from the end of its transcript. Standard library only."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ...system import lines
from ...system.errors import LeadlineError
from .. import times
from ..conversation import Details, Request
from .billing import request_of, requests_of

if TYPE_CHECKING:
    from .records import Record

_UNEXPECTED = (ValueError, TypeError, AttributeError, KeyError, RecursionError)  # `json` checks no shapes
_FARTHEST = 64 << 20  # bytes from the end


class Recent(NamedTuple):
    requests: list[Request]  # of the main thread since its last compaction, newest first
    compacted: bool  # no request has followed the last compaction, so the context's size is not known

    @property
    def cache_seconds(self) -> int | None:
        """How long the cache lives after a request, or None if the last one used no cache."""
        if not self.requests or not (self.requests[0].cache_read or self.requests[0].cache_write):
            return None
        written = next((request for request in self.requests if request.cache_write), None)
        return 3600 if written and written.cache_write_1h else 300


def recent(path: str | os.PathLike[str], most: int = 5) -> Recent:
    """Up to `most` requests. A conversation has no transcript before its first reply, and then there are none."""
    found: dict[str, Request] = {}
    for line in _lines_from_end(path):
        if b'"usage"' not in line and b'"compact_boundary"' not in line:
            continue
        with suppress(*_UNEXPECTED):
            record: Record = json.loads(line)
            if record.get("isSidechain"):
                continue
            if record.get("subtype") == "compact_boundary":
                return Recent(list(found.values()), not found)
            if request := _request(record):
                if request.key not in found and len(found) == most:
                    break
                # A reply's last line has its output, and its first is nearest to when the cache was used.
                found[request.key] = found.get(request.key, request)._replace(time=request.time)
    return Recent(list(found.values()), False)


def first_request(path: str | os.PathLike[str]) -> Request | None:
    """The main thread's first request, whose prompt is little more than the instructions and tools."""
    with suppress(FileNotFoundError, LeadlineError), open(path, "rb") as file:
        for line in lines.forwards(file):
            with suppress(*_UNEXPECTED):
                if (
                    b'"usage"' in line
                    and not (record := json.loads(line)).get("isSidechain")
                    and (found := _request(record))
                ):
                    return found
    return None


def _request(record: Record) -> Request | None:
    message = record["message"]
    model, usage, time = message["model"], message["usage"], times.from_text(record["timestamp"], 0)
    if record["type"] != "assistant" or not (isinstance(model, str) and usage and time):
        return None
    request = requests_of(usage, request_of(usage, usage, str(message["id"]), time, model))[0]
    return request if Details().accept(request) else None


def _lines_from_end(path: str | os.PathLike[str]) -> Iterator[bytes]:
    with suppress(FileNotFoundError, LeadlineError), open(path, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        for offset, line in lines.backwards(file, size):
            if size - offset > _FARTHEST:
                return
            yield line
