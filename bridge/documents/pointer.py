"""What the model and the user are told of a document. The model gets where it is, and not what it says."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from ..system import files, paths, wording
from .cache import copies
from .formats import unit_of
from .model import Conversion, Document, Outcome, Pending, Verdict, Withheld
from .page_lists import ranges

MARK = "[Leadline]"
NOT_EMPTY = "do not report it as empty"
_LONGEST_NAME = 60
_ONE_READ = 20_000  # tokens; Read returns 25,000 at most
_NEXT_PICTURES = 20
_MOST_RANGES = 150  # of pages in one list, or about 1,200 characters. The Markdown marks each page too.
_MOST_SHEETS, _MOST_COLUMNS, _LONGEST_COLUMN = 3, 20, 30
_ROOM_FOR_THE_REST = 600  # characters, for the sentence about documents that do not fit
_OUTLINE = b"<!-- outline"


class Change(Enum):
    """How a document differs from what the model was last told of it."""

    NEW = auto()
    NONE = auto()
    EDITED = auto()
    REPLACED = auto()  # its files have moved or gone for another reason


_FOR_MODEL = {
    Change.EDITED: "has changed, so what you read of it before is out of date. It ",
    Change.REPLACED: "is no longer at the paths that you were given. It ",
}


class Notice(NamedTuple):
    source: Path
    outcome: Outcome
    change: Change = Change.NEW
    doubt: str = ""  # about the permission rules


def tell(notices: Sequence[Notice], cwd: str, left_out: int, room: int) -> tuple[str, str]:
    """The text for the model, in `room` characters, and the text for the user."""
    to_model: list[str] = []
    to_user: list[str] = []
    edited: list[str] = []
    for notice in notices:
        name = str(notice.source).removeprefix(os.path.join(cwd, ""))
        text = about(name, _FOR_MODEL.get(notice.change, "") + _for_model(notice.outcome))
        if (room := room - len(text) - 2) < _ROOM_FOR_THE_REST:
            left_out += 1
            edited += [f'"{label(name)}"'] * (notice.change is Change.EDITED)
            continue
        to_model.append(text)
        to_user.append(f"Leadline: {label(name)}{' (changed)' * (notice.change is Change.EDITED)}{_for_user(notice)}")
    if left_out:
        stale = f" What you read of these is out of date: {wording.clipped(', '.join(edited), 300)}." * bool(edited)
        to_model.append(
            f"{MARK} There {'is' if left_out == 1 else 'are'} {wording.count(left_out, 'more document')} than fit "
            f"here: do not report them as empty.{stale} "
            f"For those that you need, run: {paths.launcher()} convert FILE..."
        )
        to_user.append(f"Leadline: too many documents for one prompt, so {left_out:,} were left out. Name them again.")
    return "\n\n".join(to_model), "\n".join(to_user)


def _for_model(outcome: Outcome) -> str:
    if isinstance(outcome, Withheld):  # the rule's own text is for the user
        return f"was not converted, because of the permission rules. The user was told. So {NOT_EMPTY}."
    if isinstance(outcome, Pending):
        return (
            f"{outcome.state}, and comes with the next prompt: {NOT_EMPTY}. "
            f"To wait for it now, run: {paths.launcher()} convert FILE"
        )
    sentences = [_opening(outcome), *_side_files(outcome), *gaps(outcome), _pictures(outcome), _more_pictures(outcome)]
    return " ".join(filter(None, [*sentences, _notes(outcome.conversion)]))


def _for_user(notice: Notice) -> str:
    outcome = notice.outcome
    if isinstance(outcome, Withheld):
        from ..system.terminal import printable

        return f" was not converted. {printable(outcome.reason)}"
    if isinstance(outcome, Pending):
        return f" {outcome.state}. It will come with your next prompt."
    figures = f" ({_figures(outcome)})" if _figures(outcome) else ""
    sentences = [f": {outcome.conversion.verdict.value}{figures}.", *gaps(outcome), _notes(outcome.conversion, 2000)]
    if notice.doubt and outcome.paths:
        sentences.append(f"{notice.doubt} You will be asked before the model reads it, unless you name it with @.")
    return " ".join(filter(None, sentences))


def about(name: str, text: str) -> str:
    return f'{MARK} "{label(name)}" {text}'


def label(name: str, longest: int = _LONGEST_NAME) -> str:
    """A file's name as data: short, on one line, and with nothing that could close its quotes or open a tag."""
    plain = "".join(c if c.isprintable() and c not in '"`<>[]' else "?" for c in name.replace(os.sep, "/"))
    return _without_middle(plain, longest)


def _opening(document: Document) -> str:
    conversion, figures = document.conversion, _figures(document)
    if conversion.verdict is Verdict.LOCKED:
        return f"is locked with a password. Do not Read it, and {NOT_EMPTY}: ask the user for an unlocked copy."
    if conversion.verdict is Verdict.FAILED:
        return f"was not converted, so its content is unknown: {NOT_EMPTY}."
    figures = f" ({figures})" if figures else ""
    if conversion.verdict is Verdict.BLANK:
        return f"is blank{figures}: no text and no picture was found in it."
    if conversion.verdict is Verdict.UNREADABLE or not document.markdown:
        scraps = f" The little text found is in `{document.markdown}`." if document.markdown else ""
        return f"has content that could not be read as text{figures}: {NOT_EMPTY}.{scraps}"
    how = " in parts" if conversion.tokens > _ONE_READ else ""
    with document.markdown.open("rb") as file:
        how += " (it opens with an outline of line numbers)" * file.read(20).startswith(_OUTLINE)
    partly = "partly " if conversion.verdict is Verdict.PARTIAL else ""
    return f"is {partly}converted{figures}. In place of the original, Read `{document.markdown}`{how}."


def _side_files(document: Document) -> Iterator[str]:
    """Sheets' and columns' names are the document's own text, so they are short, and quoted as data."""
    sheets = document.conversion.large_sheets
    for sheet in sheets[:_MOST_SHEETS]:
        columns = ", ".join(f'"{label(name, _LONGEST_COLUMN)}"' for name in sheet.columns[:_MOST_COLUMNS])
        more = f" and {len(sheet.columns) - _MOST_COLUMNS:,} more" * (len(sheet.columns) > _MOST_COLUMNS)
        yield (
            f'Sheet "{label(sheet.name)}" has {wording.count(sheet.rows, "row")}, with the columns {columns}{more}. '
            f"The Markdown has only its ends. Compute from `{document.folder / sheet.file}`: do not read it whole."
        )
    if sheets[_MOST_SHEETS:]:
        yield f"The Markdown names the CSV of {wording.count(len(sheets) - _MOST_SHEETS, 'more large sheet')}."
    if cells := document.conversion.cells:
        yield f"For a cell's address or formula, search {cells} beside it."


def _figures(document: Document) -> str:
    conversion = document.conversion
    figures = [wording.count(conversion.pages, unit_of(document.source.suffix))] if conversion.pages else []
    if document.markdown:
        about_tokens = round(conversion.tokens, 2 - len(str(conversion.tokens)))
        figures += [wording.size(files.size(document.markdown)), f"about {wording.count(about_tokens, 'token')}"]
    return ", ".join(figures)


def gaps(document: Document) -> list[str]:
    conversion, found = document.conversion, []
    if conversion.verdict is Verdict.PARTIAL:
        missing = _pages(document, conversion.unreadable_pages) or "part of it"
        found.append(f"The text does not carry {missing}.")
    elif 0 < len(conversion.unreadable_pages) < (conversion.pages or 0):
        found.append(f"The text does not carry {_pages(document, conversion.unreadable_pages)}.")
    if conversion.doubtful_pages:
        found.append(f"The text may be wrong or miss something on {_pages(document, conversion.doubtful_pages)}.")
    if conversion.inner_gaps:
        numbers = ranges(conversion.inner_gaps, _MOST_RANGES)
        found.append(f"In the files inside it, the text may miss something on the pages numbered {numbers}.")
    return found


def _pictures(document: Document) -> str:
    pictures = document.page_images
    if not pictures:
        return ""
    (_, first), *others = pictures.items()
    by_name: dict[str, list[int]] = {}
    for page, path in others:
        by_name.setdefault(path.name.replace(str(page), "N"), []).append(page)
    beside = " and ".join(f"{name} for N = {ranges(pages, _MOST_RANGES)}" for name, pages in by_name.items())
    return f"Look at `{first}`" + (f" and, beside it, {beside}." if beside else ".")


def _more_pictures(document: Document) -> str:
    """The hook makes a picture when the model opens it, but only in a conversation's own copy."""
    conversion = document.conversion
    pages = (conversion.pages or 0) * _is_pdf(document) + conversion.inner_pages
    has_more_pages = pages > len(conversion.page_images) * _is_pdf(document)
    if not document.paths or not (has_more_pages or (conversion.page_images and not _is_pdf(document))):
        return ""
    what = "page" if has_more_pages else "other picture"
    if not copies.named_in(str(document.folder)):
        return f"For any {what} N, run: {paths.launcher()} convert FILE --pages N"
    numbering = " (the Markdown gives N for pages of attachments)" * bool(conversion.inner_pages)
    return f"To see any {what} N{numbering}, open the image page-N.png in that folder: it is made as you open it."


def extent(document: Document) -> str:
    conversion = document.conversion
    if conversion.inner_pages:
        return "The Markdown's list of files gives the numbers of their pages."
    if conversion.pages and _is_pdf(document):
        return f"It has {wording.count(conversion.pages, 'page')}."
    return "Its format has no pages to draw: there are only the pictures that it holds."


def next_pictures(document: Document) -> str:
    """The value for --pages that gives the next of the pages that still need a picture."""
    conversion = document.conversion
    unseen = sorted(
        {*conversion.unreadable_pages, *conversion.doubtful_pages, *conversion.inner_gaps} - set(conversion.page_images)
    )
    if not (conversion.page_images or _is_pdf(document)):  # other formats have only the pictures that they hold
        return ""
    later = [page for page in unseen if page > max(conversion.page_images, default=0)] or unseen
    return ranges(later[:_NEXT_PICTURES], most=_NEXT_PICTURES).replace(" ", "")


def _pages(document: Document, numbers: tuple[int, ...]) -> str:
    return (
        f"{unit_of(document.source.suffix)}{'s' * (len(numbers) > 1)} {ranges(numbers, _MOST_RANGES)}"
        if numbers
        else ""
    )


def _is_pdf(document: Document) -> bool:
    return document.source.suffix.lower() == ".pdf"


def _notes(conversion: Conversion, longest: int = 500) -> str:
    """A cause comes first and what to do comes last, so it is the middle that is cut."""
    return _without_middle(" ".join(" ".join(conversion.notes).split()), longest)


def _without_middle(text: str, longest: int) -> str:
    head = longest // 3
    return text if len(text) <= longest else f"{text[:head]}…{text[head + 1 - longest :]}"
