"""The hooks' entry. Most prompts end here, before anything as slow as `json` is imported."""

import gc
import os
import sys

from ..documents.formats import SUFFIXES
from ..system.folders import folder


def main() -> int:
    raw = sys.stdin.buffer.read()
    if b'"UserPromptSubmit"' not in raw:
        return reply(raw)
    if may_name_a_document(raw) or has_letters(raw):
        gc.disable()
        reply(raw)
    os._exit(0)  # a prompt is waiting, and collecting garbage and unloading modules would take a fifth of the time


def reply(raw: bytes) -> int:
    from .dispatch import answer

    print(answer(raw), end="", flush=True)
    return 0


def may_name_a_document(raw: bytes) -> bool:
    lowered = raw.lower()
    return any(suffix.encode() in lowered for suffix in SUFFIXES)


def has_letters(raw: bytes) -> bool:
    try:
        return any(os.fsencode(session) in raw for session in os.listdir(os.path.join(folder("cache"), "inbox")))
    except OSError:
        return False
