"""What Codex really gives its model in a folder."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from ..hosts.codex import prefix
from ..hosts.codex.program import Codex


class Prompt(NamedTuple):
    squeezed: str  # all of its text, with no spacing
    skills: frozenset[str]

    def holds(self, text: str) -> bool:
        return "".join(text.split()) in self.squeezed


def read(codex: Codex, folder: Path) -> Prompt:
    texts = prefix.read(codex, folder).messages
    lists = "\n".join(text for text in texts if "<skills_instructions>" in text)
    names = re.findall(r"^- (.+?): .*SKILL\.md\)$", lists, re.MULTILINE)
    return Prompt("".join("".join(texts).split()), frozenset(names))
