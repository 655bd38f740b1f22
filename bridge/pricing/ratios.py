"""Estimated tokens, by model family and kind of text, with no tokenizer loaded. Label every result as an estimate."""

from __future__ import annotations

import math
import re
from typing import NamedTuple


class Family(NamedTuple):
    """Characters per token, for each kind of text."""

    name: str
    source: str
    prose: float
    code: float
    dense_code: float
    data: float
    alphabets: float  # Cyrillic, Greek, Arabic, Hebrew and accented letters
    ideographs: float  # Chinese, Japanese, Korean and emoji


_CTOK = "ctok 1.3.0, an offline reconstruction of Claude's tokenizer whose accuracy is not known"
CLAUDE = Family("Claude 4.7 and later", _CTOK, 3.16, 3.23, 2.49, 2.34, 2.0, 1.0)
EARLY_CLAUDE = Family("Claude up to 4.6", _CTOK, 4.25, 4.01, 3.26, 2.82, 2.5, 0.96)
GPT = Family("GPT", "counts with o200k_base", 4.6, 4.3, 3.7, 3.2, 3.3, 1.4)
OTHER = GPT._replace(name="other models", source="GPT's ratios, since this family was not measured")


def family_of(model: str) -> Family:
    """The family of a model id in any spelling. A Claude with no version, such as "opus", is a current one."""
    name = model.lower()
    if re.search("claude|opus|sonnet|haiku", name):
        version = re.search(r"(?:claude|opus|sonnet|haiku)-v?(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)", name)
        return EARLY_CLAUDE if version and (int(version[1]), int(version[2] or 0)) < (4, 7) else CLAUDE
    return GPT if re.search(r"gpt|codex|(?:^|/)o\d", name) else OTHER


def estimate(text: str, family: Family) -> int:
    """About how many tokens a text is. Its kind is judged from the text itself."""
    return math.ceil(len(text) / characters_per_token(text, family))


def characters_per_token(text: str, family: Family) -> float:
    if not text:
        return family.prose
    encoded = text.encode("utf-8", "replace")
    wide = (len(encoded) - len(text)) / 2
    return len(text) / ((len(text) - wide) / family.prose + wide / family.ideographs)
