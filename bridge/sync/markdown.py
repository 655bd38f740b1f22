"""An instruction file as Claude Code reads it: no front matter, no comment blocks, and @imports outside code."""

from __future__ import annotations

import re
from typing import NamedTuple

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_FENCE = re.compile(r"[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})")
_LIST_ITEM = re.compile(r" {0,3}(?:[-*+]|\d+[.)])\s")
_NOT_PROSE = re.compile(r"(?<!`)(`{1,5})(?!`).{1,2000}?(?<!`)\1(?!`)|<!--.{0,2000}?-->")
_IMPORT = re.compile(r"(?:^|(?<=[\s*_\[>]))@((?:\\ |[^\s\\*\]#])+)")


class Document(NamedTuple):
    text: str
    imports: list[str]
    front_matter: str

    def setting(self, key: str) -> str:
        """A front matter value as written, with the lines under it, on one line."""
        found = re.search(rf"^{re.escape(key)}:(.*(?:\n[ \t-].*)*)", self.front_matter, re.MULTILINE)
        lines = re.split(r"\n\s*- ", found[1]) if found else []
        return ", ".join(filter(None, (" ".join(line.split()).strip("\"'") for line in lines)))


def read(text: str) -> Document:
    front = _FRONT_MATTER.match(text)
    kept: list[str] = []
    imports: list[str] = []
    fence, in_comment, in_list, in_paragraph = "", False, False, False
    for line in text[front.end() if front else 0 :].split("\n"):
        if fence:
            fence = "" if re.fullmatch(rf"[ \t>]*{fence}+\s*", line) else fence
        elif in_comment or re.match(" {0,3}<!--", line):
            _, closed, line = line.partition("-->")
            in_comment = not closed
            imports += _imports(line)
            if not line.strip():
                continue
        elif opened := _FENCE.match(line):
            fence = opened[1]
        elif line.startswith(("    ", "\t")) and not (in_list or in_paragraph):
            pass  # indented code
        else:
            in_list = bool(_LIST_ITEM.match(line)) or (in_list and not line[:1].strip())
            in_paragraph = bool(line.strip()) and not line.startswith("#")
            imports += _imports(line)
        kept.append(line)
    return Document("\n".join([*kept, fence]).strip("\n"), imports, front[1] if front else "")


def _imports(line: str) -> list[str]:
    if "@" not in line:
        return []
    return [path.replace("\\ ", " ") for path in _IMPORT.findall(_NOT_PROSE.sub(" ", line))]
