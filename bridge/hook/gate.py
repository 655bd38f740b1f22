"""The hooks' entry. Most prompts end here, before anything as slow as `json` is imported."""

import gc
import os
import sys

from ..documents.conversations import watch
from ..documents.formats import SUFFIXES
from ..limits import glance
from ..system.folders import folder

_MOST_AT_SIGNS = 50


def main() -> int:
    raw = sys.stdin.buffer.read()
    event = field(raw, b"hook_event_name")
    if event == "PreToolUse":  # Codex sends every shell command
        has_work = b"leadline" in raw or field(raw, b"tool_name") != "Bash"
    elif event == "UserPromptSubmit":
        has_work = may_name_a_document(raw) or may_name_a_folder(raw) or has_news(raw) or b"$leadline:" in raw
        has_work = has_work or glance.may_be_near_in(path_field(raw, b"transcript_path"))
    else:
        return reply(raw)
    if has_work:
        gc.disable()
        reply(raw)
    os._exit(0)  # the host is waiting, and collecting garbage and unloading modules would take a fifth of the time


def field(raw: bytes, name: bytes) -> str:
    """A plain string of the event. A prompt cannot imitate one, since JSON escapes its quotes."""
    between, _, rest = raw.partition(b'"' + name + b'"')[2].partition(b'"')
    return rest.partition(b'"')[0].decode("utf-8", "replace") if between.strip() == b":" else ""


def path_field(raw: bytes, name: bytes) -> str:
    return field(raw, name).replace("\\\\", "\\")


def reply(raw: bytes) -> int:
    from .dispatch import answer

    print(answer(raw), end="", flush=True)
    return 0


def may_name_a_document(raw: bytes) -> bool:
    lowered = raw.lower()
    return any(suffix.encode() in lowered for suffix in SUFFIXES)


def may_name_a_folder(raw: bytes) -> bool:
    """A word after @ that is not plain is left for the full search to judge."""
    *pieces, _ = before = raw.split(b"@", _MOST_AT_SIGNS + 1)
    cwd = path_field(raw, b"cwd")
    for ahead, behind in zip(pieces, before[1:]):
        if ahead.endswith((b" ", b'"', b"(", b"[", b"\\n", b"\\t")):
            word = behind[:1024].partition(b" ")[0].partition(b'"')[0].partition(b"\\n")[0].decode("utf-8", "replace")
            path = os.path.join(cwd, os.path.expanduser(word.rstrip(".,;:!?)]")))
            if word and ("\\u" in cwd or set(word) & set("\\*'`$%") or os.path.isdir(path)):
                return True
    return len(pieces) > _MOST_AT_SIGNS


def has_news(raw: bytes) -> bool:
    session = field(raw, b"session_id")
    return bool(session) and (
        os.path.isdir(os.path.join(folder("cache"), "inbox", session)) or watch.has_changed(session)
    )
