"""The text that a file would give a model: its own, or a document's Markdown."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .. import wording
from ..documents.suffixes import SUFFIXES
from ..errors import LeadlineError

STDIN = "-"
LARGEST = 200_000_000


class Text(NamedTuple):
    name: str
    content: str | None  # None if there is none to count
    note: str = ""  # why, or what it leaves out
    whole: bool = True


def read_all(names: Sequence[str]) -> Iterator[Text]:
    """Documents are converted at once, and each text is read when it is asked for."""
    paths = {name: Path(name).expanduser() for name in names if name.lower().endswith(SUFFIXES)}
    documents = _converted(paths) if paths else {}
    for name in names:
        try:
            if name not in documents:
                yield Text(name, _plain(name))
            else:
                markdown, note, whole = documents[name]
                yield Text(name, markdown.read_text(encoding="utf-8") if markdown else None, note, whole)
        except OSError as error:
            yield Text(name, None, f"{error.strerror}. Name a file that you can read.", whole=False)
        except LeadlineError as error:
            yield Text(name, None, str(error), whole=False)


def _converted(paths: dict[str, Path]) -> dict[str, tuple[Path | None, str, bool]]:
    from ..documents import batch

    found: dict[str, tuple[Path | None, str, bool]] = {}
    for name, document in zip(paths, batch.convert_all(list(paths.values()))):
        conversion, pictures = document.conversion, len(document.conversion.unreadable_pages)
        is_whole = conversion.verdict == "text"
        if not document.markdown or conversion.verdict == "unreadable":
            found[name] = None, " ".join([f"It is {conversion.verdict.value}.", *conversion.notes]), False
        elif pictures:
            found[name] = (
                document.markdown,
                f"As Markdown, without {wording.count(pictures, 'unreadable page')}.",
                False,
            )
        else:
            found[name] = (
                document.markdown,
                " ".join(["As Markdown.", *(() if is_whole else conversion.notes)]),
                is_whole,
            )
    return found


def _plain(name: str) -> str:
    with open(sys.stdin.fileno() if name == STDIN else Path(name).expanduser(), "rb", closefd=name != STDIN) as file:
        content = file.read(LARGEST + 1)
    if len(content) > LARGEST:
        raise LeadlineError(f"It is over {wording.size(LARGEST)}. Split it, and count the parts.")
    try:
        text = content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise LeadlineError("It is not UTF-8 text, nor a kind of document that Leadline converts. Save it as UTF-8.")
    return text
