"""The text that a file would give a model: its own, or a document's Markdown."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..documents.formats import SUFFIXES
from ..documents.model import Verdict
from ..hosts import conversation
from ..hosts.conversation import Conversation
from ..system import wording
from ..system.errors import LeadlineError

if TYPE_CHECKING:
    from ..documents.model import Document

STDIN = "-"
LARGEST = 200_000_000


class Text(NamedTuple):
    name: str
    content: str | None  # None if there is none to count
    note: str = ""  # why, or what it leaves out
    whole: bool = True


def read_all(names: Sequence[str]) -> Iterator[Text]:
    """Documents are converted at once, and each text is read when it is asked for."""
    current = conversation.of_command()
    documents = _converted([name for name in names if name.lower().endswith(SUFFIXES)], current)
    for name in names:
        if current and name != STDIN and (reason := current.permissions.refusal(Path(name).expanduser().absolute())):
            yield Text(name, None, reason, whole=False)
            continue
        try:
            yield _markdown(name, documents[name]) if name in documents else Text(name, _plain(name))
        except IsADirectoryError:
            yield Text(name, None, f"It is a folder. Name its files, as in {Path(name) / '*'}.", whole=False)
        except OSError as error:
            yield Text(name, None, f"{error.strerror}. Name a file that you can read.", whole=False)
        except LeadlineError as error:
            yield Text(name, None, str(error), whole=False)


def _converted(names: list[str], current: Conversation | None) -> dict[str, Document]:
    paths = {name: Path(name).expanduser() for name in names}
    if not paths:
        return {}
    from ..documents import batch

    return dict(zip(paths, batch.convert_all(list(paths.values()), conversation=current, hand_over=False)))


def _markdown(name: str, document: Document) -> Text:
    conversion = document.conversion
    if conversion.verdict is Verdict.FAILED:
        return Text(name, None, " ".join(conversion.notes) or "It could not be converted.", whole=False)
    if conversion.verdict is Verdict.UNREADABLE:
        return Text(name, None, " ".join(["It has no usable text, as in a scan.", *conversion.notes]), whole=False)
    if not document.markdown:
        return Text(name, None, " ".join([f"It is {conversion.verdict.value}.", *conversion.notes]), whole=False)
    content = document.markdown.read_text(encoding="utf-8")
    if conversion.unreadable_pages:
        pages = wording.count(len(conversion.unreadable_pages), "unreadable page")
        return Text(name, content, f"As Markdown, without {pages}.", whole=False)
    if sheets := conversion.large_sheets:
        rows = wording.count(sum(sheet.rows for sheet in sheets), "row")
        return Text(name, content, f"As Markdown, which has only the ends of its large sheets ({rows}).", whole=False)
    if conversion.verdict is not Verdict.TEXT:
        return Text(name, content, " ".join(["As Markdown.", *conversion.notes]), whole=False)
    return Text(name, content, "As Markdown.")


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
