"""The skills, agents, MCP servers and tools that Claude Code tells the model about, and the signs that one was used."""

from __future__ import annotations

import json
import re
from typing import Any

from ..conversation import Item, Listed, Setup
from .records import Attachment

_BULLET = re.compile(r"^- (\S+?)(?:: |$)", re.MULTILINE)
_TYPED_COMMAND = re.compile("<command-name>/?([^<]+)</command-name>")
_COMMAND_HEAD = 400  # characters, within which a prompt names the slash command that it came from
# The tools that put something listed to use, with its kind and the arguments that may name it.
_USED_THROUGH = {
    "Skill": ("skill", "skill", "command"),
    "SlashCommand": ("skill", "command"),
    "Agent": ("agent", "subagent_type"),
    "Task": ("agent", "subagent_type"),
    "ReadMcpResourceTool": ("mcp", "server"),
    "ListMcpResourcesTool": ("mcp", "server"),
}


def in_attachment(attachment: Attachment) -> list[Listed]:
    kind, lines = attachment.get("type"), attachment.get("addedLines", [])
    if kind == "skill_listing" and isinstance(content := attachment.get("content"), str):
        return _skills(content, attachment.get("names"))
    if kind == "agent_listing_delta":
        return [Listed("agent", found[1], line) for line in lines if (found := _BULLET.match(line))]
    if kind == "deferred_tools_delta":
        return [Listed("mcp", server, line) for line in lines if (server := server_of(line))]
    if kind == "mcp_instructions_delta":
        blocks = zip(attachment.get("addedNames", []), attachment.get("addedBlocks", []))
        return [Listed("mcp", _as_in_tools(name), block, name) for name, block in blocks]
    return []


def _skills(listing: str, names: list[str] | None) -> list[Listed]:
    """A description may run over several lines, and have bullets of its own."""
    starts = [found for found in _BULLET.finditer(listing) if not names or found[1] in names]
    ends = [found.start() - 1 for found in starts[1:]] + [len(listing)]
    return [Listed("skill", found[1], listing[found.start() : end]) for found, end in zip(starts, ends)]


def setup(system: str, definitions: list[dict[str, Any]]) -> Setup:
    """A deferred tool's definition is not in the prefix: it enters the context when the model loads it."""
    tools = []
    for definition in definitions:
        if isinstance(name := definition.get("name"), str) and not definition.get("defer_loading"):
            server, text = server_of(name), json.dumps(definition, ensure_ascii=False, separators=(",", ":"))
            tools.append(Listed("mcp", server, text) if server else Listed("tool", name, text))
    return Setup(system, tools)


class Uses:
    """Gathers what a conversation's calls and prompts put to use."""

    def __init__(self) -> None:
        self._tools: set[str] = set()
        self._named: set[tuple[str, str]] = set()

    def add_call(self, call: Item) -> None:
        self._tools.add(call.tool)
        if call.tool in _USED_THROUGH:
            kind, *arguments = _USED_THROUGH[call.tool]
            for name in map(call.arguments.get, arguments):
                if isinstance(name, str):
                    self._named.add((kind, _as_in_tools(name) if kind == "mcp" else name.strip(" /").partition(" ")[0]))

    def add_prompt(self, prompt: Item) -> None:
        if typed := _TYPED_COMMAND.search(prompt.text, 0, _COMMAND_HEAD):
            self._named.add(_of_server(typed[1]) or ("skill", typed[1]))

    def found(self) -> set[tuple[str, str]]:
        """The kind and the name of each, as `Listed` has them."""
        return self._named | {_of_server(tool) or ("tool", tool) for tool in self._tools}


def _of_server(name: str) -> tuple[str, str] | None:
    return ("mcp", server) if (server := server_of(name)) else None


def server_of(tool: str) -> str:
    return tool.removeprefix("mcp__").partition("__")[0] if tool.startswith("mcp__") else ""


def servers_of_plugin(plugin: str) -> str:
    """How the names of a plugin's MCP servers begin."""
    return _as_in_tools(f"plugin:{plugin}:")


def _as_in_tools(server: str) -> str:
    return re.sub("[^A-Za-z0-9_-]", "_", server)
