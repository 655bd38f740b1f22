"""What Codex really gives its model in a folder."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import NamedTuple

from ..hosts.codex.program import Codex
from ..system.errors import LeadlineError

COMMAND = "codex debug prompt-input"


class Prompt(NamedTuple):
    squeezed: str  # all of its text, with no spacing
    skills: frozenset[str]

    def holds(self, text: str) -> bool:
        return "".join(text.split()) in self.squeezed


def read(codex: Codex, folder: Path) -> Prompt:
    printed = codex.output(*COMMAND.split()[1:], cwd=folder)
    try:
        texts = [part.get("text", "") for item in json.loads(printed) for part in item.get("content") or ()]
    except (ValueError, AttributeError, TypeError):
        raise LeadlineError(f"`{COMMAND}` printed something that Leadline cannot read. Update Leadline.") from None
    lists = "\n".join(text for text in texts if "<skills_instructions>" in text)
    names = re.findall(r"^- (.+?): .*SKILL\.md\)$", lists, re.MULTILINE)
    return Prompt("".join("".join(texts).split()), frozenset(names))
