"""E-mail in MIME form (.eml), and web pages saved as one file, which share it."""

from __future__ import annotations

import codecs
import email
import mimetypes
import re
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header
from email.message import Message
from pathlib import Path

from .. import html, plain
from ..collector import Collector, Figure, share_by_bytes
from ..markdown import markup
from ..reading import LockedError, Member, Reading
from . import messages

_FIELDS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date")
_SIGNATURES = ("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature")


def read(source: Path) -> Reading:
    content = source.read_bytes().removeprefix(codecs.BOM_UTF8)
    if b"\0" in content[:4]:  # saved as UTF-16, which the parser does not take
        content = plain.decode(content, "utf-16be" if content[0] == 0 else "utf-16le").encode()
    message = email.message_from_bytes(content.lstrip())
    collector = Collector()
    body = body_of(message, collector)
    messages.weigh(body, collector)
    headers = _headers(message)
    fields = [(name, ", ".join(map(_decoded, headers.get_all(name, [])))) for name in _FIELDS]
    return collector.reading(markup.join([messages.head(_decoded(headers.get("Subject", "")), fields), body]))


def body_of(message: Message, collector: Collector) -> str:
    """The text of a message. Its attachments become members of `collector`."""
    body = _Body(message, collector)
    text = body.text(message)
    collector.members += [_member(part) for part in body.attached if part not in body.shown]
    return text


class _Body:
    def __init__(self, message: Message, collector: Collector) -> None:
        self.attached: list[Message] = []
        self.shown: set[Message] = set()
        self._collector = collector
        self._pictures = {
            str(part[field]).strip("<> ").rpartition("/")[2]: part
            for part in message.walk()
            for field in ("Content-ID", "Content-Location")
            if part.get_content_maintype() == "image" and field in part
        }

    def text(self, part: Message) -> str:
        kind = part.get_content_type()
        if kind == "multipart/encrypted" or (
            kind.endswith("pkcs7-mime") and part.get_param("smime-type") != "signed-data"
        ):
            raise LockedError(messages.ENCRYPTED)
        if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in part.defects):
            self._collector.lose("The message is cut short: its end, and any later attachments, are missing.")
        if kind.startswith("multipart/") and part.is_multipart():
            texts = [self.text(each) for each in _children(part)]
            return messages.best_of(texts) if kind == "multipart/alternative" else markup.join(texts)
        worded = kind in ("text/plain", "text/html", "text/enriched") or kind.startswith("multipart/")
        if not worded or part.get_content_disposition() == "attachment" or part.get_filename():
            if kind not in _SIGNATURES:
                self.attached.append(part)
            return ""
        if kind == "text/html":
            page = html.decode(_content(part), self._collector, part.get_content_charset())
            return html.markdown(page, self._collector, self._picture)
        return markup.paragraph(plain.decode(_content(part), part.get_content_charset(), self._collector).strip())

    def _picture(self, address: str) -> Figure | None:
        part = self._pictures.get(address.removeprefix("cid:").rpartition("/")[2])
        if part is None:
            return None
        self.shown.add(part)
        content = _content(part)
        return Figure(part, lambda: content, share_by_bytes(len(content)))


def _children(part: Message) -> list[Message]:
    return [each for each in part.get_payload() if isinstance(each, Message)]


def _content(part: Message) -> bytes:
    if part.is_multipart():
        return b"\n".join(each.as_bytes() for each in _children(part))
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _member(part: Message) -> Member:
    kind, content = part.get_content_type(), _content(part)
    name = _decoded(_headers(part).get_filename("")) or "attachment"
    if kind == "message/rfc822":
        name = name.removesuffix(".eml") + ".eml"
    elif "." not in name:
        name += ".txt" if kind.startswith("message/") else mimetypes.guess_extension(kind) or ""
    if kind.startswith("text/") and kind != "text/html" and (charset := part.get_content_charset()):
        content = plain.decode(content, charset).encode()
    return Member(name, len(content), lambda: content)


def _headers(part: Message) -> Message:
    """Many programs put bytes outside ASCII straight into a header: in UTF-8, or in the encoding of the body."""
    headers, label = Message(), next(filter(None, part.get_charsets()), None)
    for name, value in part.raw_items():
        raw = str(value).encode("utf-8", "surrogateescape")
        headers[name] = plain.decode(raw, None if plain.is_unicode(raw) or label == "utf-8" else label)
    return headers


def _decoded(value: str) -> str:
    try:
        pieces = decode_header(value)
    except HeaderParseError:
        return str(value)
    # Beside an encoded word, the parser hands the plain text back as bytes, with escapes for what is not Latin-1.
    return "".join(
        piece if isinstance(piece, str) else plain.decode(piece, label) if label else _unescaped(piece)
        for piece, label in pieces
    )


def _unescaped(piece: bytes) -> str:
    return re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), piece.decode("latin-1"))
