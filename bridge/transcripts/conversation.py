"""The one model of a conversation, into which every agent's transcripts are read.

A transcript is a stream of events, in the order in which the model met them: the items of a prompt, then the
request that sent them, then the items of its reply. Items are numbered from 0 in that order.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Union

UNKNOWN_MODEL = "unknown"

Kind = Literal["prompt", "reply", "thinking", "call", "result", "notice", "system", "summary"]


class Transcript(NamedTuple):
    """Where one context is recorded: a conversation's own, or a subagent's. A change shows in `size` or `modified`."""

    agent: str
    path: str
    session: str  # within an OpenCode database or storage folder
    size: int  # bytes; for OpenCode, a guess from its number of messages
    modified: int  # nanoseconds since 1970
    source: str = ""  # the folder of the account, app or machine in which it was found


def thread_in_name(path: str | os.PathLike[str]) -> str:
    """Both hosts end the name of a transcript with its conversation's id, which is a UUID."""
    return os.path.basename(path).partition(".")[0][-36:]


class Request(NamedTuple):
    """One billed call of a model. Every record of it has the same key, and `copies` says which of them counts."""

    key: str
    time: int  # seconds since 1970
    model: str  # as recorded
    provider: str = ""  # as recorded, or ""
    mode: str = ""  # "" for standard, else "fast", "priority", "flex" or "batch"
    region: str = ""  # "us" where inference was pinned to it, else ""
    input: int = 0  # uncached
    output: int = 0  # reasoning included
    cache_read: int = 0
    cache_write: int = 0  # of both lifetimes
    cache_write_1h: int = 0  # the part of cache_write that lives an hour
    searches: int = 0  # web searches run by the provider
    reasoning: int = 0  # the part of output, where it is recorded
    copy: bool = False  # the transcript shows that it was inherited from another
    aside: str = ""  # why it is no step of this context: "compaction", "advisor", "title", "declined" or "other"
    branch: str = ""  # of git, where it is recorded
    missing_output: int = 0  # about how many tokens `output` lacks, where only a placeholder was recorded

    @property
    def context(self) -> int:
        """The tokens of its whole prompt."""
        return self.input + self.cache_read + self.cache_write


class Item:
    """Something that entered the context.

    A call and its result both carry the call's `tool` and `arguments`; an MCP tool is `mcp__server__tool` where the
    transcript tells. A tool that takes free text, such as Codex's `exec` and `apply_patch`, has it as "input".
    A notice is what the host added: its `tool` is the host's name for it, "path" or "paths" the files in it, and
    "listed" the `Listed` things that it describes.
    """

    __slots__ = ("arguments", "cwd", "failed", "images", "kind", "text", "tool")

    def __init__(
        self,
        kind: Kind,
        text: str,  # as the model received it; empty for a call whose arguments are not stored as text
        tool: str = "",
        arguments: Mapping[str, Any] = MappingProxyType({}),
        images: int = 0,  # pictures and PDFs
        failed: bool = False,
        cwd: str = "",  # where a call started, if the transcript tells; else the project's folder
    ) -> None:
        self.kind, self.text, self.tool = kind, text, tool
        self.arguments, self.images, self.failed = arguments, images, failed
        self.cwd = cwd


class Cut(NamedTuple):
    """From here on the context holds only these earlier items. Going back to a branch brings its items back."""

    reason: Literal["compaction", "rewind", "prune"]
    kept: Sequence[int]


class Listed(NamedTuple):
    """Something that the host told the model it may use."""

    kind: Literal["skill", "agent", "mcp", "tool"]
    name: str  # an MCP server's is spelled as in the names of its tools
    text: str  # what the model was sent about it
    own_name: str = ""  # an MCP server's name in the host's settings, where the transcript has it


class Setup(NamedTuple):
    """The system prompt and the tool definitions, where a transcript records them."""

    system: str
    tools: Sequence[Listed]


class Change(NamedTuple):
    """The transcript says that this happened before the next request, which may therefore miss the cache."""

    what: Literal["model", "tools", "system", "messages", "resume"]


Event = Union[Request, Item, Cut, Setup, Change]


class Details:
    """What a reader learns about a transcript on its way. It is complete once the stream has ended."""

    def __init__(self) -> None:
        self.thread = ""  # the id of the conversation, or of the subagent
        self.parent = ""  # the thread that started this subagent
        self.project = ""  # the working folder
        self.title = ""
        self.pull_requests: dict[str, tuple[int, str]] = {}  # by name: when it was linked, and on which branch
        self.damaged = 0  # lines or rows that could not be read
        self.unknown = 0  # records of an unknown kind that carry usage, which is left out
        self.bookmark: dict[str, Any] = {}  # JSON from which `requests` can go on once the transcript has grown

    def accept(self, request: Request) -> bool:
        """Whether a request was billed. A failed one has no tokens; counts below 0 or beyond belief are damage."""
        # One number stands for all the counts: it is 0 if they all are, and passes 32 bits if any is out of range.
        bits = request.input | request.output | request.cache_read | request.cache_write | request.cache_write_1h
        if (bits | request.searches | request.reasoning) >> 32:
            self.damaged += 1
            return False
        return bits != 0


def roots(threads: Mapping[tuple[str, str], tuple[str, str]]) -> dict[tuple[str, str], tuple[str, str]]:
    """Given each agent and thread's parent and project: the conversation that started it, and that one's project."""
    found = {}
    for (agent, own), (parent, project) in threads.items():
        thread, seen = own, {own}
        while parent and parent not in seen:
            seen.add(thread := parent)
            parent, project = threads.get((agent, thread), ("", project))
        found[agent, own] = thread, project
    return found
