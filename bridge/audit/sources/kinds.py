"""What the cost is divided among."""

from __future__ import annotations

from collections.abc import Collection

from msgspec import Struct

from ...system import file_names

Source = tuple[str, str]  # kind and name; a plain tuple, since there is one for every result

FILE, COMMAND, TOOL, MCP = "file", "command", "tool", "mcp"
REPLY, PROMPT, NOTICE, SUMMARY, PREFIX = "reply", "prompt", "notice", "summary", "prefix"
HISTORY, OUTPUT, ASIDE, UNEXPLAINED = "history", "output", "aside", "unexplained"

RESULTS = frozenset({FILE, COMMAND, TOOL, MCP})
BOTTOM_UP = (PREFIX, HISTORY, SUMMARY, NOTICE, PROMPT, UNEXPLAINED, REPLY, TOOL, MCP, COMMAND, FILE)  # in a chart
LABELS = {
    FILE: "files",
    COMMAND: "commands",
    TOOL: "other tools",
    MCP: "MCP servers",
    REPLY: "earlier replies",
    PROMPT: "prompts",
    NOTICE: "notices",
    SUMMARY: "summaries",
    PREFIX: "fixed prefix",
    HISTORY: "inherited history",
    OUTPUT: "output",
    ASIDE: "side requests",
    UNEXPLAINED: "unexplained",
}
MEANINGS = {
    FILE: "what the model was shown of them",
    COMMAND: "their output",
    TOOL: "their results",
    MCP: "their results",
    REPLY: "the model's own text, calls and reasoning, sent again",
    PROMPT: "what you typed",
    NOTICE: "what the agent added, such as lists of skills",
    SUMMARY: "what compactions left",
    PREFIX: "the system prompt and tool definitions",
    HISTORY: "context from before the transcript begins",
    OUTPUT: "writing the replies",
    ASIDE: "compactions, titles and advisors",
    UNEXPLAINED: "growth that the transcript does not show",
}
_NOTICES = {
    "skill_listing": "the list of skills",
    "agent_listing_delta": "the list of subagents",
    "deferred_tools_delta": "the list of deferred tools",
    "mcp_instructions_delta": "MCP servers' instructions",
    "hook_success": "hooks' output",
    "hook_additional_context": "hooks' added context",
    "meta": "loaded skills and reminders",
}

TEXT: Source = (REPLY, "replies and tool calls")
REASONING: Source = (REPLY, "reasoning")
PROMPTS: Source = (PROMPT, "prompts")
SUMMARIES: Source = (SUMMARY, "compaction summaries")
INHERITED: Source = (HISTORY, "from before the transcript begins")
LISTINGS: Source = (NOTICE, "lists of skills and tools (inferred)")
GROWTH: Source = (UNEXPLAINED, "growth that the transcript does not show")


def shown(source: Source, projects: Collection[str]) -> str:
    """Its name for a person, in a form that tells its kind."""
    kind, name = source
    if kind == NOTICE:
        return _NOTICES.get(name, f"{name} (notice)")
    forms = {COMMAND: f"$ {name}", TOOL: f"{name} (tool)", MCP: f"{name} (MCP)", PREFIX: f"{name}'s prompt and tools"}
    return file_names.short(name, projects) if kind == FILE else forms.get(kind, name)


class Excerpt(Struct, frozen=True, gc=False):
    """One source of a tool's result. `cat a b` has two."""

    source: Source
    from_top: bool = False  # it is the file from its first line, with no line left out
    lines: int = 0  # at most about this many, or 0 if nothing tells


class Origin(Struct, frozen=True, gc=False):
    """Where a result came from, and what its call did to files."""

    parts: tuple[Excerpt, ...]
    written: tuple[str, ...] = ()  # files whose whole content is in the call
    edited: tuple[str, ...] = ()
