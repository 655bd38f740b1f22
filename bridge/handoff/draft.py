"""A conversation made ready for Codex's model."""

from __future__ import annotations

from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..hosts.codex import models
from ..hosts.codex.server import Json, Server
from ..pricing.tokens import ratios
from ..system import lines
from ..system.errors import LeadlineError
from ..transcripts.agents import AGENTS, CLAUDE, CODEX
from . import changed_files, instructions
from .claude import conversation, subagents
from .snapshot import messages as snapshots
from .snapshot import notes
from .snapshot.budget import Losses
from .snapshot.messages import Snapshot
from .snapshot.whole import Whole

# Codex compacts at nine tenths of the window, and adds its own instructions and tools to what it is given.
_MOST_OF_WINDOW = 0.75
_OPENING_LINES = 20  # which show whose transcript a file is


class Request(NamedTuple):
    transcript: Path
    note: str = ""
    model: str = ""
    effort: str = ""
    budget: int | None = None
    masking: bool = True


class Draft:
    """It is sized for Codex's usual model until `size_for` has asked Codex."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.conversation = talk = _read(request.transcript)
        self.folder, self._old_folder = conversation.project_folder(request.transcript, talk.folders)
        self.whole = Whole(talk.steps, masking=request.masking)
        self.title = snapshots.title(talk.title, self.whole) or "From Claude Code"
        self.settings: Json = {}
        self.choice = models.Choice(request.model or "gpt", False, "")
        self.limit = _limit(request.budget, models.USUAL_WINDOW)
        self._snapshot: Snapshot | None = None

    def size_for(self, server: Server) -> None:
        """Ask Codex for its model and window. A snapshot that was made before is kept if it still holds."""
        assumed = ratios.family_of(self.choice.model), self.limit
        self.settings = models.config(server, self.folder)
        self.choice = models.choose(server, self.settings, self.request.model, self.request.effort)
        self.limit = _limit(self.request.budget, models.window(server, self.settings, self.choice.model))
        if assumed != (ratios.family_of(self.choice.model), self.limit):
            self._snapshot = None

    @property
    def snapshot(self) -> Snapshot:
        self._snapshot = self._snapshot or self.since(0, self.limit)
        return self._snapshot

    @property
    def remarks(self) -> list[str]:
        lowered = f"The budget is {self.limit:,} tokens: with more, the model would compact."
        moved = f"The project is no longer at {self._old_folder}, so the thread is in {self.folder}."
        return [lowered] * ((self.request.budget or 0) > self.limit) + [moved] * bool(self._old_folder)

    def since(self, step: int, limit: int) -> Snapshot:
        talk = self.conversation
        given = [one for one in talk.steps[step:] if one.kind == "given"]
        if not (talk.has_instructions or step):
            given[:0] = instructions.on_disk(self.request.transcript, self.folder)
        briefing = self._briefing._replace(instructions=instructions.for_codex(given, self.folder))
        return snapshots.prepare(self.whole, briefing, limit=limit, model=self.choice.model, start=step)

    def last_request(self) -> str:
        prompts = (step.body for step in reversed(self.whole.steps) if step.kind == "user")
        return snapshots.title(next(prompts, ""), self.whole)

    def left_out(self, losses: Losses, masked: int) -> list[str]:
        return snapshots.left_out(losses, masked) + self.conversation.left_out

    @cached_property
    def _briefing(self) -> notes.Briefing:
        talk = self.conversation
        facts = [f"Project folder: {self.folder}" + f" (paths above say {self._old_folder})" * bool(self._old_folder)]
        if talk.folders and not self._old_folder and talk.folders[0] != str(self.folder):
            facts.append(f"Claude's shell was last in: {talk.folders[0]}")
        if talk.git_branch not in ("", "HEAD"):
            facts.append(f"Git branch: {talk.git_branch}")
        by_subagents = subagents.changes(self.request.transcript, talk.began or 0)
        files = changed_files.lists(talk.steps, self.folder, None if self._old_folder else talk.began, by_subagents)
        return notes.Briefing(CLAUDE.title, facts + talk.facts, self.request.note, talk.answered, files)


def _read(transcript: Path) -> conversation.Conversation:
    if not transcript.is_file():  # Claude Code writes it only after the first prompt
        raise _nothing_to_hand_over(transcript)
    if (talk := conversation.read(transcript)).has_messages():
        return talk
    if what := _other_kind(transcript):
        raise LeadlineError(f"{transcript} is {what}, or choose a conversation of Claude Code's with --pick.")
    if talk.damaged:
        raise LeadlineError(
            f"{transcript} is not a Claude Code transcript, which has one JSON record on each line. "
            "Check the path, or choose a conversation with --pick."
        )
    raise _nothing_to_hand_over(transcript)


def _other_kind(path: Path) -> str:
    """What a file is instead, and what to do with it."""
    with open(path, "rb") as file:
        opening = list(islice(lines.forwards(file), _OPENING_LINES))
    if opening and opening[0].startswith(b"SQLite format 3"):
        return "a database, such as OpenCode keeps, and no transcript. Check the path"
    records = list(filter(None, map(lines.decode, opening)))
    agent = next((agent for record in records for agent in AGENTS.values() if agent.wrote(record)), None)
    if agent is CODEX or path.name.endswith(".jsonl.zst"):
        return "a thread of Codex's. Bring it to Claude Code with `leadline from-codex`"
    if agent and agent is not CLAUDE:
        return f"a transcript of {agent.title}'s, which cannot be handed off. Check the path"
    if any(record.get("isSidechain") for record in records):
        return "a subagent's transcript. Name that of the conversation which started it"
    return ""


def _nothing_to_hand_over(transcript: Path) -> LeadlineError:
    return LeadlineError(
        f"Conversation {transcript.stem[:8]} has no messages yet, so there is nothing to hand over. "
        "Start `codex` yourself, or choose another with `leadline to-codex --pick`."
    )


def _limit(budget: int | None, window: int) -> int:
    return min(budget or window // 2, int(window * _MOST_OF_WINDOW))
