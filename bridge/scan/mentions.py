"""Where a file's bytes may name a model. This spares parsing most files, and visiting most nodes of the rest."""

from __future__ import annotations

import re

from .model_ids import MAIN_FAMILIES, OTHER_FAMILIES

# Each pattern is tried on lower-case text, and most start with a literal, which `re` finds far faster than a choice.
_CLUES = (b"model", b"gpt", b"claude", b"gemini", b"llm", b"openai", b"agent")
_MAIN = [re.compile(family.encode() + rb"(?:-\w|_?\d|_?(?:opus|sonnet|haiku))") for family in MAIN_FAMILIES]
_OTHER = re.compile(rb"[\"'`/:.=] ?(?:" + OTHER_FAMILIES.encode() + rb")")
_MODEL_KEY = re.compile(rb"model(?:_?id|_?name)?[\"'\]\\]*\s*[:=(,})]")
_MERGE = re.compile(rb"<<: \*")
_REASONING_CONSTANT = re.compile(rb"model\.?o[1-9]")
_ANY_LITERAL = re.compile(rb"model[\"']?\s*(?::|=>?)\s*[\"']")
_CONSTANT = re.compile(rb"model\w*[\"']?\s*[:=]\s*(?:\w+\.)*[A-Z0-9_]*MODEL|model\s*[:=]\s*(?:settings|config)\.")


def may_call_a_model(content: bytes, *, run_time_models: bool) -> bool:
    lower = content.lower()
    if not any(clue in lower for clue in _CLUES):
        return False
    if any(pattern.search(lower) for pattern in (*_MAIN, _REASONING_CONSTANT, _OTHER)) or _CONSTANT.search(content):
        return True
    if run_time_models:
        return _MODEL_KEY.search(lower) is not None
    return b"messages" in lower and _ANY_LITERAL.search(lower) is not None


def ids(lower: bytes) -> list[int]:
    return [found.end() - 1 for pattern in (*_MAIN, _REASONING_CONSTANT, _OTHER) for found in pattern.finditer(lower)]


def keys(lower: bytes) -> list[int]:
    return [found.start() for found in _MODEL_KEY.finditer(lower)] + [found.start() for found in _MERGE.finditer(lower)]
