"""Gives documents to a conversation's model, with no more access than its Read tool has."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path

from ..hosts.claude.folders import claude_home
from ..hosts.claude.permissions import command_line
from ..hosts.claude.permissions.policy import Policy
from ..hosts.claude.permissions.scopes import UnreadableSettingsError
from .cache import copies, entries
from .model import Document, Withheld, file_names

_USUAL_FILES = ("document.md", "page-1.png", "page-1.jpg")
_WOULD_SKIP_THE_PROMPT = (
    "Reading it needs permission, but reading its Markdown in Leadline's cache would not. Name it with @ to allow that."
)


class Conversation:
    """`folder` is its own, beside its transcript. In place of a policy it may have the reason why there is none."""

    def __init__(self, folder: Path | None, policy: Policy | Withheld) -> None:
        self._folder, self._policy = folder, policy

    @classmethod
    def of_hook(cls, transcript: str | None, session: str, cwd: str, mode: str) -> Conversation:
        folder = Path(transcript).parent / session if transcript and _is_id(session) else None
        try:
            flags = command_line.of_host()
        except OSError as error:
            cause = f"The rules on Claude Code's command line cannot be read ({error.strerror or error})."
            return cls(folder, Withheld(f"{cause} Run `leadline convert` on it in a terminal."))
        return cls(folder, _policy(os.environ.get("CLAUDE_PROJECT_DIR") or cwd, cwd, flags, mode))

    @classmethod
    def of_shell(cls) -> Conversation:
        """The conversation whose Bash tool is running this command."""
        session = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
        transcripts = claude_home().glob(f"projects/*/{session}.jsonl")
        transcript = next(transcripts, None) if _is_id(session) else None
        flags: command_line.Flags = {}
        with suppress(OSError):  # a sandbox hides the host, and enforces the deny rules itself
            flags = command_line.of_host()
        project = _first_folder(transcript) or os.getcwd()
        return cls(transcript.with_suffix("") if transcript else None, _policy(project, os.getcwd(), flags, "default"))

    def check(self, source: Path, *, attached: bool = False) -> Withheld | None:
        """Why a document must not be converted, if it must not."""
        if isinstance(self._policy, Withheld):
            return self._policy
        if reason := self._policy.refusal(source):
            if self._folder:
                copies.withdraw(source, self._folder)
            return Withheld(reason)
        if attached or self._policy.needs_no_prompt(source):
            return None
        results = (entries.root() / ("0" * entries.KEY_LENGTH) / name for name in _USUAL_FILES)
        return Withheld(_WOULD_SKIP_THE_PROMPT) if any(map(self._policy.needs_no_prompt, results)) else None

    def place(self, document: Document, *, attached: bool = False) -> Document:
        """The document, with its files where Read asks for permission only if it would for the original."""
        names = file_names(document.conversion)
        if not (names and self._folder and isinstance(self._policy, Policy)):
            return document
        if attached or self._policy.needs_no_prompt(document.source):
            with suppress(OSError):  # the cache still serves, with a prompt
                if not self._policy.rule_against(copies.destination(document, self._folder) / names[0]):
                    return copies.make(document, self._folder)
        return document


def _policy(project: str, cwd: str, flags: command_line.Flags, mode: str) -> Policy | Withheld:
    try:
        return Policy(project, cwd, flags, mode)
    except UnreadableSettingsError as error:
        return Withheld(str(error))


def _is_id(session: str) -> bool:
    return session.replace("-", "").replace("_", "").isalnum()


def _first_folder(transcript: Path | None) -> str | None:
    """Where the conversation began. The Bash tool is not told, and may have moved since."""
    with suppress(OSError, ValueError), open(transcript or "", "rb") as lines:
        return next((str(json.loads(line).get("cwd") or "") for line in lines if b'"cwd"' in line), None)
    return None
