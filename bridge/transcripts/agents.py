"""The agents whose transcripts Leadline reads. Adding one takes a row here and a package with its reader."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..hosts.codex.folders import codex_home
from ..system.paths import from_variable
from . import finding
from .claude import sources as claude
from .conversation import Transcript
from .finding import Source
from .opencode import database
from .pi import sources as pi

# A "script" is a program that calls other tools. A "poll" tool collects more output of a command that still runs.
Action = Literal["read", "search", "write", "edit", "patch", "shell", "script", "poll"]


class Agent(NamedTuple):
    name: str  # in --agent and in JSON. Its reader is the module `transcripts.NAME.reader`.
    title: str
    sources: Callable[[], list[Source]]
    home: str  # its usual folder, in a user's home
    inside: tuple[str, ...]  # the folders of transcripts in that
    variable: str  # with which the user tells the agent to keep its files elsewhere
    tools: Mapping[Action, tuple[str, ...]]
    find: Callable[[str, Path, list[str]], Iterator[Transcript]] = finding.json_lines
    wrote: Callable[[dict[str, Any]], bool] = lambda record: False  # whether a line of an unknown file is this agent's
    subagents: Literal["in a folder", "name their parent", "none"] = "name their parent"
    reads_from_middle: bool = False  # each request names its own model, so workers can share a large file

    def folders(self) -> list[Path]:
        return [folder for source in self.sources() for folder in source.folders]

    def tools_that(self, *actions: Action) -> frozenset[str]:
        return frozenset(tool for action in actions for tool in self.tools.get(action, ()))


def _codex_sources() -> list[Source]:
    homes = codex_home(), Path.home() / finding.XCODE / "codex"
    return [Source(home, [home / name for name in CODEX.inside]) for home in homes]


def _opencode_sources() -> list[Source]:
    home = (from_variable("XDG_DATA_HOME") or Path.home() / ".local/share") / "opencode"  # on every system
    chosen = os.environ.get("OPENCODE_DB")
    return [Source(home, [home, home / os.path.expanduser(chosen)] if chosen else [home])]


def _pi_wrote(record: dict[str, Any]) -> bool:
    return record.get("type") == "session" or (isinstance(record.get("message"), dict) and "api" in record["message"])


CLAUDE = Agent(
    "claude",
    "Claude Code",
    sources=claude.sources,
    home=".claude",
    inside=("projects",),
    variable="CLAUDE_CONFIG_DIR",
    tools={
        "read": ("Read", "NotebookRead"),
        "search": ("Grep",),
        "write": ("Write",),
        "edit": ("Edit", "MultiEdit", "NotebookEdit"),
        "shell": ("Bash", "PowerShell"),
    },
    wrote=lambda record: "sessionId" in record or "parentUuid" in record or record.get("type") in ("user", "assistant"),
    subagents="in a folder",
    reads_from_middle=True,
)
CODEX = Agent(
    "codex",
    "Codex",
    sources=_codex_sources,
    home=".codex",
    inside=("sessions", "archived_sessions"),
    variable="CODEX_HOME",
    tools={
        "read": ("read_file", "view_image"),
        "search": ("grep_files",),
        "patch": ("apply_patch",),
        "shell": ("exec_command", "shell_command", "shell", "local_shell"),
        "script": ("exec",),
        "poll": ("write_stdin", "wait"),
    },
    wrote=lambda record: "payload" in record,
)
OPENCODE = Agent(
    "opencode",
    "OpenCode",
    sources=_opencode_sources,
    home=".local/share/opencode",
    inside=("",),
    variable="OPENCODE_DB",
    tools={
        "read": ("read",),
        "search": ("grep",),
        "write": ("write",),
        "edit": ("edit", "multiedit"),
        "patch": ("apply_patch", "patch"),
        "shell": ("bash", "shell"),
    },
    find=database.find,
)
PI = Agent(
    "pi",
    "Pi",
    sources=pi.sources,
    home=".pi/agent",
    inside=("sessions",),
    variable="PI_CODING_AGENT_DIR",
    tools={"read": ("read",), "search": ("grep",), "write": ("write",), "edit": ("edit",), "shell": ("bash",)},
    wrote=_pi_wrote,
    subagents="none",
)
AGENTS = {agent.name: agent for agent in (CLAUDE, CODEX, OPENCODE, PI)}

# What each tool does, whichever agent has it. No two agents give one name to different actions.
ACTIONS = {tool: action for agent in AGENTS.values() for action, tools in agent.tools.items() for tool in tools}
