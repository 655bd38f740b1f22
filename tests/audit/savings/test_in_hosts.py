"""Each exact saving, applied in the real Claude Code, saves within a quarter of what was said."""

import json
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from tests.audit import extensions
from tests.rig import Tool
from tests.rig.models import tokens

pytestmark = pytest.mark.libraries

CONVERSATIONS = 5


def cost(home):
    return Decimal(home.leadline("audit", "--all", "--json").json()["total_usd"])


def assert_each_saves_what_it_says(home, work, *titles):
    """`work` has one conversation, and always the same one."""
    for _ in range(CONVERSATIONS):
        work()
    report, path = home.leadline("audit", "--all", "--json").json(), home.path / ".claude/settings.json"
    own, spent = json.loads(path.read_text()) if path.exists() else {}, Decimal(report["total_usd"])
    for title in titles:
        (saving,) = [each for each in report["savings"] if title in each["title"]]
        assert (saving["basis"], saving["file"]) == ("exact", str(path))
        path.write_text(json.dumps(own | saving["settings"]))
        work()
        before, spent = spent, cost(home)
        saved = Decimal(report["total_usd"]) - CONVERSATIONS * (spent - before)
        assert abs(Decimal(saving["saves_usd"]) - saved) <= saved / 4, (saving, saved)


def test_unused_skills_plugins_servers_and_tools(home):
    for name in "deploy", "report", "audit":
        extensions.skill(home.path / ".claude", name)
    extensions.plugin(home, "kit")
    servers = {"my.tracker": extensions.server("tracker"), "wiki": extensions.server("wiki", instructions=False)}
    extensions.write(home.root / "servers.json", {"mcpServers": servers})

    def work():
        home.anthropic.script(Tool("Skill", skill="deploy"), Tool("Bash", command="true"), "Done.")
        home.claude("Deploy it.", "--allowedTools=Skill", f"--mcp-config={home.root / 'servers.json'}")

    assert_each_saves_what_it_says(home, work, "unused skills", "1 unused plugin", "2 unused MCP", "unused built-in")


class TimedCache:
    """Bills as a provider's cache does, for the lifetime that the host asks for, on a clock that jumps."""

    def __init__(self, server, seconds):
        self.times, self._now, self._step, self._cached = {}, datetime(2027, 1, 1), timedelta(seconds=seconds), {}
        self._events, server._events = server._events, self._billed

    def _billed(self, body, turn):
        self._now += self._step
        context = tokens([body["system"], body["metadata"]]), body["metadata"]["user_id"]
        is_hour, size = '"ttl": "1h"' in json.dumps(body), tokens(body)
        cached, expires = self._cached.get(context, (0, self._now))
        read = min(cached, size) if expires > self._now else 0
        self._cached[context] = size, self._now + timedelta(seconds=3600 if is_hour else 300)
        start, *rest = self._events(body, turn)
        start["message"]["usage"].update(
            input_tokens=0,
            cache_read_input_tokens=read,
            cache_creation_input_tokens=size - read,
            cache_creation={"ephemeral_1h_input_tokens": (size - read) * is_hour},
        )
        self.times[start["message"]["id"]] = f"{self._now.isoformat()}.000Z"
        return [start, *rest]

    def restamp(self, home):
        """The host stamps its records by the real clock."""
        for path in home.path.glob(".claude/projects/**/*.jsonl"):
            records = [json.loads(line) for line in path.read_text().splitlines()]
            for record in records:
                if record["type"] == "assistant":
                    record["timestamp"] = self.times[record["message"]["id"]]
            kept = [record for record in records if record["type"] != "queue-operation"]
            path.write_text("".join(json.dumps(record) + "\n" for record in kept))


STEPS = [Tool("Bash", command="true")] * 3
IN_SUBAGENT = [Tool("Agent", description="Work", prompt="Work.", subagent_type="general-purpose"), *STEPS, "Done."]


@pytest.mark.parametrize(
    ("title", "settings", "seconds", "turns"),
    [
        ("Keep the cache for an hour", {}, 600, STEPS),
        ("Keep the cache for 5 minutes", {"promptCacheTtl": "1h"}, 10, STEPS),
        ("Keep subagents' cache for an hour", {}, 600, IN_SUBAGENT),
    ],
    ids=["1h", "5m", "subagents"],
)
def test_the_lifetime_of_the_cache(title, settings, seconds, turns, home):
    cache = TimedCache(home.anthropic, seconds)
    extensions.write(home.path / ".claude/settings.json", settings)
    home.env["CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"] = "1"

    def work():
        home.anthropic.script(*turns, "Done.")
        home.claude("Work.", "--allowedTools=Agent")
        cache.restamp(home)

    assert_each_saves_what_it_says(home, work, title)
