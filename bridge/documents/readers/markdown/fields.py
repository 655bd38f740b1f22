"""Word's fields: an instruction, and mostly a stored result that stands in the text."""

from __future__ import annotations

import re

from .symbols import symbol


def packed_date(packed: int) -> str:
    """The day of a tracked change, as DOC and RTF store it."""
    return f"{1900 + (packed >> 20 & 0x1FF)}-{packed >> 16 & 0xF:02}-{packed >> 11 & 0x1F:02}"


def linked_address(instruction: str) -> str:
    linked = re.match(r'\s*HYPERLINK\s+"([^"]+)"', instruction) if instruction else None
    return linked[1] if linked else ""


def shown_instruction(instruction: str) -> str:
    """Some kinds of field store no result, and show a part of their instruction."""
    if sign := re.match(r'\s*SYMBOL\s+(\d{2,5})\b(?:.*\\f\s*"([^"]*)")?', instruction):
        return symbol(sign[2] or "", int(sign[1]))
    if read_as := re.match(r"\s*EQ .*\\s\\up ?\d+\((.*)\)[,;](.*)\)", instruction):
        return f"{read_as[2]}({read_as[1]})"  # a word, with a reading aid above it
    shown = re.match(r"\s*(?:MACROBUTTON\s+\S+\s+|(?=EQ ))(.*)", instruction)
    return shown[1].strip() if shown else ""


class Fields:
    """Those that are open at a place in the text."""

    def __init__(self) -> None:
        self.address = ""
        self.instructing = 0  # how many of them have not come to their result
        self._open: list[tuple[str, bool]] = []

    def instruct(self, text: str) -> None:
        if self._open:
            self._open[-1] = self._open[-1][0] + text, self._open[-1][1]

    def step(self, step: str) -> str:
        """Takes "begin", "separate" or "end", and gives any text that the field shows in place of a result."""
        shown = ""
        if step == "begin":
            self._open.append(("", False))
            self.instructing += 1
        elif self._open:
            instruction, separated = self._open.pop()
            self.instructing -= not separated
            if step == "separate":
                self._open.append((instruction, True))
            elif not separated:
                shown = shown_instruction(instruction)
            self.address = next(filter(None, (linked_address(each) for each, _ in self._open[:3])), "")
        return shown
