"""Attachments and archive members: each document among them is converted and graded, and the rest are listed."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ....hosts import patterns
from ....system import wording
from ...detection import format_by_start, format_of
from ...formats import AUDIO, COMPOUND, FORMATS, SUFFIXES, ZIP
from ...grading import verdict_of
from ...model import Options, Verdict
from ...page_lists import ranges
from .. import plain
from ..collector import Figure, picture_of, share_by_bytes
from ..markdown import markup
from ..reading import DamagedError, LockedError, Member, Picture, Reading, SheetFile

MAX_DEPTH = 3
MAX_DOCUMENTS = 200
MAX_LISTED = 1000
MAX_MEMBER_BYTES = 200_000_000
MAX_TOTAL_BYTES = 500_000_000

_TEXTS = FORMATS["text"].inner_suffixes
_DOCUMENTS = {*SUFFIXES, *(suffix for each in FORMATS.values() for suffix in each.inner_suffixes)} - set(AUDIO)
_MEANINGLESS = ("", ".bin", ".dat", ".tmp")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")
_SECRET = re.compile(
    r"(?i)(^|/)\.(?!\.?/)|passw(or)?d|secret(?!ar)|credential|token|(api|access|private).?key|(recovery|backup).?code"
)
# Documents that no reader takes, and messages that hold their own attachments.
_UNREAD = re.compile(r"(?i)(\.(pages|numbers|vsdx?|pub|one|xps|wpd|wps|p7m|rar|7z|heic)|winmail\.dat)$")

_CONVERTED, _LISTED, _PICTURE, _SKIPPED = "converted", "only listed", "shown only as a picture", "not read"
_WITHHELD = "withheld by the permission rules"
_WHOLE = (_CONVERTED, Verdict.BLANK.value, _LISTED)


Read = Callable[[Path, Options], Reading]


def with_members(reading: Reading, options: Options, scratch: Path, read: Read) -> Reading:
    """The reading with its members' Markdown, pictures and losses folded in, at any depth.

    `read` gives one file's reading, fallback included, and leaves its members alone. Members are written into
    `scratch` under names of ours; it must last until the pictures are saved.
    """
    unpacking = _Unpacking(reading, options, scratch, read)
    whole = unpacking.fold(reading, 1)
    if not reading.markdown and len(unpacking.refusals) == unpacking.outcomes.total() - unpacking.outcomes[_LISTED] > 0:
        raise unpacking.refusals[0]
    tally = ", ".join(f"{count:,} {outcome}" for outcome, count in unpacking.outcomes.most_common())
    note = f"Files inside, which the Markdown names: {tally}."
    return whole.replace(
        pictures=unpacking.pictures,
        notes=[*whole.notes, note, *markup.notes_on(whole.markdown)],
        cells="\n".join(filter(None, unpacking.cells)),
        sheet_files=unpacking.sheet_files,
        inner_pages=unpacking.pages,
        inner_gaps=unpacking.gaps,
    )


class _Unpacking:
    def __init__(self, top: Reading, options: Options, scratch: Path, read: Read) -> None:
        self.outcomes: Counter[str] = Counter()
        self.refusals: list[Exception] = []
        self.pictures, self.cells, self.sheet_files = list(top.pictures), [top.cells], list(top.sheet_files)
        self.pages = 0
        self.gaps: list[int] = []
        self._last_number = max(top.pages or 0, 0, *(picture.page for picture in top.pictures))
        self._options, self._scratch, self._read = options, scratch, read
        self._documents = self._bytes = self._peeks = 0

    def fold(self, reading: Reading, depth: int) -> Reading:
        listing: list[str] = []
        sections: list[str] = []
        incomplete = reading.incomplete
        for member in reading.members:
            outcome, detail, markdown = self._open(member, depth)
            self.outcomes[outcome] += 1
            incomplete |= outcome not in _WHOLE
            name = _shown(member.name)
            if len(listing) < MAX_LISTED or markdown:
                listing.append(markup.item(f"{name} ({wording.size(member.size)}): {outcome}. {detail}".strip()))
            if markdown:
                sections += markup.heading(2, f"File: {name}"), markup.demoted(markdown.strip("\n"), 2)
        if not listing:
            return reading
        unlisted = sum(1 for _ in reading.members) - len(listing)
        more = f"And {wording.count(unlisted, 'more file')}, not converted." if unlisted else ""
        markdown = markup.join([reading.markdown.strip("\n"), "## Files inside", *listing, more, *sections])
        return reading.replace(markdown=markdown, incomplete=incomplete, members=())

    def _open(self, member: Member, depth: int) -> tuple[str, str, str]:
        """The outcome, what there is to say about it, and the Markdown."""
        name = member.name.replace("\\", "/")
        suffix = posixpath.splitext(name)[1].lower().strip()
        if patterns.covers(self._options.withheld, name):
            return _WITHHELD, "", ""
        if suffix in _PICTURES and share_by_bytes(member.size) and member.size <= MAX_MEMBER_BYTES:
            return _PICTURE, f"See picture {self._add(picture_of(0, [Figure(name, member.content, 1)]))}.", ""
        if _UNREAD.search(name):
            return _SKIPPED, "No reader takes this format.", ""
        if suffix in _MEANINGLESS and not _SECRET.search(name) and self._looks_like_document(member):
            suffix = ".zip"  # any ending will do, since the content decides
        if suffix not in _DOCUMENTS or (suffix in _TEXTS and _SECRET.search(name)):
            return _LISTED, "Its name suggests secrets." if suffix in _TEXTS else "", ""
        if limit := self._limit_passed(member, depth):
            return _SKIPPED, f"It is past the limit of {limit}. Take it out, and convert it by itself.", ""
        try:
            return self._convert(member, suffix, depth)
        except (LockedError, DamagedError) as error:
            self.refusals.append(error)
            return (Verdict.LOCKED if isinstance(error, LockedError) else Verdict.FAILED).value, str(error), ""

    def _looks_like_document(self, member: Member) -> bool:
        self._peeks += 1
        if self._peeks > MAX_LISTED or self._limit_passed(member, 0):
            return False
        self._bytes += member.size
        try:
            content = member.content()
        except (LockedError, DamagedError):
            return False
        return content.startswith((COMPOUND, *ZIP)) or bool(format_by_start(content))

    def _limit_passed(self, member: Member, depth: int) -> str:
        if depth > MAX_DEPTH:
            return f"{MAX_DEPTH} levels of files inside files"
        if self._documents >= MAX_DOCUMENTS:
            return f"{MAX_DOCUMENTS} documents"
        if member.size > MAX_MEMBER_BYTES:
            return f"{wording.size(MAX_MEMBER_BYTES)} for one file"
        return f"{wording.size(MAX_TOTAL_BYTES)} in all" if self._bytes + member.size > MAX_TOTAL_BYTES else ""

    def _convert(self, member: Member, suffix: str, depth: int) -> tuple[str, str, str]:
        self._documents += 1
        self._bytes += member.size
        path = self._scratch / f"{self._documents}{suffix}"
        path.write_bytes(member.content())
        kind = member.unfiled.kind if member.unfiled else "text" if suffix in _TEXTS else _format_of(path)
        # A rule against a kind of file also holds where a sender gave it another ending.
        endings = FORMATS[kind].suffixes[:1] if kind in FORMATS else ()
        if any(patterns.covers(self._options.withheld, member.name + ending) for ending in endings):
            return _WITHHELD, "", ""
        asked = tuple(page - self._last_number for page in self._options.pages if page > self._last_number)
        if member.unfiled:
            reading = member.unfiled.read()
        else:
            reading = plain.read(path) if suffix in _TEXTS else self._read(path, self._options._replace(pages=asked))
        details = [
            f"{label} pages: {ranges(pages, most=len(pages))}."
            for label, pages in (("Unreadable", reading.unreadable_pages), ("Doubtful", reading.doubtful_pages))
            if pages
        ]
        details += self._take_pictures(reading, is_pdf=kind == "pdf")
        reading = self._take_side_files(reading, member)
        whole = self.fold(reading, depth + 1)
        verdict = verdict_of(whole)
        return (
            _CONVERTED if verdict is Verdict.TEXT else verdict.value,
            " ".join([*details, *whole.notes]),
            whole.markdown,
        )

    def _take_pictures(self, reading: Reading, is_pdf: bool) -> list[str]:
        """Every page of a PDF gets a number, so that any can be asked for. Other formats have only some pictures."""
        if is_pdf and reading.pages:
            before = self._last_number
            self._last_number += reading.pages
            self.pages += reading.pages
            self.pictures += [picture._replace(page=before + picture.page) for picture in reading.pictures]
            self.gaps += sorted(before + page for page in {*reading.unreadable_pages, *reading.doubtful_pages})
            own, here = range(1, reading.pages + 1), range(before + 1, self._last_number + 1)
            if reading.pages == 1:
                return [f"Its page is picture {here[0]} here."]
            return [f"Its pages {ranges(own)} are pictures {ranges(here)} here."]
        numbers = [self._add(picture) for picture in reading.pictures]
        listed = ", ".join(str(picture.page) for picture in reading.pictures)
        return [f"Its pages or pictures {listed} are pictures {', '.join(map(str, numbers))} here."] if numbers else []

    def _take_side_files(self, reading: Reading, member: Member) -> Reading:
        markdown = reading.markdown
        for sheet, save in reading.sheet_files:
            renamed = sheet._replace(file=f"file-{self._documents}-{sheet.file}")
            markdown = markdown.replace(f"`{sheet.file}`", f"`{renamed.file}`")
            self.sheet_files.append(SheetFile(renamed, save))
        if reading.cells:
            self.cells.append(f"File: {_shown(member.name)}\n{reading.cells}")
        return reading.replace(markdown=markdown)

    def _add(self, picture: Picture) -> int:
        self._last_number += 1
        self.pictures.append(picture._replace(page=self._last_number))
        return self._last_number


def _format_of(path: Path) -> str:
    try:
        return format_of(path)
    except LockedError:  # of the encrypted packages, only a workbook can turn out to need no password
        return "xlsx"


def _shown(name: str) -> str:
    return "`" + "".join(each if each.isprintable() and each != "`" else "?" for each in name[-200:]) + "`"
