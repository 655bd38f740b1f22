"""Codex's work as a block that joins a running conversation at its next prompt, and is read again from there."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...system import files, inbox
from ..snapshot import notes
from ..snapshot import steps as forms
from ..snapshot.steps import Message, Step

# The host cuts all that hooks add to a prompt at 10,000 characters, and the pointers to documents need room too.
LONGEST = 7_500
_BLOCK = r"(?s)<from-codex thread=\"([\w-]+)\" after=\"(\d+)\" through=\"(\d+)\">\n(.*?)\n</from-codex>"
_WHOLE_FILE = r"from-codex-[\w-]+-\d+\.md"


class Delivered(NamedTuple):
    thread: str
    position: int
    steps: list[Step]


def length(messages: Sequence[Message]) -> int:
    """As the host counts it: in UTF-16 units."""
    return len(_body(messages).encode("utf-16-le")) // 2


def write(
    transcript: Path, thread: str, span: tuple[int, int], whole: Sequence[Message], brief: Sequence[Message]
) -> str:
    """The block holds `brief`. If that is not the `whole`, the whole goes where Claude reads without asking."""
    text, (after, position) = _body(brief), span
    if brief != whole:
        files.write(path := _whole_file(transcript, thread, position), _body(whole))
        text += f"\n\nThe record above is shortened. Before you go on, Read the whole of it: `{path}`"
    return f'<from-codex thread="{thread}" after="{after}" through="{position}">\n{text}\n</from-codex>'


def post(session: str, thread: str, block: str) -> None:
    told = "Leadline: Codex's work is now in this conversation."
    inbox.leave(session, {"to_model": block, "to_user": told}, subject=thread)


def withdraw(session: str, thread: str) -> None:
    inbox.withdraw(session, thread)


def waiting(session: str) -> dict[str, int]:
    """The position at which each block that is not yet delivered begins, by thread."""
    found = [re.match(_BLOCK, entry.get("to_model", "")) for entry in inbox.waiting(session).values()]
    return {block[1]: int(block[2]) for block in found if block}


def open_all(context: str, transcript: Path) -> tuple[list[Delivered], str]:
    """The blocks in what a hook added, each in its whole form if that still exists, and the rest of the text."""
    if "<from-codex " not in context:
        return [], context.strip()
    delivered = []
    for thread, _, position, text in re.findall(_BLOCK, context):
        try:
            body = _whole_file(transcript, thread, int(position)).read_text("utf-8", "replace")
        except OSError:
            body = text
        record, _, note = body.rpartition(notes.MARK)
        steps = [
            Step("noted", "Codex's work begins here"),
            *forms.parse(record),
            Step("noted", "Codex's work ends here"),
            *notes.users_note(note),
        ]
        delivered.append(Delivered(thread, int(position), steps))
    return delivered, re.sub(_BLOCK, "", context).strip()


def is_whole_file(path: str) -> bool:
    return bool(re.search(rf"[\\/]leadline[\\/]{_WHOLE_FILE}$", path))


def _body(messages: Sequence[Message]) -> str:
    *record, note = messages
    return f"{forms.as_text(m for m in record if m.text != notes.OPENING)}\n\n{note.text}"


def _whole_file(transcript: Path, thread: str, position: int) -> Path:
    return transcript.with_suffix("") / "leadline" / f"from-codex-{thread}-{position}.md"
