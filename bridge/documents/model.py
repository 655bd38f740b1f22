"""A conversion's options and its result, and the states of a document before it has one."""

from __future__ import annotations

import os
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple, Union


class Verdict(str, Enum):
    TEXT = "text"
    PARTIAL = "partial"
    UNREADABLE = "unreadable"
    LOCKED = "locked"
    BLANK = "blank"
    FAILED = "failed"


class Options(NamedTuple):
    engine: str = "auto"  # or "markitdown"
    audio: bool = False  # may be uploaded for transcription
    ocr: bool = False  # local OCR is installed and wanted
    pages: tuple[int, ...] = ()  # render these, in place of the first that need a picture
    withheld: tuple[str, ...] = ()  # patterns of the files inside it that the permission rules deny


class LargeSheet(NamedTuple):
    """A sheet that is given as a CSV file. Its name and its columns' names are the document's own text."""

    name: str
    rows: int
    columns: tuple[str, ...]
    file: str


class Conversion(NamedTuple):
    """A graded result. Its files are named relative to the folder that the converter was given."""

    verdict: Verdict
    engine: str = ""
    markdown: str | None = None
    pages: int | None = None
    unreadable_pages: tuple[int, ...] = ()
    doubtful_pages: tuple[int, ...] = ()
    page_images: Mapping[int, str] = {}
    notes: tuple[str, ...] = ()  # our own sentences, never the document's text or a member's name
    tokens: int = 0  # of the Markdown, estimated
    cells: str | None = None  # the file that gives a workbook's addresses and formulas
    large_sheets: tuple[LargeSheet, ...] = ()
    inner_pages: int = 0  # how many pages of attached PDFs can be asked for as pictures
    inner_gaps: tuple[int, ...] = ()  # the pages of attachments that the text may not carry, by their numbers here
    holds_files: bool = False  # so `Options.withheld` can change the result


class Job(NamedTuple):
    source: Path
    options: Options
    key: str  # in the cache
    stamp: str  # of the file when its content was hashed


class Document(NamedTuple):
    source: Path
    conversion: Conversion
    folder: Path = Path()  # holds the files that the conversion names
    cached: bool = False

    @property
    def markdown(self) -> Path | None:
        return self.folder / self.conversion.markdown if self.conversion.markdown else None

    @property
    def page_images(self) -> dict[int, Path]:
        return {page: self.folder / name for page, name in sorted(self.conversion.page_images.items())}

    @property
    def paths(self) -> list[Path]:
        return [self.folder / name for name in file_names(self.conversion)]


class Withheld(NamedTuple):
    """The permission rules keep it from being converted."""

    reason: str


class Pending(NamedTuple):
    state: str  # follows the document's name in a sentence, as "is still being converted" does


Outcome = Union[Document, Withheld, Pending]


def failure(cause: str) -> Conversion:
    return Conversion(Verdict.FAILED, notes=(cause,))


def file_names(conversion: Conversion) -> list[str]:
    sheets = (sheet.file for sheet in conversion.large_sheets)
    return [*filter(None, [conversion.markdown, conversion.cells]), *sheets, *conversion.page_images.values()]


def stamp(status: os.stat_result) -> str:
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def job_as_json(job: Job) -> list[object]:
    return [str(job.source), *job[1:]]


def job_from_json(fields: list[Any]) -> Job:
    source, options, key, stamped = fields
    return Job(Path(source), Options(*_frozen(options)), key, stamped)


def conversion_as_json(conversion: Conversion) -> dict[str, Any]:
    return conversion._asdict() | {"page_images": dict(conversion.page_images)}


def conversion_from_json(fields: dict[str, Any]) -> Conversion:
    plain = Conversion(**dict(zip(fields, _frozen(list(fields.values())))))
    pictures = {int(page): name for page, name in plain.page_images.items()}
    sheets = tuple(LargeSheet(*_frozen(sheet)) for sheet in fields.get("large_sheets", ()))
    return plain._replace(verdict=Verdict(plain.verdict), page_images=pictures, large_sheets=sheets)


def _frozen(values: list[Any]) -> list[Any]:
    return [tuple(value) if isinstance(value, list) else value for value in values]
