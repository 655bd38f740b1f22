"""The settings and habits whose effect is replayed on a history, and the figures that the replays assume."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ..pricing.estimates.fresh_start import KEPT, READ_AGAIN
from ..transcripts.agents import CLAUDE, CODEX

# The names under which a replay's gain is kept. That of something listed is its kind and name, as in "skill:deploy".
HOUR_CACHE, MINUTES_CACHE, SUBAGENT_HOUR_CACHE = "1h cache", "5m cache", "1h cache for subagents"
BEFORE_PAUSE = "compact before a pause"
CAUTIOUS = "cautious "  # before the name of a compaction's gain: the same, if the agent re-reads more
UNSHORTENED = "unshortened:"  # before a skill's name: what its description would cost if the list had room for it


class Compaction(NamedTuple):
    """How an agent compacts. The sizes are the medians of published conversations: 71 of Claude Code, 5 of Codex."""

    kept: int  # tokens in the context afterwards, beside the prefix
    reread: int  # tokens that the next requests add beyond their usual growth
    setting: str = ""
    limits: tuple[int, ...] = ()  # values to try; lower ones lost money once re-reading grew
    margin: int = 0  # it compacts this many tokens below the setting


COMPACTION = {
    CLAUDE.name: Compaction(KEPT, READ_AGAIN, "autoCompactWindow", (200_000, 300_000), 33_000),
    CODEX.name: Compaction(5_000, 15_000, "model_auto_compact_token_limit", (150_000, 200_000)),
}
UNMEASURED_COMPACTION = Compaction(KEPT, READ_AGAIN)  # the other agents are taken to compact as Claude Code does
MORE_REREADING = 3  # times: a compaction is advised only if it still gains with this much more re-reading
LARGE_AT_PAUSE = 100_000  # tokens, above which a context is compacted before a pause


class Cap(NamedTuple):
    """A setting that cuts the output of some tools."""

    title: str
    tools: tuple[str, ...]  # a name that ends in "__" stands for all that begin so
    settings: Mapping[str, object]
    tokens: int = 0
    characters: int = 0


CAPS = {
    CLAUDE.name: (
        Cap("Cap shell output", ("Bash",), {"bashOutputMaxChars": 8000}, characters=8000),
        Cap("Cap file reads", ("Read",), {"env": {"CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS": "5000"}}, 5000),
        Cap("Cap MCP output", ("mcp__",), {"env": {"MAX_MCP_OUTPUT_TOKENS": "5000"}}, 5000),
    ),
    CODEX.name: (
        Cap(
            "Cap tool output",
            (*CODEX.tools_that("shell", "script", "poll"), "mcp__"),
            {"tool_output_token_limit": 4000},
            4000,
        ),
    ),
}
FETCHED_AGAIN = 0.8  # in published conversations, the model went back for four of five outputs that were cut
CALL_TOKENS = 100  # of the reply that asks for more


def compact_at(limit: int) -> str:
    return f"compact at {limit}"
