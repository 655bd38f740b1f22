"""Files that Office encrypts with a password of its own, and then opens without asking for one."""

from __future__ import annotations

import io
from contextlib import suppress
from pathlib import Path

from ...formats import COMPOUND

# Excel uses the first when a workbook's structure is protected, and PowerPoint the second when only editing is.
_PASSWORDS = ("VelvetSweatshop", "/01Hannes Ruescher/01")


def decrypted(source: Path) -> bytes | None:
    """None if the file has a password that somebody chose."""
    with source.open("rb") as file:
        if file.read(len(COMPOUND)) != COMPOUND:
            return None
        import msoffcrypto

        for password in _PASSWORDS:
            with suppress(Exception):  # the library raises many kinds for a cipher or a file that it does not know
                document = msoffcrypto.OfficeFile(file)
                document.load_key(
                    password=password, **({"verify_password": True} if document.format == "ooxml" else {})
                )
                document.decrypt(plain := io.BytesIO())
                return plain.getvalue()
    return None
