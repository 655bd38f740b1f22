"""Masks credentials, in time linear in the text. How much it takes to be one depends on where the text came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from . import blocks, origins, positions, settings, shapes, values
from .origins import Kind
from .text import Span, Text

MASK = "[masked]"
_SEPARATOR = "\n\0\n"  # between texts that are searched together
_INDEXED = 6  # the first characters by which a known secret is looked for; none that is traced has fewer
_LONGEST_TRACED = 4_000
_NEARBY = 40  # characters before a word that show whether it is in a path


class Masked(NamedTuple):
    text: str
    secrets: frozenset[str]  # what was removed, so that one credential seen many times counts once


def mask(text: str, source: str = "") -> Masked:
    """Replace each credential with MASK. `source` is the path of the file, or the command, that gave the text.

    Mask before shortening a text: half of a key is no longer recognised.
    """
    masker = Masker()
    return Masked(masker.mask_known(masker.mask_new([(text, source)])[0]), frozenset(masker.secrets))


class Masker:
    """Masks the texts of one conversation. A secret that was recognised in one of them may stand bare in another."""

    def __init__(self) -> None:
        self.secrets: set[str] = set()
        self._traced: set[str] = set()
        self._lengths: dict[str, set[int]] = {}  # of the traced secrets, by their first characters
        self._pattern: re.Pattern[str] | None = None

    def mask_new(self, texts: Sequence[tuple[str, str]]) -> list[str]:
        """Mask what can be recognised in each pair of a text and its source, and remember it."""
        parts: dict[Kind, list[tuple[int, int, str]]] = {}  # the text's number, the part's offset, and the part
        for number, (text, source) in enumerate(texts):
            starts = list(origins.sections(text, source))
            for (start, kind), (end, _) in zip(starts, [*starts[1:], (len(text), "")]):
                if start < end:
                    parts.setdefault(kind, []).append((number, start, text[start:end]))
        spans: dict[int, list[Span]] = {}
        for kind, same in parts.items():  # one search of them all is many times as fast as one for each
            offsets = [0, *accumulate(len(part) + len(_SEPARATOR) for _, _, part in same)]
            for start, end in _find(_SEPARATOR.join(part for _, _, part in same), kind):
                at = bisect_right(offsets, start) - 1
                number, offset, part = same[at]
                start, end = start - offsets[at], min(end - offsets[at], len(part))
                if start < end:
                    spans.setdefault(number, []).append((offset + start, offset + end))
        return [self._replace(text, spans[n], learn=True) if n in spans else text for n, (text, _) in enumerate(texts)]

    def mask_known(self, text: str) -> str:
        """Mask the secrets that were recognised so far, wherever they recur."""
        return self._replace(text, list(self._recurrences(text)), learn=False) if self._traced else text

    def _replace(self, text: str, spans: list[Span], *, learn: bool) -> str:
        kept, position = [], 0
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= position:
                kept += [text[position:start], MASK]
                if learn:
                    self._learn(text[start:end])
            position = max(position, end)
        return "".join([*kept, text[position:]])

    def _learn(self, secret: str) -> None:
        self.secrets.add(secret)
        # A list of keys, or a user's name with a password, recurs in pieces.
        pieces = secret.split(",") if "," in secret else re.findall(r"^\w{1,20}[:/ ](\S+)$", secret)
        for traced in secret, *pieces:
            if values.can_be_traced(traced) and len(traced) <= _LONGEST_TRACED and traced not in self._traced:
                self._traced.add(traced)
                self._lengths.setdefault(traced[:_INDEXED], set()).add(len(traced))
                self._pattern = None

    def _recurrences(self, text: str) -> Iterator[Span]:
        self._pattern = self._pattern or re.compile(_any_of(sorted(self._lengths)))
        position = 0
        while found := self._pattern.search(text, position):
            start, position = found.start(), found.start() + 1
            for length in sorted(self._lengths[found[0]], reverse=True):
                if text[start : start + length] in self._traced and _stands_alone(text, start, start + length):
                    yield start, (position := start + length)
                    break


def _find(text: str, kind: Kind) -> Iterator[Span]:
    searched = Text.of(text, kind)
    yield from shapes.find(searched.plain)
    for finder in positions, settings, blocks:
        yield from finder.find(searched)


def _any_of(words: Iterable[str]) -> str:
    """A pattern for sorted words of one length. As a tree, it takes the same time however many they are."""
    branches = [
        re.escape(first) + _any_of(word[1:] for word in group)
        for first, group in groupby(words, lambda word: word[:1])
        if first
    ]
    return "".join(branches) if len(branches) < 2 else f"(?:{'|'.join(branches)})"


def _stands_alone(text: str, start: int, end: int) -> bool:
    """A password that is a plain word or a number may also be a part of a longer word, or a folder's name."""
    secret = text[start:end]
    if not secret.isdecimal() and not (secret.isalpha() and secret[1:].islower()):
        return True
    before, after = text[max(0, start - _NEARBY) : start], text[end : end + 1]
    in_path = after == "/" or re.search(r"/[\w.-]*/$|\[$", before)
    return not (in_path or re.match(r"\w", after) or re.search(r"(?<!\\)(?<! -)\w$", before))
