"""One parsed file."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from .languages import Language

_IGNORE = re.compile(rb"(?:#|//|/\*|<!--|;|--).*\bleadline: ?ignore\b", re.IGNORECASE)


class Position(NamedTuple):
    """Both count from 1, and a column is a character."""

    line: int
    column: int


class Span(NamedTuple):
    start: Position
    end: Position


def normalised(content: bytes) -> bytes:
    """Without a byte order mark and with one kind of line end, which leaves lines and columns as editors show them."""
    content = content.removeprefix(codecs.BOM_UTF8)
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in content else content


def is_ignored(line: bytes) -> bool:
    return b"leadline" in line.lower() and _IGNORE.search(line) is not None


class Source:
    def __init__(self, path: str, content: bytes, language: Language) -> None:
        self.path, self.content, self.language = path, content, language
        self._is_ascii = content.isascii()
        self.root = language.parse(content if content.endswith(b"\n") else content + b"\n")

    def node_at(self, start: int, end: int | None = None) -> Node:
        return self.root.named_descendant_for_byte_range(start, end or start + 1) or self.root

    def words(self, word: str) -> Iterator[Node]:
        """The node at each place where a word is written, be that code, a comment or a string."""
        content = self.content
        for found in re.finditer(re.escape(word.encode()) + rb"\b", content):
            start = found.start()
            if not (content[start - 1 : start].isalnum() or content[start - 1 : start] == b"_"):
                yield self.node_at(start, found.end())

    def span(self, node: Node) -> Span:
        return Span(self._position(node.start_byte, *node.start_point), self._position(node.end_byte, *node.end_point))

    def _position(self, offset: int, row: int, bytes_into_line: int) -> Position:
        if self._is_ascii:
            return Position(row + 1, bytes_into_line + 1)
        return Position(row + 1, len(self.content[offset - bytes_into_line : offset].decode("utf-8", "replace")) + 1)

    def is_ignored(self, node: Node) -> bool:
        """Whether a comment on the node's first or last line says `leadline: ignore`."""
        return not self._ignored_rows.isdisjoint((node.start_point[0], node.end_point[0]))

    @cached_property
    def _ignored_rows(self) -> set[int]:
        lines = self.content.split(b"\n") if b"leadline" in self.content.lower() else []
        return {row for row, line in enumerate(lines) if is_ignored(line)}

    def first_error(self) -> Node | None:
        node = self.root
        if not node.has_error:
            return None
        if node.is_error and node.children:  # the parser gave up, and the last token is where
            return node.children[-1]
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        return node


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def ancestors(node: Node) -> Iterator[Node]:
    while above := node.parent:
        yield (node := above)
