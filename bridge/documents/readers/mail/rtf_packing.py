"""The compressed RTF in which Outlook keeps a message's body ([MS-OXRTFCP])."""

from __future__ import annotations

_WINDOW = 4096
_PRELUDE = (
    rb"{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor "
    rb"MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0"
    b"\r\n"
    rb"\par \pard\plain\f0\fs20\b\i\u\tab\tx"
)


def unpack(packed: bytes) -> bytes:
    """Each bit of a control byte says whether a byte follows, or a place and a length in the last 4,096 bytes."""
    if packed[8:12] != b"LZFu":
        return packed[16:]
    text = bytearray(_WINDOW) + _PRELUDE
    at = 16
    while at < len(packed):
        control, at = packed[at], at + 1
        for bit in range(8):
            if not control >> bit & 1:
                text += packed[at : at + 1]
                at += 1
                continue
            place, length = divmod(int.from_bytes(packed[at : at + 2], "big"), 16)
            back, at = (len(text) - place) % _WINDOW, at + 2
            if not back:
                return bytes(text[_WINDOW + len(_PRELUDE) :])
            for _ in range(length + 2):
                text.append(text[-back])
    return bytes(text[_WINDOW + len(_PRELUDE) :])
