"""Files that Office encrypts with a password of its own, and then opens without asking for one."""

from __future__ import annotations

import io
import struct
from contextlib import suppress
from pathlib import Path

from ...formats import COMPOUND
from .compound import open_compound, stream

# Excel uses the first when a workbook's structure is protected, and PowerPoint the second when only editing is.
_PASSWORDS = ("VelvetSweatshop", "/01Hannes Ruescher/01")
_BEGIN, _PASSWORD, _SHEET = 0x0809, 0x002F, 0x0085


def decrypted(source: Path) -> bytes | None:
    """None if the file has a password that somebody chose."""
    with source.open("rb") as file:
        if file.read(len(COMPOUND)) != COMPOUND:
            return None
        import msoffcrypto

        with open_compound(source) as compound:
            if book := stream(compound, "Book") if not compound.exists("Workbook") else b"":
                return _unscrambled(book)

        for password in _PASSWORDS:
            with suppress(Exception):  # the library raises many kinds for a cipher or a file that it does not know
                document = msoffcrypto.OfficeFile(file)
                document.load_key(
                    password=password, **({"verify_password": True} if document.format == "ooxml" else {})
                )
                document.decrypt(plain := io.BytesIO())
                return plain.getvalue()
    return None


def _unscrambled(book: bytes) -> bytes | None:
    """The bare records of an Excel 5 or 95 workbook, which the library has the cipher for but does not open."""
    from msoffcrypto.method.xor_obfuscation import DocumentXOR

    plain, at = bytearray(book), 0
    key = DocumentXOR.create_xor_array_method1(_PASSWORDS[0])
    while at + 4 <= len(book):
        kind, size = struct.unpack_from("<HH", book, at)
        start, at = at + 4, min(at + 4 + size, len(book))
        if kind == _PASSWORD:
            if not DocumentXOR.verifypw(_PASSWORDS[0], int.from_bytes(book[at - 2 : at], "little")):
                return None
            plain[start - 4 : start - 2] = bytes(2)
        elif kind != _BEGIN:
            for place in range(start + 4 * (kind == _SHEET), at):  # a sheet's offset is not scrambled
                plain[place] = DocumentXOR.ror(book[place] ^ key[(place + size) % 16], 5, 8)
    return bytes(plain)
