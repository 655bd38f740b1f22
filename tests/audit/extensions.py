"""Skills, plugins and MCP servers for the real hosts to list."""

import json
import sys

ABOUT = "It gathers the figures of the quarter and lays them out for the board. " * 8
_SERVER = """
import json, sys
about = sys.argv[1]
tools = [{"name": f"task_{n}", "description": about, "inputSchema": {"type": "object"}} for n in range(20)]
answers = {
    "initialize": {
        "protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "instructions": about,
        "serverInfo": {"name": "tasks", "version": "1"},
    },
    "tools/list": {"tools": tools},
    "tools/call": {"content": [{"type": "text", "text": "Done."}]},
}
for message in map(json.loads, sys.stdin):
    if "id" in message:
        result = answers.get(message["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
"""


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def skill(folder, name):
    write(folder / "skills" / name / "SKILL.md", f"---\nname: {name}\ndescription: {ABOUT}\n---\nDo it.\n")


def server(name, *, instructions=True):
    """Claude Code starts only one of two servers with the same command line, so the name is a part of it."""
    return {"command": sys.executable, "args": ["-c", _SERVER, ABOUT * instructions, name]}


def plugin(home, name):
    """Installs a plugin with two skills, an agent and an MCP server in Claude Code, as `name@shop`."""
    shop = home.root / "shop"
    for each in "plan", "ship":
        skill(shop / name, each)
    write(shop / name / "agents/helper.md", f"---\nname: helper\ndescription: {ABOUT}\n---\nHelp.\n")
    write(shop / name / ".claude-plugin/plugin.json", {"name": name, "version": "1.0.0"})
    write(shop / name / ".mcp.json", {"mcpServers": {"desk": server("desk")}})
    listed = [{"name": each.parts[-3], "source": f"./{each.parts[-3]}"} for each in shop.glob("*/.*/plugin.json")]
    write(shop / ".claude-plugin/marketplace.json", {"name": "shop", "owner": {"name": "shop"}, "plugins": listed})
    done = home.run("claude", "plugin", "install", name, "--marketplace", str(shop))
    assert done.returncode == 0, done.stdout + done.stderr
