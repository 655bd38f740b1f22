"""Secrets that their own shape gives away, wherever they stand: issued keys, private keys and password hashes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .names import CHARACTERS
from .text import Span

# Patterns in this package stay uncompiled until `re` is asked for them, since most texts need few.
_ISSUED = r"""(?x)
    gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{30,} | gl(?:pat|dt|rt|ptt)-[\w.-]{19,}[\w-]
  | xox[abeprs]-[\w-]{15,} | xapp-\d-[\w-]{15,} | AIza[\w-]{35,} | ya29\.[\w.-]{20,}[\w-] | GOCSPX-[\w-]{20,}
  | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9]{20,} | pypi-AgE[\w-]{30,} | AGE-SECRET-KEY-1\w{50,}
  | sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,} | do[opr]_v1_[0-9a-f]{40,} | shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}
  | dckr_pat_[\w-]{20,} | sb_secret_[\w-]{20,} | lin_api_[A-Za-z0-9]{30,} | ATATT3[\w=-]{40,}
  | glsa_\w{30,} | sntry[su]_[\w+/=]{30,} | dp\.(?:st|pt|sa)\.[\w.]{30,} | tskey-\w+-[\w-]{20,} | PMAK-[\w-]{40,}
  | (?:(?<![A-Za-z0-9]) | (?<=\\[nt])) (?:
        (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9]) | sk-(?=[\w-]{0,60}?[A-Za-z0-9]{16})[\w-]{20,}
      | (?:npm|hf|gsk|r8|ntn|sbp)_[A-Za-z0-9]{30,} | (?:xai|pplx)-[A-Za-z0-9]{40,} | dapi[0-9a-f]{32}
      | hv[sb]\.[\w-]{24,} | SG\.[\w-]{16,32}\.[\w-]{16,})
  | (?:(?<![\w-]) | (?<=\\[nt])) eyJ[\w-]{10,}\.eyJ[\w-]{5,}\.[\w-]*
"""
_SHORTEST_ISSUED = 20
_WORD_OR_SPACE = bytes(ord("a" if chr(code) in CHARACTERS else " ") for code in range(256))
_HASH = r"\$\$?(?:2[abxy]|apr1|argon2i?d?|[156y])\$[\w$./+=,]{20,}"

# Characters that may stand before a private key's first full line, between two of them, and after the last.
_KEY_HEADERS, _KEY_GAP, _KEY_LAST_LINE = 200, 40, 120


def find(text: str) -> Iterator[Span]:
    yield from _private_keys(text)
    # Looking only inside long words is ten times as fast.
    for word in re.finditer(b"a" * _SHORTEST_ISSUED + b"+", text.encode().translate(_WORD_OR_SPACE)):
        yield from (key.span() for key in re.compile(_ISSUED).finditer(text, *word.span()))
    if "$" in text:
        yield from (found.span() for found in re.finditer(_HASH, text))


def _private_keys(text: str) -> Iterator[Span]:
    """Key bodies, also with line numbers or escaped line ends, and where `head` or `tail` showed only one end."""
    if "PRIVATE KEY" not in text:
        return
    markers = list(re.finditer(r"-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----", text))
    for before, after in zip([None, *markers], [*markers, None]):
        start, end = before.end() if before else 0, after.start() if after else len(text)
        opens, closes = before and before[1] == "BEGIN", after and after[1] == "END"
        lines = [line.span() for line in re.compile(r"(?<!\\)[A-Za-z0-9+/=]{40,}").finditer(text, start, end)]
        for body in _runs(lines):
            follows, precedes = opens and body[0] - start < _KEY_HEADERS, closes and end - body[1] < _KEY_LAST_LINE
            if follows or precedes:
                yield body[0], body[1] + len(text[body[1] : end].rstrip()) if precedes else body[1]


def _runs(lines: list[Span]) -> list[Span]:
    """Lines that follow one another, joined. Between them there is room for a line number or a file's name."""
    runs: list[Span] = []
    for start, end in lines:
        runs.append((runs.pop()[0] if runs and start - runs[-1][1] < _KEY_GAP else start, end))
    return runs
