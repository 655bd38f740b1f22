"""A file's real format, told from its content. The ending only settles what the content leaves open."""

from __future__ import annotations

import re
from pathlib import Path

from .formats import AUDIO, COMPOUND, FORMATS, PDF, SUFFIXES, ZIP
from .readers.reading import PASSWORD, RIGHTS, DamagedError, LockedError, too_old

_HEAD_BYTES = 8192
_PDF_PREAMBLE_BYTES = 1024  # viewers allow this much before a PDF's first mark
# Formats from before 1997 that no reader takes, by their first bytes or by a stream of their compound file.
_OLD_STARTS = {
    rb"[\x9b\xdb]\xa5": "Word 1 or 2 for Windows",
    rb"[\x31\x32]\xbe\0\0": "Word for DOS or Windows Write",
    rb"\xfe[\x32\x34\x37]\0": "Word 5 or earlier for the Macintosh",
    rb"\xffWPC": "WordPerfect",
    rb"\0\0[\x02\x1a]\0[\0-\x06][\x04\x10]": "Lotus 1-2-3",
    rb"\xed\xde\xad\x0b|\x0b\xad\xde\xed": "PowerPoint 3 or earlier",
}
_OLD_STREAMS = {"pp40": "PowerPoint 4", "matost": "Microsoft Works", "perfectoffice_main": "WordPerfect"}
_SOMETIMES_TEXT = (".doc", ".xls", ".rtf", ".eml")  # Office opens these, so programs export text under them
_MAIL_FIELD = r"(?im)^(?:from|to|subject|date|received|mime-version|content-type|message-id|return-path):"
_HTML = r"(?is)\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype html|html|head|body|table|meta|div|style)\b"


def format_of(path: Path) -> str:
    """A key of `FORMATS`, or "other".

    Raises `LockedError` or `DamagedError` where no engine could do better, so these need no second try.
    """
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    suffix = path.suffix.lower()
    if not head:
        raise DamagedError("The file is empty (0 bytes). Download or save it again.")
    if head.startswith(ZIP):
        return _zipped_format(path)
    if head.startswith(COMPOUND):
        return _compound_format(path)
    if kind := format_by_start(head) or _marked_text_format(head, suffix):
        return kind
    if PDF in head[:_PDF_PREAMBLE_BYTES]:
        return "pdf"
    return _unmarked_format(head, suffix)


def format_by_start(head: bytes) -> str | None:
    return next((kind for kind, each in FORMATS.items() if each.start and re.match(each.start, head)), None)


def _format_by_media_type(text: str) -> str | None:
    return next((kind for kind, each in FORMATS.items() if any(name in text for name in each.media_types)), None)


def _unmarked_format(head: bytes, suffix: str) -> str:
    if head.startswith(b"version https://git-lfs."):
        raise DamagedError("It is only Git LFS's pointer to the document. Run `git lfs pull`, then try again.")
    if suffix in AUDIO:
        return "audio"
    if suffix not in SUFFIXES:
        return "other"
    if program := next((name for start, name in _OLD_STARTS.items() if re.match(start, head)), None):
        raise too_old(program)
    if not _is_text(head):
        raise DamagedError(f"The content is not {suffix[1:].upper()} or any other known format. Get a fresh copy.")
    if suffix not in _SOMETIMES_TEXT:
        raise DamagedError(f"The content is plain text, not {suffix[1:].upper()}. Read it as it is.")
    return "text"


def _is_text(head: bytes) -> bool:
    return head.startswith((b"\xff\xfe", b"\xfe\xff")) or not re.search(rb"[\x00-\x08\x0e-\x19]", head)


def _marked_text_format(head: bytes, suffix: str) -> str | None:
    """Web applications often serve HTML as .xls, and RTF or MIME as .doc."""
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")
    if start.startswith("{\\rtf"):
        return "rtf"
    if re.match(_HTML, start):
        return "html"
    if start.startswith("<") and re.search(r"<(\w+:)?Workbook\b[^>]*office:spreadsheet", start):
        return "xml workbook"
    fields = len(re.findall(_MAIL_FIELD, re.split(r"\r?\n\r?\n", start)[0]))
    if re.match(r"From |[\w-]+:", start) and (suffix == ".eml" or fields >= 2):
        return "eml"
    return None


def _zipped_format(path: Path) -> str:
    from .readers.containers.package import Package

    with Package(path) as package:
        if "mimetype" in package and (kind := _format_by_media_type(package.read("mimetype").decode("latin-1"))):
            package.check_expansion()
            return kind
        main = package.main_part()
        if main is None:
            return "epub" if "META-INF/container.xml" in package else "zip"
        package.check_expansion()
        if main.endswith(".bin"):
            raise DamagedError("It is an Excel binary workbook (XLSB). Save it as XLSX, and convert that.")
        with package.open(main) as part:
            start = part.read(_HEAD_BYTES).replace(b"\0", b"").decode("latin-1")
    folder = main.partition("/")[0].lower() + "/"
    usual = (kind for kind, each in FORMATS.items() if each.main_part.startswith(folder))
    return next(usual, None) or _format_by_media_type(start) or "zip"


def _compound_format(path: Path) -> str:
    from .readers.containers.compound import open_compound

    with open_compound(path) as compound:
        names = {entry.name.lower() for entry in compound.root.kids}
    if names & {"encryptedpackage", "encryptedsummary"}:
        raise LockedError(PASSWORD)
    if "\tdrmcontent" in names:
        raise LockedError(RIGHTS)
    if {"header", "powerpoint document"} <= names and "pp97_dualstorage" not in names:
        raise too_old("PowerPoint 95")
    for kind, each in FORMATS.items():
        if names.intersection(map(str.lower, each.streams)):
            return kind
    if old := names & _OLD_STREAMS.keys():
        raise too_old(_OLD_STREAMS[old.pop()])
    raise DamagedError("This Office file holds no Word, PowerPoint, Excel or Outlook content. Export it as PDF.")
