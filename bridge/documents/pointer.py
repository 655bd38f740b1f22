"""What the model and the user are told of a document. The model gets where it is, and never what it says."""

from __future__ import annotations

import os

from ..system import files, paths, wording
from .formats import unit_of
from .model import Conversion, Document, Outcome, Pending, Verdict, Withheld
from .page_lists import ranges

MARK = "[Leadline]"
NOT_EMPTY = "do not report it as empty"
_LONGEST_NAME = 60
_ONE_READ = 20_000  # tokens; Read returns 25,000 at most
_NEXT_PICTURES = 20
_OUTLINE = b"<!-- outline"


def for_model(outcome: Outcome, name: str) -> str:
    if isinstance(outcome, Withheld):  # the rule's own text is for the user
        return about(name, f"was not converted, because of the permission rules. The user was told. So {NOT_EMPTY}.")
    if isinstance(outcome, Pending):
        return about(
            name,
            f"{outcome.state}, and comes with the next prompt: {NOT_EMPTY}. "
            f"To wait for it now, run: {paths.launcher()} convert FILE",
        )
    sentences = [_opening(outcome), *gaps(outcome), _pictures(outcome), _notes(outcome.conversion)]
    if rest := next_pictures(outcome):
        more = "more " * bool(outcome.page_images)
        sentences.append(f"For {more}pictures, run: {paths.launcher()} convert FILE --pages {rest}")
    return about(name, " ".join(filter(None, sentences)))


def for_user(outcome: Outcome, name: str) -> str:
    if isinstance(outcome, Withheld):
        from ..system.terminal import printable

        return f"Leadline: {label(name)} was not converted. {printable(outcome.reason)}"
    if isinstance(outcome, Pending):
        return f"Leadline: {label(name)} {outcome.state}. It will come with your next prompt."
    figures = f" ({_figures(outcome)})" if _figures(outcome) else ""
    verdict = f"Leadline: {label(name)}: {outcome.conversion.verdict.value}{figures}."
    return " ".join([verdict, *gaps(outcome), _notes(outcome.conversion, 2000)]).rstrip()


def too_many(left_out: int) -> str:
    return (
        f"{MARK} The prompt names {wording.count(left_out, 'more document')} than fit here: do not report them as "
        f"empty. For those that you need, run: {paths.launcher()} convert FILE..."
    )


def about(name: str, text: str) -> str:
    return f'{MARK} "{label(name)}" {text}'


def label(name: str) -> str:
    """A file's name as data: short, on one line, and with nothing that could close its quotes or open a tag."""
    plain = "".join(c if c.isprintable() and c not in '"`<>[]' else "?" for c in name.replace(os.sep, "/"))
    return _without_middle(plain, _LONGEST_NAME)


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
    text = f"is {partly}converted{figures}. In place of the original, Read `{document.markdown}`{how}."
    if gaps(document) or not _is_pdf(document):
        return text
    return f"{text} If something seems missing or wrong, look at the original."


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
    if conversion.doubtful_pages:
        found.append(f"The text may miss something on {_pages(document, conversion.doubtful_pages)}.")
    return found


def _pictures(document: Document) -> str:
    pictures = document.page_images
    if not pictures:
        return ""
    (_, first), *others = pictures.items()
    by_name: dict[str, list[int]] = {}
    for page, path in others:
        by_name.setdefault(path.name.replace(str(page), "N"), []).append(page)
    beside = " and ".join(f"{name} for N = {ranges(pages)}" for name, pages in by_name.items())
    return f"Look at `{first}`" + (f" and, beside it, {beside}." if beside else ".")


def next_pictures(document: Document) -> str:
    """The value for --pages that gives the next of the pages that still need a picture."""
    conversion = document.conversion
    unseen = sorted({*conversion.unreadable_pages, *conversion.doubtful_pages} - set(conversion.page_images))
    if not (conversion.page_images or _is_pdf(document)):  # other formats have only the pictures that they hold
        return ""
    later = [page for page in unseen if page > max(conversion.page_images, default=0)] or unseen
    return ranges(later[:_NEXT_PICTURES], most=_NEXT_PICTURES).replace(" ", "")


def _pages(document: Document, numbers: tuple[int, ...]) -> str:
    return f"{unit_of(document.source.suffix)}{'s' * (len(numbers) > 1)} {ranges(numbers)}" if numbers else ""


def _is_pdf(document: Document) -> bool:
    return document.source.suffix.lower() == ".pdf"


def _notes(conversion: Conversion, longest: int = 500) -> str:
    """A cause comes first and what to do comes last, so it is the middle that is cut."""
    return _without_middle(" ".join(" ".join(conversion.notes).split()), longest)


def _without_middle(text: str, longest: int) -> str:
    head = longest // 3
    return text if len(text) <= longest else f"{text[:head]}…{text[head + 1 - longest :]}"
