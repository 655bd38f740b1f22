"""Characters of the Symbol and Wingdings fonts, which are stored as the letters whose places they take."""

from __future__ import annotations

_SYMBOL = dict(zip(b"abcdefghijklmnopqrstuvwxyz", "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"))
_SYMBOL |= zip(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ")
_SYMBOL |= zip(b"\xa2\xa3\xa5\xab\xac\xad\xae\xaf\xb0\xb1\xb3\xb4\xb6\xb7\xb8\xb9\xba\xbb", "′≤∞↔←↑→↓°±≥×∂•÷≠≡≈")
_SYMBOL |= zip(b"\xc6\xc7\xc8\xce\xd2\xd3\xd4\xd6\xd7\xdb\xde\xe2\xe3\xe4\xe5\xf2", "∅∩∪∈®©™√⋅⇔⇒®©™∑∫")
_SYMBOL |= {code: chr(code) for code in b" !#%&()+,-./0123456789:;<=>?[]_{|}"}
_WINGDINGS = dict(zip(b"\xfb\xfc\xfd\xfe\xa8oqx\xdf\xe0\xe1\xe2\xe8JLln\xa7\xd8", "✗✓☒☑☐☐☐☒←→↑↓→☺☹●■▪➢"))
_WINGDINGS_2 = dict(zip(b"OPQRST\xa3", "✗✓☒☑☒☒☐"))
_FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS, "wingdings 2": _WINGDINGS_2}


def is_symbolic(font: str) -> bool:
    return font.lower() in _FONTS


def symbol(font: str, code: int) -> str:
    if code > 0xFF and code >> 8 != 0xF0:
        return chr(code)
    known = _FONTS.get(font.lower())
    return chr(code & 0xFF) if known is None else known.get(code & 0xFF, " " if code & 0xFF == 32 else "▫")
