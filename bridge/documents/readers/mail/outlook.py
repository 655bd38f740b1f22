"""Outlook messages (.msg): a storage of numbered properties, with another for each recipient and attachment."""

from __future__ import annotations

import struct
from datetime import datetime, timedelta
from pathlib import Path

import olefile

from .. import html, plain
from ..collector import Collector, Figure, share_by_bytes
from ..containers.compound import open_compound
from ..markdown import markup
from ..reading import LockedError, Member, Reading, Unfiled
from . import messages

_CLASS, _SUBJECT, _SENT, _STARTS, _ENDS, _RECEIVED = 0x001A, 0x0037, 0x0039, 0x0060, 0x0061, 0x0E06
_SENDER, _SENDER_ADDRESS, _SENDER_SMTP, _RECIPIENT_KIND = 0x0C1A, 0x0C1F, 0x5D01, 0x0C15
_PLAIN, _RTF, _HTML, _NAME, _ADDRESS, _SMTP = 0x1000, 0x1009, 0x1013, 0x3001, 0x3003, 0x39FE
_DATA, _SHORT_NAME, _FILE_NAME, _MEDIA_TYPE, _CONTENT_ID = 0x3701, 0x3704, 0x3707, 0x370E, 0x3712
_BODY_CODE_PAGE, _CODE_PAGE = 0x3FDE, 0x3FFD
_RECIPIENTS = {"To": (1, 0x0E04), "Cc": (2, 0x0E03), "Bcc": (3, 0x0E02)}  # the kind, and the property of bare names
_LOCALE = 0x3FF1
# A message's own strings are in a code page of Windows. The body's code page only tells which script that is for.
_LABELS = {932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 874: "windows-874", 20866: "windows-1251"}
_LABELS |= {page: f"windows-{page}" for page in range(1250, 1259)} | dict.fromkeys(range(50220, 50223), "shift_jis")
_LABELS |= {21866: "windows-1251", 28592: "windows-1250", 28595: "windows-1251", 28597: "windows-1253"}
_LABELS |= {28599: "windows-1254", 51932: "shift_jis", 51949: "euc-kr", 54936: "gb18030"}


def read(source: Path) -> Reading:
    collector = Collector()
    with open_compound(source) as compound:
        return collector.reading(_message(_Storage(compound, [], compound.root, 32), collector))


class _Storage:
    def __init__(
        self, compound: olefile.OleFileIO, path: list[str], entry: olefile.OleDirectoryEntry, head: int
    ) -> None:
        """`head` is how many bytes come before the numbers in its table of properties."""
        self._compound, self._path = compound, path
        self._entries = {kid.name.lower(): kid for kid in entry.kids}
        table = self._stream("__properties_version1.0")[head:]
        rows = struct.iter_unpack("<HHIq", table[: len(table) // 16 * 16])
        self.numbers = {tag: value & 0xFFFFFFFF if kind == 3 else value for kind, tag, _, value in rows}
        pages = self.numbers.get(_CODE_PAGE), self.numbers.get(_BODY_CODE_PAGE)
        by_language = plain.label_for_locale(self.numbers.get(_LOCALE, 0))
        self.encoding = next((_LABELS[page] for page in pages if page in _LABELS), by_language)

    def binary(self, tag: int) -> bytes:
        return self._stream(f"__substg1.0_{tag:04x}0102")

    def text(self, tag: int, collector: Collector | None = None) -> str:
        wide, narrow = (self._stream(f"__substg1.0_{tag:04x}{kind}") for kind in ("001f", "001e"))
        return plain.decode(wide or narrow, "utf-16le" if wide else self.encoding, collector).strip("\0").strip()

    def time(self, tag: int) -> str:
        ticks = self.numbers.get(tag, 0)
        return (
            f"{datetime(1601, 1, 1) + timedelta(seconds=ticks // 10**7):%Y-%m-%d %H:%M} UTC" if 0 < ticks < 9e17 else ""
        )

    def inside(self, prefix: str, head: int = 8) -> list[_Storage]:
        entries = [entry for name, entry in sorted(self._entries.items()) if name.startswith(prefix)]
        storages = [_Storage(self._compound, [*self._path, entry.name], entry, head) for entry in entries]
        for storage in storages:
            storage.encoding = storage.encoding or self.encoding
        return storages

    def streams(self) -> dict[str, bytes]:
        return {entry.name: self._stream(name) for name, entry in self._entries.items() if not entry.kids}

    def _stream(self, name: str) -> bytes:
        entry = self._entries.get(name)
        return self._compound.openstream([*self._path, name]).read() if entry and entry.size else b""


def _message(message: _Storage, collector: Collector) -> str:
    kind = message.text(_CLASS).lower()
    attachments = message.inside("__attach")
    labels = [each.text(tag) for each in attachments for tag in (_FILE_NAME, _MEDIA_TYPE)]
    if kind.endswith(".smime") or any(label.endswith((".rpmsg", "pgp-encrypted")) for label in labels):
        raise LockedError(messages.ENCRYPTED)
    if kind and not kind.startswith(("ipm.note", "ipm.post", "ipm.stickynote", "report.")):
        collector.lose(
            "This is a contact, task or calendar item: its own fields, such as places, are not in the Markdown."
        )
    pictures = {each.text(_CONTENT_ID): each for each in attachments if each.binary(_DATA)}

    def find(address: str) -> Figure | None:
        if not address.startswith("cid:") or address[4:] not in pictures:
            return None
        picture = pictures[address[4:]]
        if picture in attachments:
            attachments.remove(picture)
        content = picture.binary(_DATA)
        return Figure(hash(content), lambda: content, share_by_bytes(len(content)))

    body = messages.best_of([markup.paragraph(message.text(_PLAIN, collector)), _formatted(message, collector, find)])
    messages.weigh(body, collector)
    attached = [_attachment(each, collector) for each in attachments]
    return markup.join([messages.head(message.text(_SUBJECT), _fields(message)), body, *attached])


def _fields(message: _Storage) -> list[tuple[str, str]]:
    recipients = message.inside("__recip")
    fields = [("From", _person(message, _SENDER, _SENDER_SMTP, _SENDER_ADDRESS))]
    for name, (kind, bare) in _RECIPIENTS.items():
        people = [
            _person(each, _NAME, _SMTP, _ADDRESS) for each in recipients if each.numbers.get(_RECIPIENT_KIND) == kind
        ]
        fields.append((name, ", ".join(people) or message.text(bare)))
    sent = message.time(_SENT) or message.time(_RECEIVED)
    return [*fields, ("Date", sent), ("Starts", message.time(_STARTS)), ("Ends", message.time(_ENDS))]


def _person(storage: _Storage, name_tag: int, *address_tags: int) -> str:
    name = storage.text(name_tag)
    address = next((text for text in map(storage.text, address_tags) if "@" in text), "")
    return f"{name} <{address}>" if address and address not in name else name


def _formatted(message: _Storage, collector: Collector, find: html.Find) -> str:
    if page := message.text(_HTML) or html.decode(message.binary(_HTML), collector):
        return html.markdown(page, collector, find)
    if packed := message.binary(_RTF):
        from compressed_rtf import decompress

        from ..rtf import reader

        try:
            content = decompress(packed)
        except Exception:  # the library raises no narrower kind
            collector.lose("The formatted version of the message is damaged.")
        else:
            return reader.markdown(content, collector)
    return ""


def _attachment(attachment: _Storage, collector: Collector) -> str:
    """A file becomes a member. A signed body, or the marker of an embedded object, is given as Markdown."""
    name = attachment.text(_FILE_NAME) or attachment.text(_SHORT_NAME) or attachment.text(_NAME) or "attachment"
    content = attachment.binary(_DATA)
    if attachment.text(_MEDIA_TYPE) == "multipart/signed":
        import email

        from .eml import body_of

        return body_of(email.message_from_bytes(content), collector)
    for inner in attachment.inside(f"__substg1.0_{_DATA:04x}000d", 24):
        if inner.numbers:
            collector.members.append(_attached_message(name, inner))
            return ""
        from ..containers.embedded import embed_streams

        return embed_streams(collector, name, inner.streams())
    collector.members.append(Member(name, len(content), lambda: content))
    return ""


def _attached_message(name: str, message: _Storage) -> Member:
    collector = Collector()
    reading = collector.reading(_message(message, collector))  # now, while the file is open
    size = sum(map(len, message.streams().values())) + sum(each.size for each in reading.members)
    return Member(name.removesuffix(".msg") + ".msg", size, bytes, Unfiled("msg", lambda: reading))
