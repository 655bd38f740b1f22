"""What interactive Claude Code really sends its model, against what a hand-off carries."""

import json
import re
import sys
from pathlib import Path

from bridge.hosts.claude import projects
from tests.rig import Terminal, Tool

CELL = {"cell_type": "code", "id": "a", "source": ["FACT_NOTEBOOK"], "outputs": [], "metadata": {}}
PROJECT = {
    "CLAUDE.md": "FACT_PROJECT_RULE\n@docs/more.md",
    "docs/more.md": "FACT_IMPORTED",
    "CLAUDE.local.md": "FACT_LOCAL",
    ".claude/rules/all.md": "FACT_RULE",
    ".claude/rules/some.md": '---\npaths: ["sub/**"]\n---\nFACT_PATH_RULE',
    ".claude/commands/mine.md": "FACT_COMMAND $ARGUMENTS",
    ".claude/skills/craft/SKILL.md": "---\nname: craft\ndescription: FACT_SKILL_LISTED\n---\nFACT_SKILL",
    ".claude/output-styles/terse.md": "---\nname: terse\n---\nFACT_STYLE",
    "sub/CLAUDE.md": "FACT_NESTED",
    "sub/read.py": "FACT_READ",
    "mentioned.txt": "FACT_MENTIONED",
    "listed/FACT_LISTED": "",
    "cells.ipynb": json.dumps({"cells": [CELL], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}),
}
NAMED = {
    "FACT_APPENDED": "system prompt",
    "FACT_MCP_INSTRUCTIONS": "MCP servers' instructions",
    "FACT_SKILL_LISTED": "lists of tools",
}


def hooks(project):
    def context(event, text):
        return f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': event, 'additionalContext': text}})}'"

    commands = {
        "SessionStart": "echo FACT_SESSION_HOOK",
        "UserPromptSubmit": context("UserPromptSubmit", "FACT_PROMPT_HOOK"),
        "PreToolUse": context("PreToolUse", "FACT_BEFORE_HOOK"),
        "PostToolUse": "echo FACT_AFTER_HOOK >&2; exit 2",
        "Stop": f"mkdir {project}/stopped 2>/dev/null && echo FACT_STOP_HOOK >&2 && exit 2; true",
    }
    return {event: [{"hooks": [{"type": "command", "command": command}]}] for event, command in commands.items()}


def facts(value):
    return set(re.findall("FACT_[A-Z_]*[A-Z]", json.dumps(value)))


def test_all_that_claude_was_sent_is_carried_or_named(home):
    claude = home.path / ".claude"
    settings = {"hooks": hooks(home.project), "outputStyle": "terse", "language": "FACT_LANGUAGE"}
    files = {home.project / name: text for name, text in PROJECT.items()} | {
        claude / "CLAUDE.md": "FACT_USER_RULE",
        claude / "settings.json": json.dumps(settings),
        claude / "projects" / projects.folder_name(str(home.project)) / "memory/MEMORY.md": "FACT_MEMORY",
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    server = {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_server.py"))]}
    flags = "--allowedTools=Read,Write,Skill,mcp__shop__look", "--append-system-prompt=FACT_APPENDED"
    calls = [
        Tool("Read", file_path=str(home.project / "sub/read.py")),
        Tool("Write", file_path=str(home.project / "new.txt"), content="FACT_WRITTEN"),
        Tool("Skill", skill="craft", args="FACT_SKILL_ARGUMENT"),
        Tool("mcp__shop__look"),
        "FACT_REPLY",
    ]
    lines = [
        "FACT_PROMPT @mentioned.txt @listed/ @cells.ipynb @shop:shop://stock please",
        "/mine FACT_ARGUMENT",
        "/mcp__shop__brief ",
        "!echo FACT_OWN_ | sed s/$/SHELL/",
        "/plan FACT_PLAN",
        "/goal FACT_GOAL",
    ]
    home.anthropic.script(*calls, *(f"Answer {number}." for number in range(len(lines))))
    with Terminal(home, "claude", *flags, "--mcp-config", json.dumps({"mcpServers": {"shop": server}})) as host:
        for number, line in enumerate(lines):
            host.say(line, until=f"Answer {number}.")
    sent = facts([request for request in home.anthropic.requests if request.get("tools")][-1])
    found = home.leadline("to-codex", "--dry-run", "--json").json()
    assert sent >= facts([list(files.values()), lines[:3], lines[4:], [getattr(c, "arguments", c) for c in calls]])
    assert sent - facts(found["messages"]) == NAMED.keys()
    assert all(name in found["left_out"][-1] for name in NAMED.values())
    assert "goal, not met yet: FACT_GOAL" in found["messages"][-1]["text"]
