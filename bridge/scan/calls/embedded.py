"""Requests that are written out as JSON inside a string, as the body of a plain HTTP call."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..syntax import literals
from ..syntax.languages import JSON
from ..syntax.source import Source, ancestors
from .slots import is_only_mentioned

_MODEL = re.compile(rb'model\\?"\s*:\s*\\?"')
_BODY = re.compile(rb"""[\w@$]*#*(?:"{3}|'{3}|["'`])\s*(\{.*\})\s*["'`]+#*""", re.DOTALL)
_PROMPT = re.compile(rb'"(?:messages|input|prompt|contents)\\?"\s*:')


def bodies(source: Source) -> Iterator[tuple[int, Source]]:
    """Each with the number of lines above it. What precedes it on its first line is blanked, so columns hold."""
    if source.language.is_data:
        return
    words = (source.node_at(found.start()) for found in _MODEL.finditer(source.content))
    strings = (
        next((node for node in (word, *ancestors(word)) if node.type in literals.STRINGS), None) for word in words
    )
    for string in filter(None, dict.fromkeys(strings)):
        body = _BODY.fullmatch(source.content, string.start_byte, string.end_byte)
        if body and _PROMPT.search(body[1]) and not is_only_mentioned(string):
            line_start = source.content.rfind(b"\n", 0, body.start(1)) + 1
            margin = b" " * len(source.content[line_start : body.start(1)].decode("utf-8", "replace"))
            content = margin + re.sub(rb'\\"(?=[\w{])|(\\")', lambda quote: b'" ' if quote[1] else b' "', body[1])
            yield source.content.count(b"\n", 0, line_start), Source(source.path, content, JSON)
