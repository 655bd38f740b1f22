"""Proposes to stop listing the skills, plugins, MCP servers and built-in tools that Claude Code never uses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ...system.wording import count
from ...transcripts.agents import CLAUDE
from ...transcripts.claude import listings
from ..levers import UNSHORTENED
from ..totals import Replays
from . import settings
from .proposal import FEWEST_CONVERSATIONS, Proposal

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


def proposals(replays: Replays) -> Iterator[Proposal]:
    """`replays` is the whole history: something that was used anywhere in it is not unused."""
    listed = {
        name: gain for name, gain in replays.gains.items() if name.startswith(("skill:", "agent:", "mcp:", "tool:"))
    }
    latest = max((gain.last for gain in listed.values()), default=0)
    present = settings.current(CLAUDE.name)

    def is_used(name: str) -> bool:  # a plugin's skill can be called without the plugin's name
        return name in replays.used or f"{name.partition(':')[0]}:{name.rpartition(':')[2]}" in replays.used

    def is_idle(name: str) -> bool:
        gain = listed[name]
        is_current = gain.last >= latest - _GONE_AFTER
        return gain.conversations >= FEWEST_CONVERSATIONS and is_current and not is_used(name)

    def idle(kind: str, removal: Callable[[list[str]], object]) -> list[str]:
        """Costliest first, and without those of plugins, which no setting removes one by one."""
        found = [
            name for name in listed if name.startswith(f"{kind}:") and is_idle(name) and name not in _NEVER_REMOVED
        ]
        names = [name.partition(":")[2] for name in sorted(found, key=lambda name: (-listed[name].cost, name))]
        own = [name for name in names if ":" not in name and not name.startswith("plugin_")]
        return [name for name in own if not settings.holds(present, removal([name]))]

    def proposal(
        action: str, names: Sequence[str], effect: str, change: dict[str, object], gains: list[str]
    ) -> Proposal:
        shortened = [name for name in replays.gains if name.startswith(UNSHORTENED)]
        kept = [name for name in shortened if f"skill:{name.removeprefix(UNSHORTENED)}" not in gains]
        losses = kept if any(name.startswith("skill:") for name in gains) else []
        fewest = min(listed[name].conversations for name in gains)
        detail = f"Listed in {fewest:,} or more conversations and used in none: {', '.join(names)}. {effect}"
        return Proposal(action, detail, change, gains, _SHORTENED if losses else "", losses)

    def deny_servers(names: list[str]) -> dict[str, object]:
        """Denying a server takes its own name, which only its instructions tell. Without any, it has only tools."""
        known = [{"serverName": replays.servers[name]} for name in names if name in replays.servers]
        others = [f"mcp__{name}" for name in names if name not in replays.servers]
        return {**({"deniedMcpServers": known} if known else {}), **(_deny_tools(others) if others else {})}

    for kind, verb, noun, removal, effect in (
        ("skill", "Hide", "skill", _hide_skills, "You can still run each by typing its slash command."),
        ("mcp", "Turn off", "MCP server", deny_servers, "They stay configured."),
        ("tool", "Deny", "built-in tool", _deny_tools, "The model can then no longer call them."),
    ):
        if names := idle(kind, removal):
            title, gains = f"{verb} {count(len(names), f'unused {noun}')}", [f"{kind}:{name}" for name in names]
            yield proposal(title, names, effect, removal(names), gains)

    plugins = {}
    for plugin, key in sorted(settings.passive_plugins().items()):
        own = f"skill:{plugin}:", f"agent:{plugin}:", f"mcp:{listings.servers_of_plugin(plugin)}"
        parts = [name for name in listed if name.startswith(own)]
        if (
            any(map(is_idle, parts))
            and not any(map(is_used, parts))
            and not any(n.startswith(own) for n in replays.used)
        ):
            plugins[key] = list(filter(is_idle, parts))
    if plugins:
        title, gains = (
            f"Disable {count(len(plugins), 'unused plugin')}",
            [name for each in plugins.values() for name in each],
        )
        yield proposal(
            title, list(plugins), "They stay installed.", {"enabledPlugins": dict.fromkeys(plugins, False)}, gains
        )


def _hide_skills(names: list[str]) -> dict[str, object]:
    return {"skillOverrides": dict.fromkeys(names, "user-invocable-only")}


def _deny_tools(names: list[str]) -> dict[str, object]:
    return {"permissions": {"deny": names}}
