"""A text in the forms in which it is searched for secrets."""

from __future__ import annotations

from typing import NamedTuple

from .origins import Kind

Span = tuple[int, int]


class Text(NamedTuple):
    plain: str  # ASCII, with "?" for any other character, so that positions are the same in lower case
    lower: str
    words: str  # each different word once: a far shorter text in which to look for dozens of hints
    kind: Kind

    @classmethod
    def of(cls, text: str, kind: Kind) -> Text:
        plain = text.encode("ascii", "replace").decode()
        lower = plain.lower()
        return cls(plain, lower, " ".join(set(lower.split())) + " ", kind)
