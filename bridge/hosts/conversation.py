"""The conversation that Leadline is working for, in either host: its own folder, and what its model may read."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from . import identity
from .identity import Host


class Permissions(Protocol):
    sources: list[str]  # the files that hold rules, or would if they existed
    doubt: str  # why there may be more rules than Leadline can see, if there may

    def refusal(self, path: Path) -> str | None:
        """Why a file's content must not reach the model, if it must not."""

    def rule_against(self, path: Path) -> str | None:
        """The refusal, if it comes from a rule about the path and not from how the host was started."""

    def needs_no_prompt(self, path: Path) -> bool:
        """Whether the model can read a file, which is not refused, without the user being asked."""

    def refused_inside(self, archive: Path) -> tuple[str, ...]:
        """Patterns for the files in an archive that a rule would cover if they were unpacked beside it."""


class Conversation(NamedTuple):
    id: str  # fit for a file's name
    permissions: Permissions
    folder: Path | None = None  # the host's own folder for it, which the model reads without a prompt


def of_hook(event: Mapping[str, Any]) -> Conversation:
    transcript, session = event.get("transcript_path"), id_of(event.get("session_id", ""))
    if identity.of_event(event) is Host.CODEX:
        return _in_codex(session, transcript)
    from .claude import session as claude

    policy = claude.policy(session, transcript, event.get("cwd") or os.getcwd(), event.get("permission_mode", ""))
    return Conversation(session, policy, Path(transcript).parent / session if transcript else None)


def of_command(transcript: Path | None = None) -> Conversation | None:
    """The conversation that runs this command: in its model's shell or, with a `transcript`, as a slash command."""
    host = identity.of_event({"transcript_path": transcript}) if transcript else identity.of_shell()
    if host is Host.CLAUDE:
        from .claude import session as claude

        session = id_of(transcript.stem if transcript else os.environ.get("CLAUDE_CODE_SESSION_ID", ""))
        found = str(transcript) if transcript else claude.transcript_of(session)
        policy = claude.policy(session, found, os.getcwd(), "", in_shell=not transcript)
        return Conversation(session, policy, Path(found).with_suffix("") if found and os.path.isabs(found) else None)
    if host is Host.CODEX:
        from .codex.permissions import rollout_of

        if transcript:  # its name ends with the thread's id, which has five parts
            return _in_codex(id_of("-".join(transcript.stem.split("-")[-5:])), str(transcript))
        thread = id_of(os.environ["CODEX_THREAD_ID"])  # a subagent has its own, and shares the session's documents
        return _in_codex(id_of(os.environ.get("CODEX_SESSION_ID") or thread), rollout_of(thread), in_shell=True)
    return None


def id_of(session: object) -> str:
    return "".join(c for c in str(session) if c.isalnum() or c in "-_") or "unnamed"


def _in_codex(thread: str, rollout: str | None, *, in_shell: bool = False) -> Conversation:
    from .codex.permissions import Profile

    return Conversation(thread, Profile(rollout, is_enforced=in_shell))
