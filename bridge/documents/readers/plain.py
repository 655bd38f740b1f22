"""Plain text (an attachment, an archive's member, an export with a document's ending), and how bytes become text."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

import webencodings

from .collector import ENGINE, Collector
from .markdown import markup
from .reading import Reading

_WESTERN = "windows-1252"
_OTHER_SCRIPTS = (
    "cp1251",
    "koi8_r",
    "cp932",
    "euc_jp",
    "gb18030",
    "cp950",
    "cp949",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp874",
    "utf_16_le",
    "utf_16_be",
)
# A Western text has its accents and signs one or two at a time. In another script whole words are outside ASCII.
_FOREIGN_WORD = re.compile(
    rb"[\x80-\xff]{4,}|(?:[\x81-\x9f][\x40-\xfc]){3,}|(?:[\xa1-\xf9][\x40-\xfe]){4,}|(?:\0.){4,}"
)
_FOREIGN_SHARE = 0.4  # of the bytes outside ASCII
# The languages in Latin script that do not use Windows-1252, by the low bits of a Windows locale's number.
_LANGUAGES = dict.fromkeys([0x05, 0x0E, 0x15, 0x18, 0x1B, 0x24], "windows-1250") | {0x1F: "windows-1254"}
_LANGUAGES |= dict.fromkeys([0x25, 0x26, 0x27], "windows-1257")


def read(source: Path) -> Reading:
    collector = Collector()
    text = decode(source.read_bytes(), collector=collector).strip()
    markdown = text if source.suffix in (".md", ".markdown") else markup.paragraph(text)
    return Reading(ENGINE, markdown, notes=collector.reading("").notes)


def decode(content: bytes, label: str | None = None, collector: Collector | None = None) -> str:
    """A byte order mark goes before the label, which means what it does to a browser: ISO-8859-1 has the euro."""
    encoding = _labelled(label or "")
    if encoding is None:
        encoding = webencodings.UTF8
        if not is_unicode(content):
            assumed = _assumed(content)
            encoding = webencodings.Encoding(assumed, codecs.lookup(assumed))
            if collector:
                collector.note(f"Some text does not name its encoding, and was read as {assumed}.")
    text, _ = webencodings.decode(content, encoding)
    if collector and "\ufffd" in text:
        collector.note("Some characters are not valid in the text's encoding, and show as \ufffd.")
    return re.sub(r"\r\n?", "\n", text)


def label_for_locale(locale: int) -> str | None:
    return _LANGUAGES.get(locale & 0x3FF)


def _labelled(label: str) -> webencodings.Encoding | None:
    if label.lower() in ("us-ascii", "ascii"):  # mail programs write this when they know nothing
        return None
    if re.fullmatch(r"(?i)utf-7|iso-2022-kr|hz-gb-2312|(cp|ibm)(437|85[0278]|932|936|949|950)", label):
        return webencodings.Encoding(label, codecs.lookup(label))  # mail still has these, which browsers dropped
    return webencodings.lookup(label)


def is_unicode(content: bytes) -> bool:
    if content.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    return b"\0" not in content[:2] and content.decode("utf-8", "ignore").encode() == content


def _assumed(content: bytes) -> str:
    """Detectors tell scripts apart, but not the code pages of the Latin script: they turn £7.50 into Ł7.50."""
    outside = len(re.findall(rb"[\0\x80-\xff]", content))
    if sum(map(len, _FOREIGN_WORD.findall(content))) < _FOREIGN_SHARE * outside:
        return _WESTERN
    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=["cp1252", *_OTHER_SCRIPTS]).best()
    return best.encoding if best and best.encoding != "cp1252" else _WESTERN
