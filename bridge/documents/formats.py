"""The one table of formats. A new format needs a row here and a reader, which is a module with `read(source)`.

Every prompt is searched for the endings, so this module imports nothing.
"""

from __future__ import annotations

# Files of these kinds begin with these bytes.
COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
ZIP = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
PDF = b"%PDF-"


class Format:
    def __init__(
        self,
        reader: str,  # a module under `readers`
        suffixes: str = "",  # the endings that make a file a document
        inner_suffixes: str = "",  # endings that count only inside an archive or a message
        *,
        markitdown: str = "",  # the name of markitdown's converter, which gets the second try
        unit: str = "page",
        start: bytes = b"",  # a regular expression for the file's first bytes
        streams: tuple[str, ...] = (),  # a compound file of this format has one of these
        media_types: tuple[str, ...] = (),  # a zipped file of this format names one of these
        main_part: str = "",  # where Office usually keeps the content of a zipped file
    ) -> None:
        self.reader, self.markitdown, self.unit = reader, markitdown, unit
        self.suffixes, self.inner_suffixes = tuple(suffixes.split()), tuple(inner_suffixes.split())
        self.start, self.streams, self.media_types, self.main_part = start, streams, media_types, main_part


FORMATS = {
    "pdf": Format("pdf.document", ".pdf", markitdown="PdfConverter", start=PDF),
    "docx": Format(
        "ooxml.docx",
        ".docx",
        ".docm .dotx",
        markitdown="DocxConverter",
        media_types=("wordprocessingml",),
        main_part="word/document.xml",
    ),
    "doc": Format("legacy.doc", ".doc", ".dot", streams=("WordDocument",)),
    "pptx": Format(
        "ooxml.pptx",
        ".pptx",
        ".pptm .ppsx .sldx",
        markitdown="PptxConverter",
        unit="slide",
        media_types=("presentationml",),
        main_part="ppt/presentation.xml",
    ),
    "ppt": Format("legacy.ppt", ".ppt", ".pps", unit="slide", streams=("PowerPoint Document",)),
    "xlsx": Format(
        "ooxml.xlsx",
        ".xlsx .xlsm",
        ".xlsb .xltx",
        markitdown="XlsxConverter",
        media_types=("spreadsheetml",),
        main_part="xl/workbook.xml",
    ),
    "xls": Format(
        "legacy.xls",
        ".xls",
        markitdown="XlsConverter",
        start=rb"\x09[\0\x02\x04\x08][\x04\x06\x08\x10]\0",  # a workbook's bare records
        streams=("Workbook", "Book"),
    ),
    "xml workbook": Format("legacy.xml_workbook"),
    "odt": Format("opendocument.odt", ".odt", media_types=("opendocument.text",)),
    "odp": Format(
        "opendocument.odp",
        ".odp",
        ".odg",
        unit="slide",
        media_types=("opendocument.presentation", "opendocument.graphics"),
    ),
    "ods": Format("opendocument.ods", ".ods", media_types=("opendocument.spreadsheet",)),
    "rtf": Format("rtf.reader", ".rtf", start=rb"\{\\rtf"),
    "epub": Format("epub", ".epub", markitdown="EpubConverter", media_types=("epub+zip",)),
    "msg": Format("mail.outlook", ".msg", markitdown="OutlookMsgConverter", streams=("__properties_version1.0",)),
    "eml": Format("mail.eml", ".eml", ".mht"),
    "zip": Format("containers.archive", ".zip"),
    "html": Format("html", "", ".html .htm", markitdown="HtmlConverter"),
    # These are prose and tables. Code and configuration are left out, since that is where secrets are kept.
    "text": Format("plain", "", ".txt .text .md .markdown .rst .csv .tsv .ics .vcf"),
    "audio": Format("markitdown", ".wav .mp3 .m4a .mp4"),
}
SUFFIXES = tuple(suffix for each in FORMATS.values() for suffix in each.suffixes)
AUDIO = FORMATS["audio"].suffixes


def unit_of(suffix: str) -> str:
    """What a document with this ending is counted in."""
    return next((each.unit for each in FORMATS.values() if suffix.lower() in each.suffixes), "page")
