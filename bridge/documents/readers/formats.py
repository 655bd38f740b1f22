"""Which reader takes which format. Only the one that is needed is imported: imports are most of a small file's time."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from .reading import Reading

READERS = {
    "docx": "ooxml.docx",
    "pptx": "ooxml.pptx",
    "xlsx": "ooxml.xlsx",
    "doc": "legacy.doc",
    "ppt": "legacy.ppt",
    "xls": "legacy.xls",
    "xml workbook": "legacy.xml_workbook",
    "odt": "opendocument.odt",
    "odp": "opendocument.odp",
    "ods": "opendocument.ods",
    "html": "html",
    "rtf": "rtf.reader",
    "epub": "epub",
    "msg": "mail.outlook",
    "eml": "mail.eml",
    "zip": "containers.archive",
    "text": "plain",
}


def reader_for(kind: str) -> Callable[[Path], Reading] | None:
    """None where markitdown must do: the format has no reader, or its library is not installed here."""
    if kind not in READERS:
        return None
    try:
        read: Callable[[Path], Reading] = import_module(f".{READERS[kind]}", __package__).read
    except ImportError:
        return None
    return read
