"""Reads a document with the best engine that can, grades it, and writes the result. This runs in a child process."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

from ..pricing.tokens import ratios
from . import detection, grading, outline
from .formats import FORMATS
from .model import Conversion, Options, Verdict
from .readers import markitdown
from .readers.reading import DamagedError, LockedError, Reading, reader_for

MARKDOWN = "document.md"
CELLS = "cells.txt"
PICTURES_AT_ONCE = 8


def convert(source: Path, folder: Path, options: Options) -> Conversion:
    """Convert `source` into `folder`, which exists. A document that cannot be read is a verdict, not an error."""
    try:
        with ExitStack() as cleanup:
            scratch = cache(partial(_scratch_folder, folder, cleanup))
            read = partial(_read_unlocked, scratch)
            reading = read(source, options)
            if holds_files := bool(reading.members):
                from .readers.containers.members import with_members

                reading = with_members(reading, options, scratch(), read)
            return _deliver(reading, folder, options)._replace(holds_files=holds_files)
    except LockedError as error:
        return Conversion(Verdict.LOCKED, notes=(str(error),))
    except DamagedError as error:
        return Conversion(Verdict.FAILED, notes=(str(error),))


def _scratch_folder(folder: Path, cleanup: ExitStack) -> Path:
    from tempfile import TemporaryDirectory

    return Path(cleanup.enter_context(TemporaryDirectory(dir=folder, ignore_cleanup_errors=True)))


def _read_unlocked(scratch: Callable[[], Path], source: Path, options: Options) -> Reading:
    try:
        return _read(source, options)
    except LockedError:
        from .readers.containers.default_password import decrypted

        if not (content := decrypted(source)):
            raise
    copy = scratch() / f"unlocked-{source.name[-20:]}"
    copy.write_bytes(content)
    return _read(copy, options)


def _read(source: Path, options: Options) -> Reading:
    """One document, with its attachments or members listed but not read."""
    kind = detection.format_of(source)
    if kind == "pdf":
        from .readers.pdf import document

        return document.read(source, options)
    if kind == "audio":
        if not options.audio:
            raise DamagedError("It is a recording. Transcribing uploads it to Google, so set LEADLINE_AUDIO=on first.")
        return markitdown.transcribe(source)
    if kind not in FORMATS:
        raise DamagedError(
            "It is not a kind of document that Leadline converts. If it is plain text, read it as it is."
        )
    if options.engine == markitdown.ENGINE and FORMATS[kind].markitdown:
        return _read_with_markitdown(source, kind)
    fast = reader_for(kind)
    if not fast:
        return _second_try(source, kind, ImportError())
    try:
        return fast(source)
    except (LockedError, DamagedError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in an engine's Rust code is not an Exception
        return _second_try(source, kind, error)


def _read_with_markitdown(source: Path, kind: str) -> Reading:
    from .readers.markitdown_check import checked

    return checked(kind, source, markitdown.read(source, kind))


def _second_try(source: Path, kind: str, error: BaseException) -> Reading:
    if not FORMATS[kind].markitdown:
        raise DamagedError(f"{markitdown.fault(error)}, and markitdown does not read {kind.upper()}. Export it as PDF.")
    reading = _read_with_markitdown(source, kind)
    reading.notes.append(markitdown.stood_in(error))
    return reading


def _deliver(reading: Reading, folder: Path, options: Options) -> Conversion:
    verdict = grading.verdict_of(reading)
    markdown = outline.with_outline(reading.markdown.strip("\n") + "\n") if reading.markdown.strip() else ""
    if markdown:
        (folder / MARKDOWN).write_bytes(markdown.encode("utf-8", "replace"))
    if reading.cells:
        (folder / CELLS).write_bytes(reading.cells.encode("utf-8", "replace"))
    for sheet, save in reading.sheet_files:
        save(folder / sheet.file)
    images = _save_pictures(reading, folder, options)
    return Conversion(
        verdict,
        reading.engine,
        MARKDOWN if markdown else None,
        reading.pages,
        tuple(sorted(set(reading.unreadable_pages))),
        tuple(sorted(set(reading.doubtful_pages) - set(reading.unreadable_pages))),
        images,
        tuple(dict.fromkeys(reading.notes)),
        ratios.estimate(markdown, ratios.CLAUDE),
        CELLS if reading.cells else None,
        tuple(each.sheet for each in reading.sheet_files),
        reading.inner_pages,
        tuple(reading.inner_gaps),
    )


def _save_pictures(reading: Reading, folder: Path, options: Options) -> dict[int, str]:
    """The pages that were asked for, or else the first that the text does not carry."""
    if options.pages:
        chosen = [picture for picture in reading.pictures if picture.page in options.pages]
    else:
        unreadable = set(reading.unreadable_pages)
        chosen = sorted(reading.pictures, key=lambda picture: picture.page not in unreadable)
    saved: dict[int, str] = {}
    for picture in chosen:
        if not options.pages and len(saved) == PICTURES_AT_ONCE:
            break
        if picture.page not in saved and (path := picture.save(folder / f"page-{picture.page}")):
            saved[picture.page] = path.name
    return dict(sorted(saved.items()))
