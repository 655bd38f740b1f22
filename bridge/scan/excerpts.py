"""The code inside a notebook, a web page or a Markdown file, with the lines of the file that it came from."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from . import kinds
from .syntax.languages import PYTHON, TYPESCRIPT, YAML, Language

_SCRIPT = re.compile(rb"""<script\b(?:[^<>"']|"[^"]*"|'[^']*')*>(.*?)(?:</script|\Z)""", re.DOTALL | re.IGNORECASE)
_FRONT_MATTER = re.compile(rb"\A---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_HTML_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_MAGIC = re.compile(r"\s*(?:\w+\s*=\s*)?[%!]")  # IPython's own commands
_CHARACTER = re.compile(rb"[^\n\x80-\xbf][\x80-\xbf]*")


class Excerpt(NamedTuple):
    code: bytes
    language: Language
    rest: bytes = b""  # what no grammar reads, though it may name a model
    lines: Sequence[int] = ()  # the file's line for each line of the code, where the two differ


def of_page(content: bytes) -> Excerpt:
    """Its scripts, and Astro's front matter, which is one."""
    content = _HTML_COMMENT.sub(lambda comment: _blanked(comment[0]), content)
    spans = [found.span(1) for pattern in (_FRONT_MATTER, _SCRIPT) for found in pattern.finditer(content)]
    code, rest, end = [], [], 0
    for start, stop in [*spans, (len(content), len(content))]:
        if start >= end:
            code += [_blanked(content[end:start]), content[start:stop]]
            rest += [content[end:start], _blanked(content[start:stop])]
            end = stop
    return Excerpt(b"".join(code), TYPESCRIPT, b"".join(rest))


def of_markdown(content: bytes) -> Excerpt:
    found = _FRONT_MATTER.match(content)
    return Excerpt(b"\n" + found[1] if found else b"", YAML)


def of_notebook(content: bytes) -> Excerpt:
    """Its code cells as one program. Raises ValueError for a file that is no notebook."""
    raw, code, others, lines = content.decode("utf-8", "replace"), [], [], []
    offset, line = 0, 1
    try:
        notebook = json.loads(raw)
        language = kinds.named(notebook.get("metadata", {}).get("kernelspec", {}).get("language") or "python")
        for cell in notebook["cells"]:
            offset, line = _advanced(raw, offset, line, '"source"')
            source = cell.get("source", "")
            for written in ("".join(source) if cell["cell_type"] == "code" else "").splitlines():
                offset, line = _advanced(raw, offset, line, json.dumps(written, ensure_ascii=False)[1:-1])
                is_code = language is not None and not _MAGIC.match(written)
                code.append(written * is_code)
                others.append(written * (not is_code))
                lines.append(line)
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        raise ValueError("it has no cells") from error
    program, rest = ("\n".join(part).encode("utf-8", "replace") for part in (code, others))
    return Excerpt(program, language or PYTHON, rest, lines)


def _advanced(raw: str, offset: int, line: int, wanted: str) -> tuple[int, int]:
    """The offset and line just after the next place where a text is written."""
    start = raw.find(wanted, offset)
    return (offset, line) if start < 0 else (start + len(wanted), line + raw.count("\n", offset, start))


def _blanked(content: bytes) -> bytes:
    """A space for each character, so that what follows keeps its line and column."""
    return _CHARACTER.sub(b" ", content)
