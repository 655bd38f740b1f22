"""Which items are in a model's context, as a conversation branches, is compacted and is pruned."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any, Optional, TypeVar

from .conversation import Cut, Item

REMEMBERED = 20_000  # more records than any context holds, so that a transcript of any size is read in little memory
_PICTURES = ("image", "input_image", "document", "file")

Branch = tuple[Optional["Branch"], list[int]]  # what it continues, and the numbers of its own items
T = TypeVar("T")


class Context:
    def __init__(self) -> None:
        self.tip: Branch = (None, [])
        self.count = 0
        self._pruned: set[int] = set()

    def add(self, item: Item) -> Item:
        self.tip[1].append(self.count)
        self.count += 1
        return item

    def branch(self) -> None:
        """Make the present a point that the conversation can come back to."""
        self.tip = (self.tip, [])

    def numbers(self) -> list[int]:
        runs = []
        branch: Branch | None = self.tip
        while branch:
            branch, own = branch
            runs.append(own)
        return [number for run in reversed(runs) for number in run if number not in self._pruned]

    def rewind(self, branch: Branch | None) -> Cut:
        self.tip = branch or (None, [])
        return Cut("rewind", self.numbers())

    def compact(self, kept: Iterable[int] = ()) -> Cut:
        self.tip = (None, list(kept))
        return Cut("compaction", self.numbers())

    def prune(self, numbers: Iterable[int]) -> Cut:
        self._pruned.update(numbers)
        return Cut("prune", self.numbers())


def forget_oldest(known: dict[str, T]) -> None:
    if len(known) > 2 * REMEMBERED:
        for key in list(islice(known, REMEMBERED)):
            del known[key]


def text_and_images(content: object) -> tuple[str, int]:
    """Content as all four agents write it: text, or blocks of text and pictures."""
    if isinstance(content, str):
        return content, 0
    texts, images = [], 0
    blocks: list[Any] = content if isinstance(content, list) else [content]
    for block in blocks:
        if isinstance(block, str):
            texts.append(block)
        elif isinstance(block, dict):
            if isinstance(text := block.get("text"), str):
                texts.append(text)
            else:
                images += block.get("type") in _PICTURES
    return "\n".join(texts), images
