"""The hooks' entry. Most prompts end here, before anything as slow as `json` is imported."""

import os
import sys

from ..documents.suffixes import SUFFIXES
from ..folders import folder


def main() -> int:
    raw = sys.stdin.buffer.read()
    if b'"UserPromptSubmit"' not in raw or may_name_a_document(raw) or has_letters(raw):
        from .dispatch import answer

        sys.stdout.write(answer(raw))
    return 0


def may_name_a_document(raw: bytes) -> bool:
    lowered = raw.lower()
    return any(suffix.encode() in lowered for suffix in SUFFIXES)


def has_letters(raw: bytes) -> bool:
    try:
        return any(os.fsencode(session) in raw for session in os.listdir(os.path.join(folder("cache"), "inbox")))
    except OSError:
        return False
