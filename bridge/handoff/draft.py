"""A conversation made ready for Codex's model."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ..hosts.codex import models
from ..hosts.codex.server import Json, Server
from ..pricing.tokens import ratios
from ..system.errors import LeadlineError
from .claude import conversation
from .snapshot import messages as snapshots
from .snapshot import notes
from .snapshot.budget import Losses
from .snapshot.excerpts import Editor
from .snapshot.messages import Snapshot

# Codex compacts at nine tenths of the window, and adds its own instructions and tools to what it is given.
_MOST_OF_WINDOW = 0.75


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
        if not request.transcript.is_file():  # Claude Code writes it only after the first prompt
            raise _nothing_to_hand_over(request.transcript)
        self.conversation = conversation.read(request.transcript)
        if not self.conversation.has_messages():
            if self.conversation.damaged:
                raise LeadlineError(
                    f"{request.transcript} is not a Claude Code transcript, which has one JSON record on each line. "
                    "Check the path, or choose a conversation with --pick."
                )
            raise _nothing_to_hand_over(request.transcript)
        self.folder, self._old_folder = conversation.project_folder(request.transcript, self.conversation.folders)
        self.title = snapshots.title(self.conversation.title, masking=request.masking) or "From Claude Code"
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
        steps = self.conversation.steps[step:]
        return snapshots.prepare(steps, self._note, limit=limit, model=self.choice.model, masking=self.request.masking)

    def last_request(self) -> str:
        prompts = (step.body for step in reversed(self.conversation.steps) if step.kind == "user")
        return snapshots.title(next(prompts, ""), masking=self.request.masking)

    def left_out(self, losses: Losses, masked: int) -> list[str]:
        return snapshots.left_out(losses, masked) + self.conversation.left_out

    def _note(self, room: int, editor: Editor) -> str:
        talk = self.conversation
        facts = [f"Project folder: {self.folder}" + f" (paths above say {self._old_folder})" * bool(self._old_folder)]
        if talk.folders and not self._old_folder and talk.folders[0] != str(self.folder):
            facts.append(f"Claude's shell was last in: {talk.folders[0]}")
        if talk.git_branch not in ("", "HEAD"):
            facts.append(f"Git branch: {talk.git_branch}")
        if talk.at_limit:
            facts.append("Claude stopped at a usage limit.")
        return notes.for_codex(talk.steps, facts, self.request.note, room, editor)


def _nothing_to_hand_over(transcript: Path) -> LeadlineError:
    return LeadlineError(
        f"Conversation {transcript.stem[:8]} has no messages yet, so there is nothing to hand over. "
        "Start `codex` yourself, or choose another with `leadline to-codex --pick`."
    )


def _limit(budget: int | None, window: int) -> int:
    return min(budget or window // 2, int(window * _MOST_OF_WINDOW))
