"""A conversation as both agents can read it: plain steps, and their form as text, which can be read back."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, cast

# In the order of their worth. What was "given" is standing instructions, which go into the take-over note.
Kind = Literal["given", "user", "said", "noted", "changed", "ran"]
Role = Literal["user", "assistant"]

# Heads that mean something to the budget and to the take-over note
SUMMARY = "Summary of the earlier conversation"
PLAN = "Plan"
TODOS = "To-do list"
STOPPED = "The user interrupted"
LIMIT = "A usage limit stopped the agent here"
FAILED = "A failed request to the model stopped the agent here"
HOOK = "Added by a hook"
SHELL = "Shell"
USER_RAN = "The user ran"

# No model's window holds more, so what lies further back was no longer in context.
HORIZON = 5_000_000  # characters
BEYOND = "the oldest part, further back than any model's context reaches"
CUT = "[... left out ...]"

_FENCE = "\n````\n"  # Codex shows a message as Markdown
_BLOCK = re.compile(r"^<(user|noted|changed|ran)>(.*?)</\1>$", re.DOTALL | re.MULTILINE)
# Our own tags, and two that Codex's importer acts on
_TAG = re.compile(r"<(?=/?(?:user|noted|changed|ran|from-codex|user_query|EXTERNAL SESSION IMPORTED)>)")
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\))?")


class Step(NamedTuple):
    kind: Kind
    head: str  # what was done, such as "Edit: /a/b.py"; empty for the user's and the assistant's words
    body: str = ""  # the words, the change or the output

    @property
    def subject(self) -> str:
        """The file or the command that the body came from."""
        return self.head.partition(": ")[2]


class Message(NamedTuple):
    role: Role
    text: str


def as_messages(steps: Iterable[Step]) -> list[Message]:
    """Each of the user's steps is a message, and all that lies between two of them is one more."""
    turns: list[tuple[Role, list[str]]] = []
    for step in steps:
        if step.kind == "user":
            turns.append(("user", [_inert(step.body)]))
        elif turns and turns[-1][0] == "assistant":
            turns[-1][1].append(_text(step))
        else:
            turns.append(("assistant", [_text(step)]))
    return [Message(role, "\n\n".join(parts).strip() or "[Empty]") for role, parts in turns]


def as_text(messages: Iterable[Message]) -> str:
    return "\n\n".join(f"<user>{text}</user>" if role == "user" else text for role, text in messages)


def parse(text: str) -> Iterator[Step]:
    """The steps of an assistant's message from `as_messages`, or of all that `as_text` joined."""
    position = 0
    for block in _BLOCK.finditer(text):
        if said := text[position : block.start()].strip():
            yield Step("said", "", said)
        head, _, body = ("", "", block[2]) if block[1] == "user" else block[2].partition(_FENCE)
        yield Step(cast(Kind, block[1]), head, body.removesuffix(_FENCE))
        position = block.end()
    if said := text[position:].strip():
        yield Step("said", "", said)


def todo_list(todos: Iterable[tuple[object, object]]) -> Step:
    """From pairs of a status and a text."""
    marks = {"completed": "[x]", "in_progress": "[ ] (begun)"}
    lines = (f"- {marks.get(str(status), '[ ]')} {' '.join(str(text).split())}" for status, text in todos)
    return Step("noted", TODOS, "\n".join(lines))


def instructions(source: object, text: object) -> Step:
    return Step("given", f"From: {source}", str(text or "").strip())


def last(steps: Sequence[Step], kind: Kind, head: str = "") -> int | None:
    return next((n for n in reversed(range(len(steps))) if steps[n].kind == kind and steps[n].head == head), None)


def plain(text: str) -> str:
    """Without a terminal's escapes, or NULs."""
    return (_ESCAPES.sub("", text) if "\x1b" in text else text).replace("\0", "")


def _text(step: Step) -> str:
    if step.kind == "said":
        return _inert(step.body)
    inside = f"{step.head}{_FENCE}{step.body}{_FENCE}" if step.body else step.head
    return f"<{step.kind}>{_inert(inside)}</{step.kind}>"


def _inert(text: str) -> str:
    """Quoted output must not be able to close its block, and so pass for the user's or the assistant's words."""
    return _TAG.sub("&lt;", plain(text))
