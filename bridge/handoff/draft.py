"""A conversation made ready for Codex's model."""

from __future__ import annotations

from functools import cached_property

from ..errors import LeadlineError
from . import notes
from . import snapshot as snapshots
from .budget import Losses
from .claude import conversation
from .codex import models
from .codex.server import Json, Server
from .excerpts import Editor
from .outbound import Request, nothing_to_hand_over
from .snapshot import Snapshot

# Codex compacts at nine tenths of the window, and adds its own instructions and tools to what it is given.
_MOST_OF_WINDOW = 0.75


class Draft:
    def __init__(self, request: Request, server: Server | None) -> None:
        self.request = request
        self.conversation = conversation.read(request.transcript)
        if not self.conversation.has_messages():
            if self.conversation.damaged:
                raise LeadlineError(
                    f"{request.transcript} is not a Claude Code transcript, which has one JSON record on each line. "
                    "Check the path, or choose a conversation with --pick."
                )
            raise nothing_to_hand_over(request.transcript)
        self.folder, self._old_folder = conversation.project_folder(request.transcript, self.conversation.folders)
        self.settings: Json = {}
        self.choice, window = models.Choice(request.model or "gpt", False, ""), models.USUAL_WINDOW
        if server:
            self.settings = models.config(server, self.folder)
            self.choice = models.choose(server, self.settings, request.model, request.effort)
            window = models.window(server, self.settings, self.choice.model)
        self.limit = min(request.budget or window // 2, int(window * _MOST_OF_WINDOW))
        self.remarks = []
        if request.budget and request.budget > self.limit:
            self.remarks.append(f"The budget is {self.limit:,} tokens: with more, {self.choice.model} would compact.")
        if self._old_folder:
            self.remarks.append(f"The project is no longer at {self._old_folder}, so the thread is in {self.folder}.")

    @cached_property
    def snapshot(self) -> Snapshot:
        return self.since(0, self.limit)

    def since(self, step: int, limit: int) -> Snapshot:
        steps = self.conversation.steps[step:]
        return snapshots.prepare(steps, self._note, limit=limit, model=self.choice.model, masking=self.request.masking)

    @cached_property
    def title(self) -> str:
        return snapshots.title(self.conversation.title, masking=self.request.masking) or "From Claude Code"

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
