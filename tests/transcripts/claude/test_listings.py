import pytest

from bridge.transcripts.claude import listings
from bridge.transcripts.conversation import Item


def test_a_skills_own_bullets_stay_in_its_description():
    lines = ["- api: Use it for:\n- models: any\nSKIP otherwise.", "- kit:plan: Plans.", "- short"]
    attachment = {"type": "skill_listing", "content": "\n".join(lines), "names": ["api", "kit:plan", "short"]}
    assert [(each.name, each.text) for each in listings.in_attachment(attachment)] == list(
        zip(attachment["names"], lines)
    )


def test_a_servers_tools_and_instructions_have_one_name():
    tools = {"type": "deferred_tools_delta", "addedLines": ["WebFetch", "mcp__claude_ai_Gmail__search"]}
    told = {"type": "mcp_instructions_delta", "addedNames": ["claude.ai Gmail"], "addedBlocks": ["## Mail"]}
    (tool,), (instructions,) = map(listings.in_attachment, (tools, told))
    assert (tool.name, instructions.name, instructions.own_name) == ("claude_ai_Gmail", tool.name, "claude.ai Gmail")


def test_a_deferred_tool_is_no_part_of_the_prefix():
    definitions = [{"name": "Read"}, {"name": "mcp__wiki__find"}, {"name": "mcp__mail__send", "defer_loading": True}]
    assert [each[:2] for each in listings.setup("", definitions).tools] == [("tool", "Read"), ("mcp", "wiki")]


@pytest.mark.parametrize(
    ("tool", "arguments", "used"),
    [
        ("Skill", {"skill": "/deploy"}, ("skill", "deploy")),
        ("SlashCommand", {"command": "/deploy now"}, ("skill", "deploy")),
        ("Agent", {"subagent_type": "kit:helper"}, ("agent", "kit:helper")),
        ("mcp__wiki__find", {}, ("mcp", "wiki")),
        ("ReadMcpResourceTool", {"server": "my.wiki"}, ("mcp", "my_wiki")),
        ("Workflow", {}, ("tool", "Workflow")),
    ],
)
def test_what_a_call_puts_to_use(tool, arguments, used):
    uses = listings.Uses()
    uses.add_call(Item("call", "", tool, arguments))
    assert used in uses.found()


def test_typing_a_servers_prompt_uses_the_server():
    uses = listings.Uses()
    uses.add_prompt(Item("prompt", "<command-name>/mcp__wiki__summary</command-name>"))
    assert uses.found() == {("mcp", "wiki")}
