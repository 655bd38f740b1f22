"""Lists of pages as people write them, such as `3,7-9`."""

from __future__ import annotations

from collections.abc import Iterable

MOST_AT_ONCE = 200


def parse(text: str) -> tuple[int, ...]:
    """Raises ValueError with what it expects."""
    pages: set[int] = set()
    for span in text.replace("\u2013", "-").split(","):
        first, dash, last = (part.strip() for part in span.partition("-"))
        last = last if dash else first
        if not (first.isdecimal() and last.isdecimal() and 1 <= int(first) <= int(last)):
            raise ValueError("page numbers from 1, such as 3,7-9")
        pages.update(range(int(first), min(int(last), int(first) + MOST_AT_ONCE) + 1))
        if len(pages) > MOST_AT_ONCE:
            raise ValueError(f"at most {MOST_AT_ONCE} pages at a time")
    return tuple(sorted(pages))


def ranges(numbers: Iterable[int], most: int = 8) -> str:
    """Such as "1, 4-7". A long list is cut short, and says so."""
    spans: list[list[int]] = []
    for number in sorted(set(numbers)):
        if spans and spans[-1][-1] == number - 1:
            spans[-1].append(number)
        else:
            spans.append([number])
    shown = ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans[:most])
    rest = sum(map(len, spans[most:]))
    return f"{shown} and {rest:,} more" if rest else shown
