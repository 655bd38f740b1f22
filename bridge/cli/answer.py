"""What a verb returns, and its forms as JSON and CSV."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Answer(NamedTuple):
    data: object  # printed with --json
    text: str  # printed without it, and shown as a slash command's reply
    status: int = 0


def as_json(data: object) -> str:
    return json.dumps(data, indent=2, default=_plain)


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Numbers stay numbers, None is empty, and no text can run as a spreadsheet formula."""
    import csv

    from ..system.terminal import printable

    def cell(value: object) -> object:
        if value is None or isinstance(value, (int, float)):
            return value
        if not isinstance(value, str):
            return _plain(value)
        text = printable(value)
        return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text

    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows([map(cell, row) for row in (header, *rows)])
    return output.getvalue().removesuffix("\n")


def _plain(value: object) -> str:
    if isinstance(value, os.PathLike):
        return str(value)
    from datetime import date
    from decimal import Decimal

    if isinstance(value, Decimal):
        return format(value.normalize(), "f")
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"{type(value).__name__} has no JSON form")
