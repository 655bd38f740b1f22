"""leadline convert"""

from __future__ import annotations

import argparse
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import wording
from ..documents import batch, options, page_lists, pointer
from ..documents.conversion import Verdict, Wishes
from ..documents.document import Document, failure
from ..documents.suffixes import AUDIO, SUFFIXES
from ..errors import LeadlineError, UsageError
from .answer import Answer

_COLOURS = {Verdict.TEXT: "green", Verdict.BLANK: "dim", Verdict.LOCKED: "red", Verdict.FAILED: "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a document, or a folder to search for documents")
    parser.add_argument("-o", "--output", metavar="FOLDER", help="save the Markdown and pictures there, or in NAME.md")
    parser.add_argument("--overwrite", action="store_true", help="with -o, replace files that have other content")
    parser.add_argument("--pages", metavar="LIST", help="make pictures of these pages, such as 3,9-16")
    parser.add_argument("--engine", metavar="auto|markitdown", help="a fast reader first, or markitdown alone")
    parser.add_argument("--ocr", metavar="on|off", help="read scans with local OCR, once it is installed")
    parser.add_argument("--audio", metavar="on|off", help="transcribe recordings, which uploads them to Google")


def run(args: argparse.Namespace) -> Answer:
    wishes = options.wishes(engine=args.engine, audio=args.audio, ocr=args.ocr)._replace(pages=_pages(args.pages))
    found = [pair for given in args.paths for pair in _documents(Path(given).expanduser(), wishes)]
    if args.output and args.output.lower().endswith(".md") and len(found) > 1:
        raise UsageError(f"{args.output} can hold one document, and there are {len(found)}. Give -o a folder.")
    documents = [_check_pages(document, wishes) for document in _convert([path for path, _ in found], wishes)]
    if args.output:
        documents = _export(documents, [name for _, name in found], Path(args.output).expanduser(), args.overwrite)
    failed = any(document.conversion.verdict in (Verdict.FAILED, Verdict.LOCKED) for document in documents)
    return Answer(list(map(_record, documents)), "" if args.json else _text(documents), int(failed))


def _pages(given: str | None) -> tuple[int, ...]:
    try:
        return () if given is None else page_lists.parse(given)
    except ValueError as error:
        raise UsageError(f"--pages is {given!r}. Give {error}.") from None


def _documents(given: Path, wishes: Wishes) -> list[tuple[Path, Path]]:
    """Each document's path, and its name below what was given."""
    if not os.path.isdir(given):
        return [(given.absolute(), Path(given.name))]
    if not (paths := list(_search(given.absolute(), wishes))):
        raise LeadlineError(f"There is no document in {given}. Leadline looks for {', '.join(SUFFIXES)}.")
    return [(path, path.relative_to(given.absolute())) for path in paths]


def _search(top: Path, wishes: Wishes) -> Iterator[Path]:
    unlisted: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=unlisted.append):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        for name in sorted(names):
            wanted = name.lower().endswith(SUFFIXES) and (wishes.audio or not name.lower().endswith(AUDIO))
            if wanted and not name.startswith((".", "~$")):  # ~$ marks a document that Office has open
                yield Path(folder, name)
    yield from (Path(error.filename) for error in unlisted)  # so that each gets a verdict


def _convert(paths: Sequence[Path], wishes: Wishes) -> list[Document]:
    """Run by a conversation's model, the command keeps to the same permission rules as the hook."""
    if not os.environ.get("CLAUDECODE"):
        return batch.convert_all(paths, wishes)
    from ..documents.conversation import Conversation

    conversation = Conversation.of_shell()
    withheld = {path: refusal for path in paths if (refusal := conversation.check(path))}
    made = iter(batch.convert_all([path for path in paths if path not in withheld], wishes))
    return [
        Document(path, failure(withheld[path].reason)) if path in withheld else conversation.place(next(made))
        for path in paths
    ]


def _check_pages(document: Document, wishes: Wishes) -> Document:
    conversion = document.conversion
    missing = set(wishes.pages) - set(conversion.page_images)
    if not missing or conversion.verdict in (Verdict.FAILED, Verdict.LOCKED):
        return document
    note = f"There is no picture of page {page_lists.ranges(missing)}."
    return document._replace(conversion=conversion._replace(notes=(*conversion.notes, note)))


def _export(documents: Sequence[Document], relative: Sequence[Path], output: Path, overwrite: bool) -> list[Document]:
    from ..documents import export

    is_file = output.suffix.lower() == ".md"
    names = [output.with_suffix("")] if is_file else [output / name for name in export.names(relative)]
    saved = []
    for document, name in zip(documents, names):
        try:
            saved.append(export.save(document, name.absolute(), overwrite=overwrite))
        except export.ExistsError as error:
            saved.append(Document(document.source, failure(str(error))))
    return saved


def _record(document: Document) -> dict[str, object]:
    conversion = document.conversion
    return {
        "source": document.source,
        "verdict": conversion.verdict.value,
        "markdown": document.markdown,
        "pages": conversion.pages,
        "unreadable_pages": conversion.unreadable_pages,
        "doubtful_pages": conversion.doubtful_pages,
        "page_images": document.page_images,
        "notes": conversion.notes,
        "engine": conversion.engine or None,
        "cached": document.cached,
        "estimated_tokens": conversion.tokens,
    }


def _text(documents: Sequence[Document]) -> str:
    from .. import terminal

    names = [str(document.source).removeprefix(os.path.join(os.getcwd(), "")) for document in documents]
    rows = [
        (
            name,
            terminal.paint(conversion.verdict.value, _COLOURS.get(conversion.verdict, "yellow")),
            f"{conversion.pages:,}" if conversion.pages else "",
            f"~{conversion.tokens:,}" if conversion.markdown else "",
            conversion.engine + " (cached)" * cached,
        )
        for name, (_, conversion, _, cached) in zip(names, documents)
    ]
    blocks = [terminal.table(("Document", "Verdict", "Pages", "Tokens", "Engine"), rows, right=(2, 3), shrink=0)]
    for name, document in zip(names, documents):
        lines = [terminal.wrap(text, "  ") for text in (*pointer.gaps(document), *document.conversion.notes)]
        lines += [f"  {terminal.printable(path)}" for path in document.paths]
        if rest := pointer.next_pictures(document):
            lines.append(terminal.wrap(f"For {'more ' * bool(document.page_images)}pictures, add --pages {rest}", "  "))
        if lines:
            blocks.append("\n".join([terminal.paint(name, "bold"), *lines]))
    if len(documents) > 1:
        verdicts = Counter(document.conversion.verdict for document in documents)
        tally = ", ".join(f"{verdicts[verdict]:,} {verdict.value}" for verdict in Verdict if verdicts[verdict])
        blocks.append(terminal.wrap(f"{wording.count(len(documents), 'document')}: {tally}."))
    return "\n\n".join(blocks)
