"""The extract of one source: a JSON object with one model name a line, so that a change reads well in a diff."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..system import paths
from ..system.errors import LeadlineError
from .model import day_of

FORMAT = 1
SHIPPED = Path(__file__).with_name("data")
RATES, LIMITS = "genai-prices", "litellm"
NEWEST = " (newest snapshot)"  # ends the name under which LiteLLM's dated row also serves the undated id
Rows = dict[str, dict[str, Any]]  # by name, then by provider
_DEAREST = 10**6


def price(value: object, scale: int = 0) -> str:
    """A price times 10 to the `scale`, without the noise of a binary fraction."""
    if isinstance(value, bool) or not isinstance(value, (int, float, str, Decimal)):
        raise ValueError(f"{value!r} is not a price")
    amount = Decimal(str(value)).scaleb(scale)
    if not (amount.is_finite() and 0 <= amount <= _DEAREST):
        raise ValueError(f"{value!r} is not a price")
    return format(round(amount, 12).normalize(), "f")


def limit(value: object) -> int | None:
    return int(value) if isinstance(value, (int, float)) and 0 < value < 10**10 else None


class Edition(NamedTuple):
    source: str  # with its version, where it has one
    origin: str  # where the data was taken from
    obtained: str  # "released" by its makers, for the shipped copy, or "fetched" by this install
    at: float  # when that was

    def dated(self) -> str:
        return f"{self.obtained} {day_of(self.at)}"

    def record(self, now: float) -> dict[str, object]:
        age = max(0, int(now - self.at))
        return {
            "source": self.source,
            "obtained": self.obtained,
            "date": day_of(self.at).isoformat(),
            "age_seconds": age,
        }


class Table:
    def __init__(self, content: bytes) -> None:
        """Raises ValueError unless the content is whole and in this format."""
        head, _, body = content.replace(b"\r", b"").partition(b",\n")
        try:
            about = json.loads(head + b"}")[""]
            self.edition = Edition(*(about[field] for field in Edition._fields))
            self.checksum: int = about["checksum"]
            self.providers: dict[str, Any] = about["providers"]
            if (about["version"], self.checksum) != (FORMAT, zlib.crc32(body)):
                raise ValueError("it is damaged, or in another format")
        except (AttributeError, KeyError, TypeError) as error:
            raise ValueError("it is not a price table") from error
        self._body = body

    def row(self, name: str) -> dict[str, Any]:
        """Most commands need a few rows, and parsing them all would be a fifth of the status line's time."""
        line = self._lines.get(f" {json.dumps(name)[:-1]}".encode(), b"{}")
        return dict(json.loads(line.removesuffix(b",")))

    def rows(self) -> Rows:
        return self._rows

    @cached_property
    def _rows(self) -> Rows:
        return dict(json.loads(b"{" + self._body))

    @cached_property
    def _lines(self) -> dict[bytes, bytes]:
        return {name: row for name, _, row in (line.partition(b'": ') for line in self._body.split(b"\n"))}


def encode(edition: Edition, providers: Mapping[str, object], rows: Rows) -> bytes:
    lines = (f" {json.dumps(name)}: {json.dumps(rows[name], separators=(',', ':'))}" for name in sorted(rows))
    body = (",\n".join(lines) + "\n}\n").encode()
    about = {"version": FORMAT, **edition._asdict(), "checksum": zlib.crc32(body), "providers": providers}
    return b'{"": ' + json.dumps(about).encode() + b",\n" + body


def fetched_file(name: str) -> Path:
    return paths.data() / "prices" / f"{name}.json"


def shipped(name: str) -> Table:
    path = SHIPPED / f"{name}.json"
    try:
        return Table(path.read_bytes())
    except ValueError as error:
        raise LeadlineError(f"The price data in {path} cannot be used: {error}. Install Leadline again.") from None


def in_force(name: str) -> Table:
    """The copy that `prices refresh` fetched, unless it is damaged or an upgrade brought a later one."""
    packaged = shipped(name)
    with suppress(OSError, ValueError):
        fetched = Table(fetched_file(name).read_bytes())
        if fetched.edition.at >= packaged.edition.at:
            return fetched
    return packaged
