"""leadline convert"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...documents import batch, page_lists, pointer, report, search
from ...documents.formats import SUFFIXES
from ...documents.model import Document, Options, Verdict, failure
from ...documents.options import OCR, configured
from ...hosts import conversation
from ...runtime import extras
from ...system import inbox, terminal
from ...system.errors import LeadlineError, UsageError
from ..answer import Answer, as_csv

_ROOM_IN_A_PROMPT = 6_000  # characters, of the 10,000 that a host takes from a hook


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a document, or a folder to search for documents")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FOLDER",
        help="save the text and pictures there, or in NAME.md; - prints it",
    )
    parser.add_argument("--overwrite", action="store_true", help="with -o, replace files that have other content")
    parser.add_argument("--pages", metavar="LIST", help="make pictures of these pages, such as 3,9-16")
    parser.add_argument("--engine", metavar="auto|markitdown", help="a fast reader first, or markitdown alone")
    parser.add_argument("--ocr", metavar="on|off", help="read scans with local OCR, once it is installed")
    parser.add_argument("--audio", metavar="on|off", help="transcribe recordings, which uploads them to Google")
    parser.add_argument("--csv", action="store_true", help="print the result as CSV")


def run(args: argparse.Namespace) -> Answer:
    options = configured(engine=args.engine, audio=args.audio, ocr=args.ocr)._replace(pages=_pages(args.pages))
    if args.ocr and OCR.value(args.ocr) and not options.ocr:
        raise LeadlineError("OCR is not installed. Run `leadline setup --ocr` first.")
    found = [pair for given in args.paths for pair in _documents(given, options)]
    _check_output(args.output or "", len(found))
    current = conversation.of_command(args.conversation)
    documents = [
        _check_pages(each, options) for each in batch.convert_all([path for path, _ in found], options, current)
    ]
    if current and args.conversation:
        _tell_the_model(current.id, documents)
    saved_in = None
    if args.output and args.output != "-":
        output = Path(args.output).expanduser()
        documents = _export(documents, [name for _, name in found], output, args.overwrite)
        saved_in = output.absolute().parent if output.suffix.lower() == ".md" else output
    failed = any(document.conversion.verdict in (Verdict.FAILED, Verdict.LOCKED) for document in documents)
    records = list(map(report.record, documents))
    if args.json or args.csv:
        return Answer(records, as_csv(report.COLUMNS, map(report.row, documents)) if args.csv else "", int(failed))
    text = report.text(documents, has_ocr=extras.OCR.is_installed(), saved_in=saved_in)
    return _piped(documents[0], text) if args.output == "-" else Answer(records, text, int(failed))


def _piped(document: Document, verdict: str) -> Answer:
    """The verdict goes to standard error, so that a pipe does not hide what the text lacks."""
    print(verdict, file=sys.stderr)
    if not document.markdown:
        return Answer(None, "", 1)
    lines = document.markdown.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    return Answer(None, "\n".join(map(terminal.printable, lines) if sys.stdout.isatty() else lines))


def _check_output(output: str, documents: int) -> None:
    if output == "-" or output.lower().endswith(".md"):
        if documents > 1:
            raise UsageError(f"-o {output} can hold one document, and there are {documents}. Give -o a folder.")
    elif os.path.isfile(output) or (output.lower().endswith((".txt", ".markdown")) and not os.path.isdir(output)):
        raise UsageError(f"-o {output} names a file. Give a folder, NAME.md, or - to print the text.")


def _pages(given: str | None) -> tuple[int, ...]:
    try:
        return () if given is None else page_lists.parse(given)
    except ValueError as error:
        raise UsageError(f"--pages is {given!r}. Give {error}.") from None


def _documents(typed: str, options: Options) -> list[tuple[Path, Path]]:
    """Each document's path, and its name below what was given."""
    if typed.lower().startswith(("http://", "https://")):
        raise UsageError(f"{typed} is a web address, and Leadline downloads nothing. Save the file, and convert that.")
    given = Path(typed).expanduser()
    if not os.path.isdir(given):
        return [(given.absolute(), Path(given.name))]
    if not (paths := list(search.documents_in(given.absolute(), audio=options.audio))):
        raise LeadlineError(f"There is no document in {given}. Leadline looks for {', '.join(SUFFIXES)}.")
    return [(path, path.relative_to(given.absolute())) for path in paths]


def _tell_the_model(session: str, documents: Sequence[Document]) -> None:
    """The model does not see a slash command's reply, so the pointers wait for its next prompt."""
    text, _ = pointer.tell([pointer.Notice(each.source, each) for each in documents], os.getcwd(), 0, _ROOM_IN_A_PROMPT)
    with suppress(OSError):  # in a sandbox, the model ran this itself
        inbox.leave(session, {"to_model": f"The user has converted documents with Leadline.\n\n{text}"})


def _check_pages(document: Document, options: Options) -> Document:
    conversion = document.conversion
    missing = set(options.pages) - set(conversion.page_images)
    if not missing or conversion.verdict in (Verdict.FAILED, Verdict.LOCKED):
        return document
    note = f"There is no picture of page {page_lists.ranges(missing)}. {pointer.extent(document)}"
    return document._replace(conversion=conversion._replace(notes=(*conversion.notes, note)))


def _export(documents: Sequence[Document], relative: Sequence[Path], output: Path, overwrite: bool) -> list[Document]:
    from ...documents import export

    is_file = output.suffix.lower() == ".md"
    names = [output.with_suffix("")] if is_file else [output / name for name in export.names(relative)]
    saved = []
    for document, name in zip(documents, names):
        try:
            saved.append(export.save(document, name.absolute(), overwrite=overwrite))
        except export.ExistsError as error:
            saved.append(Document(document.source, failure(str(error))))
    return saved
