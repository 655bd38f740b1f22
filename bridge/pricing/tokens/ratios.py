"""Estimated tokens, by model family and kind of text, with no tokenizer loaded. Label every result as an estimate."""

from __future__ import annotations

import math
import re
import string
from typing import NamedTuple

# Hundredths of a token that one character adds, fitted on 2027-01-04 to prose, code, data and command output in
# over 20 languages. A character beyond ASCII is known by its first byte in UTF-8. GPT's are fitted to o200k_base,
# and Claude's to ctok 1.3.0, an offline reconstruction of its tokenizer whose accuracy is not known.
_WEIGHTS = (
    # GPT, Claude up to 4.6, Claude 4.7 and later
    ((20, 19, 29), string.ascii_lowercase.encode()),
    ((33, 53, 101), string.ascii_uppercase.encode()),
    ((25, 22, 18), string.digits.encode()),
    ((9, 17, 16), b" "),
    ((90, 122, 93), b"\n\t"),
    ((22, 32, 40), b"-=_*#"),  # these come in runs
    ((52, 75, 97), b"!\"$%&'()+,./:;<>?@[\\]^`{|}~\x7f" + bytes(range(9)) + bytes(range(14, 32))),
    ((102, 188, 247), bytes(range(0xC2, 0xCD)) + b"\xe1"),  # accented Latin, which also marks a costlier language
    ((36, 45, 48), bytes(range(0xCD, 0xE0))),  # Greek, Cyrillic, Hebrew and Arabic
    ((44, 94, 95), b"\xe0"),  # the scripts of India, and Thai
    ((104, 83, 110), b"\xe2\xee\xef"),  # symbols
    ((69, 78, 76), b"\xe3"),  # kana
    ((81, 115, 123), bytes(range(0xE4, 0xEA))),  # Chinese characters
    ((75, 136, 137), bytes(range(0xEA, 0xEE))),  # Hangul
    ((173, 255, 255), bytes(range(0xF0, 0xF5))),  # emoji
)
_SHAPES = b"." * 48 + b"0" * 10 + b"." * 7 + b"A" * 26 + b"." * 165  # digits, capitals and the rest
_SLICE = 128


class Family(NamedTuple):
    name: str
    dense_code: float  # characters per token, for a first guess from a length alone
    weights: bytes  # by byte
    number: int  # what a run of digits adds
    scrambled: int  # what a capital after a digit adds: the mark of base64 and keys, which no vocabulary holds


def _by_byte(column: int) -> bytes:
    weights = {byte: by_family[column] for by_family, members in _WEIGHTS for byte in members}
    return bytes(weights.get(byte, 0) for byte in range(256))


GPT = Family("GPT", 3.7, _by_byte(0), 128, 452)
EARLY_CLAUDE = Family("Claude up to 4.6", 3.26, _by_byte(1), 129, 605)
CLAUDE = Family("Claude 4.7 and later", 2.49, _by_byte(2), 139, 376)
OTHER = GPT._replace(name="other models")  # not measured


def family_of(model: str) -> Family:
    """The family of a model id in any spelling. A Claude with no version, such as "opus", is a current one."""
    name = model.lower()
    if re.search("claude|opus|sonnet|haiku", name):
        version = re.search(r"(?:claude|opus|sonnet|haiku)-v?(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)", name)
        return EARLY_CLAUDE if version and (int(version[1]), int(version[2] or 0)) < (4, 7) else CLAUDE
    return GPT if re.search(r"gpt|codex|(?:^|[/:])o\d", name) else OTHER


def estimate(text: str, family: Family) -> int:
    """About how many tokens a text is, from its mix of letters, digits, marks and scripts."""
    return math.ceil(len(text) / characters_per_token(text, family))


def characters_per_token(text: str, family: Family) -> float:
    sample = _sample(text)
    data = sample.encode("utf-8", "replace")
    shapes = data.translate(_SHAPES)
    hundredths = sum(data.translate(family.weights))
    hundredths += family.number * shapes.count(b".0") + family.scrambled * shapes.count(b"0A")
    return 100 * len(sample) / hundredths if hundredths else family.dense_code


def _sample(text: str) -> str:
    """A short text whole, and slices from all over a long one."""
    slices = min(8 + len(text) // 2048, 2048)
    if len(text) <= slices * _SLICE:
        return text
    return "".join([text[start : start + _SLICE] for start in range(0, len(text), len(text) // slices)])
