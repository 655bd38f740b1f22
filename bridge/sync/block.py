"""Our marked block in an AGENTS.md. Every byte around it is the user's, and stays as it is."""

from __future__ import annotations

import re
import zlib
from typing import NamedTuple

from ..system.errors import LeadlineError

FORMAT = 1
_BEGIN = "<!-- leadline:begin format={} check={} | Written by `leadline sync`. Edit the files named below instead. -->"
_END = "<!-- leadline:end -->"
_MARKER = re.compile(rb"^(?:\xef\xbb\xbf)?(<!-- leadline:(?:begin format=(\d+) check=(\w+)|end)\b.*-->)", re.MULTILINE)


class Parts(NamedTuple):
    before: bytes
    block: bytes  # with its markers; empty if there is none
    after: bytes

    @property
    def own(self) -> bytes:
        return self.before + self.after

    @property
    def newline(self) -> bytes:
        return b"\r\n" if b"\r\n" in (self.block or self.before) else b"\n"

    def with_text(self, text: str) -> bytes:
        """The whole file. A new block goes last, so that it can never push the user's own text over Codex's cut."""
        newline = self.newline
        if not text:
            is_last = self.block and not self.after.strip()
            return self.before.removesuffix(newline) if is_last else self.own
        block = "\n\n".join([_BEGIN.format(FORMAT, _check(text.encode())), text, _END]).encode().replace(b"\n", newline)
        if self.block:
            return self.before + block + self.after
        return self.before + newline * bool(self.before) + block + newline


def split(content: bytes) -> Parts:
    """Raises if the block is not as it was written."""
    if b"\0" in content:
        raise LeadlineError("It is not UTF-8 text, so Codex cannot read it. Save it as UTF-8.")
    markers = list(_MARKER.finditer(content))
    if not markers:
        return Parts(content, b"", b"")
    if [bool(marker[2]) for marker in markers] != [True, False]:
        raise LeadlineError(
            "Its leadline:begin and leadline:end lines do not pair up. Delete what is left of the block."
        )
    begin, end = markers
    if int(begin[2]) > FORMAT:
        raise LeadlineError("Its block was written by a newer Leadline. Upgrade Leadline.")
    if _check(content[begin.end() : end.start()]) != begin[3].decode():
        raise LeadlineError("Its block was edited. Move the edits to CLAUDE.md or outside it, then delete the block.")
    return Parts(content[: begin.start(1)], content[begin.start(1) : end.end()], content[end.end() :])


def without_markers(text: str) -> str:
    return text.replace("<!-- leadline:", "<!--leadline:")


def _check(content: bytes) -> str:
    """Blind to line ends and spacing, which git and formatters change."""
    return f"{zlib.crc32(b''.join(content.split())):08x}"
