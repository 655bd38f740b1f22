"""The tags in which Claude Code wraps what it adds to a conversation in the user's name."""

from __future__ import annotations

from ..snapshot.steps import STOPPED, USER_RAN, Step

_CLOSING_ADVICE = ("Please continue the conversation from where", "Continue the conversation from where")


def without_reminders(text: str) -> str:
    for tag in "system-reminder", "ide_opened_file":
        first, *rest = text.split(f"<{tag}>")
        text = first + "".join(
            part.partition(f"</{tag}>")[2] if f"</{tag}>" in part else f"<{tag}>{part}" for part in rest
        )
    return text.strip()


def unwrapped(text: str) -> str:
    return text.replace("<system-reminder>\n", "").replace("\n</system-reminder>", "").strip()


def without_trailing_reminders(output: str) -> str:
    """Those within an output are a part of it."""
    end = len(output := output.rstrip())
    while output.endswith("</system-reminder>", 0, end) and (start := output.rfind("<system-reminder>", 0, end)) >= 0:
        end = start
        while end and output[end - 1].isspace():
            end -= 1
    return output[:end]


def slash_command(text: str) -> str:
    if not text.startswith(("<command-name>", "<command-message>")):
        return ""
    return f"/{_inside('command-name', text).lstrip('/')} {_inside('command-args', text)}".strip()


def notice(text: str) -> Step | None:
    """A message that the user did not write to Claude. The output of the user's own command has no head."""
    if text.startswith("<task-notification>"):
        head = f"Background task ({_inside('status', text)}): {_inside('summary', text)}"
        output = f"Its output is in {path}" if (path := _inside("output-file", text)) else ""
        rest = text.rpartition("</task-notification>")[2].strip()
        return Step("noted", head, f"{_inside('result', text) or _inside('event', text) or output}\n{rest}".strip())
    if text.startswith(("<teammate-message", "<agent-message", "<cross-session-message")):
        return Step("noted", "Message from another agent", text)
    if text.startswith("<bash-input>"):
        return Step("ran", f"{USER_RAN}: {_inside('bash-input', text)}")
    if text.startswith(("<bash-stdout>", "<bash-stderr>")):
        return Step("ran", "", f"{_inside('bash-stdout', text)}\n{_inside('bash-stderr', text)}".strip())
    if text.startswith(("<local-command-stdout>", "<local-command-stderr>")):
        return Step(
            "ran", "", f"{_inside('local-command-stdout', text)}\n{_inside('local-command-stderr', text)}".strip()
        )
    if text.startswith("[Request interrupted by user") and text.endswith("]"):
        return Step("noted", STOPPED)
    return None


def summary(text: str) -> str:
    """A compaction's summary without the host's first and last words, which are meant for Claude."""
    if text.startswith("This session is being continued") and "\n" in text:
        text = text.partition("\n")[2]
    for advice in ("If you need specific details from before compaction", *_CLOSING_ADVICE):
        text = text.rpartition(advice)[0] or text
    return text.strip()


def _inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()
