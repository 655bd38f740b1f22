"""Proposes to stop listing the skills, plugins, MCP servers and built-in tools that Claude Code never uses."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...system.wording import count
from ...transcripts.agents import CLAUDE
from ...transcripts.claude import listings
from ..levers import UNSHORTENED
from ..totals import Replays
from . import settings
from .proposal import FEWEST_CONVERSATIONS, Proposal

Unused = dict[str, list[str]]  # for each name as a setting has it, the gains that removing it has
Removal = Callable[[list[str]], dict[str, object]]  # the settings that remove these names
_KINDS = "skill:", "agent:", "mcp:", "tool:"
_GONE_AFTER = 7 * 86_400  # seconds: what the conversations of the latest week did not list has been removed
_NEVER_REMOVED = {
    "skill:workflow-authoring",  # hiding it moves its whole text into the Workflow tool, 17,000 characters more
    "mcp:ide",  # the host calls it itself
    # Claude Code needs these tools for ordinary work, or to load the others on demand.
    *(f"tool:{name}" for tools in CLAUDE.tools.values() for name in tools),
    *(f"tool:{name}" for name in ("Agent", "Task", "Glob", "Skill", "ToolSearch", "AskUserQuestion")),
    *(f"tool:{name}" for name in ("EnterPlanMode", "ExitPlanMode", "TaskOutput", "TaskStop", "StructuredOutput")),
}
_SHORTENED = (
    "The list of skills is full, so other skills' descriptions take up room that is freed. "
    "Each is taken to be of average length."
)


def proposals(whole: Replays) -> Iterator[Proposal]:
    """From the whole history: something that was used anywhere in it is not unused."""
    listed = _Listed(whole)
    if skills := listed.removable("skill", _hide_skills):
        effect = "You can still run each by typing its slash command."
        yield listed.proposal(f"Hide {count(len(skills), 'unused skill')}", skills, effect, _hide_skills)
    if servers := listed.removable("mcp", listed.deny_servers):
        title = f"Turn off {count(len(servers), 'unused MCP server')}"
        yield listed.proposal(title, servers, "They stay configured.", listed.deny_servers)
    if tools := listed.removable("tool", _deny_tools):
        title = f"Deny {count(len(tools), 'unused built-in tool')}"
        yield listed.proposal(title, tools, "The model can then no longer call them.", _deny_tools)
    if plugins := listed.unused_plugins():
        title = f"Disable {count(len(plugins), 'unused plugin')}"
        yield listed.proposal(title, plugins, "They stay installed.", _disable_plugins)


class _Listed:
    """All that a history listed, by the names of its gains, such as "skill:deploy"."""

    def __init__(self, whole: Replays) -> None:
        self._whole = whole
        self._gains = {key: gain for key, gain in whole.gains.items() if key.startswith(_KINDS)}
        self._latest = max((gain.last for gain in self._gains.values()), default=0)

    def removable(self, kind: str, removal: Removal) -> Unused:
        """Costliest first, and without the parts of plugins, which no setting removes one by one."""
        present, found = settings.current(CLAUDE.name), {}
        for key in sorted(self._gains, key=lambda key: (-self._gains[key].cost, key)):
            its_kind, _, name = key.partition(":")
            is_own = its_kind == kind and ":" not in name and not name.startswith("plugin_")
            if (
                is_own
                and key not in _NEVER_REMOVED
                and self._is_idle(key)
                and not settings.holds(present, removal([name]))
            ):
                found[name] = [key]
        return found

    def unused_plugins(self) -> Unused:
        found = {}
        for name, plugin in sorted(settings.passive_plugins().items()):
            own = f"skill:{name}:", f"agent:{name}:", f"mcp:{listings.servers_of_plugin(name)}"
            parts = [key for key in (*self._gains, *self._whole.used) if key.startswith(own)]
            if not any(map(self._is_used, parts)) and (idle := list(filter(self._is_idle, parts))):
                found[plugin] = idle
        return found

    def proposal(self, title: str, unused: Unused, effect: str, removal: Removal) -> Proposal:
        keys = [key for own in unused.values() for key in own]
        shortened = [key for key in self._whole.gains if key.startswith(UNSHORTENED)]
        kept = [key for key in shortened if f"skill:{key.removeprefix(UNSHORTENED)}" not in keys]
        freed = [key for key in keys if key.startswith("skill:")]
        fewest = min(self._gains[key].conversations for key in keys)
        detail = f"Listed in {fewest:,} or more conversations and used in none: {', '.join(unused)}. {effect}"
        return Proposal(title, detail, removal(list(unused)), keys, _SHORTENED if freed and kept else "", freed, kept)

    def deny_servers(self, names: list[str]) -> dict[str, object]:
        """Denying a server takes its own name, which only its instructions tell. Without any, it has only tools."""
        own_names = self._whole.servers
        known = [{"serverName": own_names[name]} for name in names if name in own_names]
        others = [f"mcp__{name}" for name in names if name not in own_names]
        return {**({"deniedMcpServers": known} if known else {}), **(_deny_tools(others) if others else {})}

    def _is_used(self, key: str) -> bool:
        """A plugin's skill can also be called without the plugin's name."""
        return not self._whole.used.isdisjoint((key, f"{key.partition(':')[0]}:{key.rpartition(':')[2]}"))

    def _is_idle(self, key: str) -> bool:
        gain = self._gains[key]
        is_current = gain.last >= self._latest - _GONE_AFTER
        return gain.conversations >= FEWEST_CONVERSATIONS and is_current and not self._is_used(key)


def _hide_skills(names: list[str]) -> dict[str, object]:
    return {"skillOverrides": dict.fromkeys(names, "user-invocable-only")}


def _deny_tools(names: list[str]) -> dict[str, object]:
    return {"permissions": {"deny": names}}


def _disable_plugins(names: list[str]) -> dict[str, object]:
    return {"enabledPlugins": dict.fromkeys(names, False)}
