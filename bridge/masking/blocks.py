"""Secrets that are known by what stands on an earlier line: the heading of their block, or of their column."""

from __future__ import annotations

import re
from collections.abc import Iterator

from . import names, settings, values
from .origins import PREFIX, Kind
from .text import Span, Text

_HEADING = r"""(?m):[ \t]*([|>][+-]?|[{\[])?[ \t]*\r?$"""
_ENTRY = r"""(?:- +)?(?:["']?([\w./-]+)["']?[ \t]*(?::[ \t]+|:(?=["'])|:$|=[ \t]*))?"""
_KUBERNETES_SECRET = r"""kind"?: ?"?Secret\b"""
_COLUMNS, _CELL_END = ("password", "secret", "key", "_token"), r"(?= {0,80}[,|\r\n]|$)"
_LONGEST_HEADING = 400
_ANY_SECRET = names.Name(sure=True, password=True, variable=False, word="")


def find(searched: Text) -> Iterator[Span]:
    text, lower, words, kind = searched
    if kind not in ("secrets", "configuration", "text"):
        return
    if "Secret" in text and re.search(_KUBERNETES_SECRET, text):
        yield from _kubernetes_secrets(text)
    read_to = 0
    for heading in re.finditer(_HEADING, text):
        line = text[max(0, heading.start() - _LONGEST_HEADING) : heading.start()].rpartition("\n")[2]
        written = line.rstrip("\"'")[len(line.rstrip("\"'").rstrip(names.CHARACTERS)) :]
        name = names.read(written) if heading.start() >= read_to else None
        if name and name.sure and re.fullmatch(rf"""{PREFIX} *(?:- )?["']?[\w.-]+["']?""", line):
            lines = _indented(text, heading.start() - len(line))
            read_to = lines[-1][1] if lines else 0
            is_scalar = (heading[1] or "").startswith(("|", ">"))
            yield from _scalar(text, lines) if is_scalar else _members(text, lines, name, kind)
    if kind == "secrets":
        yield from _every_value(text)
    yield from _columns(text, lower, words)


def _content(text: str, start: int) -> tuple[int, int, int]:
    """A line's indentation, and the start and end of what follows it."""
    line = re.compile(rf"({PREFIX})( *)([^\r\n]*)").match(text, start)
    # In a diff, a sign takes the place of the space before an unchanged line.
    return (len(line[2]) + (line[1] in ("+", "-")), *line.span(3)) if line else (0, start, start)


def _indented(text: str, heading: int) -> list[Span]:
    """The lines that belong to the one that starts at `heading`, without their prefix and their indentation."""
    outer, start, end = _content(text, heading)
    lines, first = [], None
    outer += 2 * text.startswith("- ", start)
    while position := text.find("\n", end) + 1:
        depth, start, end = _content(text, position)
        if start == end:
            continue
        if depth < outer or (depth == outer and not text.startswith("- ", start)):
            break
        first = depth if first is None else first
        lines.append((start - (depth - first) * (depth > first), end))  # a deeper line keeps its extra spaces
    return lines


def _scalar(text: str, lines: list[Span]) -> Iterator[Span]:
    for start, end in lines:
        if not values.is_stand_in(line := text[start:end].strip()) and not line.startswith("-----"):
            yield end - len(text[start:end].lstrip()), end


def _members(text: str, lines: list[Span], name: names.Name, kind: Kind) -> Iterator[Span]:
    """Under `passwords:` each value is one. Under `secrets:` or `auth:` a list has names, and a table has much else."""
    container = name.word in ("secret", "secrets", "credentials", "auth")
    for start, end in lines:
        entry = re.compile(_ENTRY).match(text, start, end)
        if not entry or text[start] in " #" or (container and (not entry[1] or text[start] == "-")):
            continue
        key = names.words(entry[1] or "")
        if key and (key[-1] in names.DESCRIPTIONS or key[-1] == "key"):
            continue
        sure = kind != "text" and name.word not in ("auth", "secret", "tokens") and (not key or name.word[-1] == "s")
        yield from _value(text, entry.end(), end, name._replace(sure=sure or key == ["value"]))


def _kubernetes_secrets(text: str) -> Iterator[Span]:
    for document in re.finditer(r"(?s)(?:(?!---\r?\n|\0).)+", text):
        if re.search(_KUBERNETES_SECRET, document[0]):
            for data in re.compile(r'\b(?:data|stringData)"?: ?(?:(\{[^{}]*)|\r?\n)').finditer(text, *document.span()):
                if data[1]:
                    yield from (v.span(1) for v in re.compile(r': ?\\?"([^"\\]+)').finditer(text, *data.span(1)))
                    continue
                heading = text.rfind("\n", max(0, data.start() - _LONGEST_HEADING), data.start()) + 1
                if _content(text, heading)[1] == data.start():
                    for start, end in _indented(text, heading):
                        entry = re.compile(_ENTRY).match(text, start, end)
                        if entry and entry[1]:
                            yield from _value(text, entry.end(), end, _ANY_SECRET)


def _every_value(text: str) -> Iterator[Span]:
    """A file of secrets may call them anything. A manifest that is named so says itself which of its parts they are."""
    for document in re.finditer(r"[^\0]+", text):
        if "apiVersion" not in document[0]:
            for entry in re.compile(rf"(?m)^{PREFIX} *{_ENTRY}(.*)").finditer(text, *document.span()):
                if entry[1] and names.DESCRIPTIONS.isdisjoint(names.words(entry[1])[-1:]):
                    yield from _value(text, *entry.span(2), _ANY_SECRET._replace(password=False))


def _value(text: str, start: int, end: int, name: names.Name) -> Iterator[Span]:
    if start < end and text[start] not in "{[" and (found := settings.value_at(text, start)):
        value = text[slice(*found[0])]
        if settings.is_secret(name, value, "configuration", literal=True):
            yield found[0] if found[1] or end - start == len(value) or " " in text[start:end] else (start, end)


def _columns(text: str, lower: str, words: str) -> Iterator[Span]:
    """The cells under a heading such as "password" in a CSV file or in a database's answer."""
    read_to = 0
    for hint in sorted(f.start() for word in _COLUMNS if word in words for f in re.finditer(word + _CELL_END, lower)):
        if hint < read_to:
            continue
        _, start, read_to = _content(text, text.rfind("\n", 0, hint) + 1)
        header = text[start:read_to]
        mark = "|" if "|" in header else ","
        if mark not in header or not re.fullmatch(r"[\w ,|]+", header) or ", " in header or header.endswith(","):
            continue
        cells = [names.read(cell.strip().replace(" ", "_")) for cell in header.split(mark)]
        while position := text.find("\n", read_to) + 1:
            _, start, end = _content(text, position)
            row = text[start:end].split(mark)
            if len(row) != len(cells) and not re.fullmatch("[-+=]+", text[start:end]):
                break
            for name, cell in zip(cells, row):
                if name and name.sure and " " not in (value := cell.strip()) and not values.is_stand_in(value):
                    yield start + cell.index(value), start + cell.index(value) + len(value)
                start += len(cell) + 1
            read_to = end
