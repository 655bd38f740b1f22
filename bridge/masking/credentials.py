"""Masks credentials in well-known shapes, in time linear in the text. Anything else passes through."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

MASK = "[masked]"
Span = tuple[int, int]

# Patterns stay uncompiled until `re` is asked for them: most texts need few, and compiling them all takes 4 ms.
_ISSUED = rb"""(?x)
    gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{30,} | gl(?:pat|dt|rt|ptt)-[\w.-]{19,}[\w-]
  | xox[abeprs]-[\w-]{15,} | xapp-\d-[\w-]{15,} | AIza[\w-]{35,} | ya29\.[\w.-]{20,}[\w-] | GOCSPX-[\w-]{20,}
  | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9]{20,} | pypi-AgE[\w-]{30,} | AGE-SECRET-KEY-1\w{50,}
  | sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,} | do[opr]_v1_[0-9a-f]{40,} | shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}
  | dckr_pat_[\w-]{20,} | sb_secret_[\w-]{20,} | lin_api_[A-Za-z0-9]{30,} | ATATT3[\w=-]{40,}
  | (?:(?<![A-Za-z0-9]) | (?<=\\[nt])) (?:
        (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9]) | sk-(?=[\w-]{0,60}?[A-Za-z0-9]{16})[\w-]{20,}
      | (?:npm|hf|gsk|r8|ntn|sbp)_[A-Za-z0-9]{30,} | (?:xai|pplx)-[A-Za-z0-9]{40,} | dapi[0-9a-f]{32}
      | hv[sb]\.[\w-]{24,} | SG\.[\w-]{16,32}\.[\w-]{16,})
  | (?:(?<![\w-]) | (?<=\\[nt])) eyJ[\w-]{10,}\.eyJ[\w-]{5,}\.[\w-]*
"""
_NAME_CHARACTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_WORD_OR_SPACE = bytes(ord("a" if code in _NAME_CHARACTERS else " ") for code in range(256))

# Each is tried on the lower-cased text, where that holds its hint. Group 1 is the secret.
_BY_CONTEXT = (
    (b"://", rb"""://[^\s/:@"'<>]{0,200}:([^\s/"'<>]{1,300})@[\w\[]"""),
    (b"hooks.slack.com/", rb"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,})"),
    (b"/api/webhooks/", rb"/api/webhooks/\d{1,30}/([\w-]{30,})"),
    (b"authorization", rb"""authorization\\?["']?[:=] ?\\?["']?(?:basic|bearer|token|bot) ([\w.~+/=-]{8,})"""),
    (b"bearer ", rb"bearer ((?=[\w.~+/=-]{0,60}?\d)[\w.~+/=-]{20,})"),
    (b"curl ", rb""" (?:-u ?|--user[ =])["']?[\w.@+-]{0,100}:([^\s"']{3,200})"""),
    (b"mysql", rb"""mysql(?:dump|admin)? [^\n|;&]{0,200}?(?<= )-p["']?((?!\d+\s)[^\s"']{3,200})"""),
    (b"sig=", rb"sig=(?<=[?&]sig=)([\w%+/=]{20,})"),
    (b"signature=", rb"signature=([\w%+/=-]{20,})"),
)

# A setting whose name ends in one of these words: NAME=value, "name": "value", --name value.
_WORDS = (b"key(?:_base)?", b"token", b"secret", b"pass(?:word|wd|phrase)?", b"pwd", b"credentials?", b"auth")
_AFTER_WORD = rb"""(?:_[a-z0-9]{1,12})?(\\?["']?\]?[ \t]{0,20}(?::=|=>|=|:)[ \t]{0,20}| )(?=[^\s=:])(?!\$[{(])"""
_VALUE = rb"""\\?"((?:[^"\\\n]|\\[^"\n]){1,4000})\\?"|'([^'\n]{1,4000})'|([^\s"'`\\]{1,4000})"""
_EXPRESSION = r"[A-Za-z_][A-Za-z_.]*\d?[(\[]|[a-z_]+(?:\.[a-z_][A-Za-z_]*\d?)+$"
_SECRET_NAME = (
    r"(?i)(?:pass(?:word|wd|phrase)|[_.-]p(?:ass|wd)|secret|token|credentials?|(?<![a-z])auth"
    r"|(?:api|access|secret|private|account|app|auth|client|encryption|license|master|service|signing)[_.-]?key)"
    r"(?:_base|_\d+|_(?:dev|test|staging|prod|production|live|old|new|value))?$"
)
_STAND_IN = (
    r"(?i)\[masked|[$%][{(]?[a-z_]\w*(?:$|[})%:/\[ ])|\$\{\{|\{|<.*>$|[a-z_-]{0,12}(?:[*x]{3,}|\.\.\.)$|[~.]{0,2}/[a-z_./-]+$|https?://"
    r"|(?:true|false|null|none|nil|yes|no|on|off|undefined|redacted|required|include|omit|same-origin|string)$"
)

# Characters that may stand before a private key's first full line, between two of them, and after the last.
_KEY_HEADERS, _KEY_GAP, _KEY_LAST_LINE = 200, 40, 120


class Masked(NamedTuple):
    text: str
    secrets: frozenset[str]  # what was removed, so that one credential seen in many texts counts once


def mask(text: str) -> Masked:
    """Replace each credential with MASK. Mask before shortening a text: half of a key is no longer recognised."""
    plain = text.encode("ascii", "replace")  # a byte for each character, so positions carry over
    lower = plain.lower()
    spans = sorted([*_private_keys(plain), *_issued(plain), *_by_context(lower), *_settings(plain, lower)])
    kept, secrets, position = [], set(), 0
    for start, end in spans:
        if start >= position:
            kept += [text[position:start], MASK]
            secrets.add(text[start:end])
        position = max(position, end)
    return Masked("".join([*kept, text[position:]]), frozenset(secrets))


def _private_keys(plain: bytes) -> Iterator[Span]:
    """Key bodies, also with line numbers or escaped line ends, and where `head` or `tail` showed only one end."""
    if b"PRIVATE KEY" not in plain:
        return
    markers = list(re.finditer(rb"-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----", plain))
    for before, after in zip([None, *markers], [*markers, None]):
        start, end = before.end() if before else 0, after.start() if after else len(plain)
        opens, closes = before and before[1] == b"BEGIN", after and after[1] == b"END"
        lines = [line.span() for line in re.compile(rb"(?<!\\)[A-Za-z0-9+/=]{40,}").finditer(plain, start, end)]
        for body in _runs(lines):
            follows, precedes = opens and body[0] - start < _KEY_HEADERS, closes and end - body[1] < _KEY_LAST_LINE
            if follows or precedes:
                yield body[0], body[1] + len(plain[body[1] : end].rstrip()) if precedes else body[1]


def _runs(lines: list[Span]) -> list[Span]:
    """Lines that follow one another, joined. Between them there is room for a line number or a file's name."""
    runs: list[Span] = []
    for start, end in lines:
        runs.append((runs.pop()[0] if runs and start - runs[-1][1] < _KEY_GAP else start, end))
    return runs


def _issued(plain: bytes) -> Iterator[Span]:
    """Keys that their issuer's prefix gives away. Looking only inside long words is ten times as fast."""
    for word in re.finditer(b"a" * 20 + b"+", plain.translate(_WORD_OR_SPACE)):
        for key in re.compile(_ISSUED).finditer(plain, *word.span()):
            yield key.span()


def _by_context(lower: bytes) -> Iterator[Span]:
    for hint, pattern in _BY_CONTEXT:
        for found in re.finditer(pattern, lower) if hint in lower else ():
            if not re.match(_STAND_IN, found[1].decode()):
                yield found.span(1)


def _settings(plain: bytes, lower: bytes) -> Iterator[Span]:
    for word in _WORDS:
        masked_to = 0
        for found in re.finditer(word + _AFTER_WORD, lower) if word[:3] in lower else ():
            if found.start() >= masked_to and (span := _secret_value(plain, found)):
                masked_to = span[1]
                yield span


def _secret_value(plain: bytes, setting: re.Match[bytes]) -> Span | None:
    before = plain[max(0, setting.start() - 60) : setting.start(1)]
    name, sign = before[len(before.rstrip(_NAME_CHARACTERS)) :].decode(), setting[1]
    variable = name.isupper() and sign == b"="
    if sign == b" " and not name.startswith("--"):
        return None
    named = re.search(_SECRET_NAME, name)
    found = re.compile(_VALUE).match(plain, setting.end()) if named or (variable and name.endswith("KEY")) else None
    if not found or not found.lastindex:
        return None
    start, value, quoted = found.start(found.lastindex), found[found.lastindex].decode(), found.lastindex < 3
    if not quoted and not variable:
        value = re.split("[&;,]", value, maxsplit=1)[0].rstrip(")]}.")
    if not value or re.match(_STAND_IN, value[:200]) or (not quoted and re.match(_EXPRESSION, value)):
        return None
    is_secret = _is_secret(name, value, variable=variable and bool(named), quoted=quoted)
    return (start, start + len(value)) if is_secret else None


def _is_secret(name: str, value: str, *, variable: bool, quoted: bool) -> bool:
    """Source code assigns to such names too, and must stay readable, so the less sure the place, the more is asked."""
    password = bool(re.search("(?i)pass|pwd", name[-20:]))
    if variable:
        return password or len(value) >= 6
    if " " in value or (not quoted and re.match(r"[\w.]*[(\[]", value)):
        return False
    if password and (quoted or name.isupper() or name.startswith("--")):
        return len(value) >= 4 and value.lower() not in name.lower()
    looks_random = re.search(r"\d", value) or len(re.findall("[a-z][A-Z]", value)) * 5 >= len(value)
    return len(value) >= (6 if password else 12) and bool(looks_random)
