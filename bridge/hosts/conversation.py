"""The conversation that Leadline is working for, in either host: its own folder, and what its model may read."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from . import identity
from .claude import session


class Permissions(Protocol):
    def refusal(self, path: Path) -> str | None:
        """Why a file's content must not reach the model, if it must not."""

    def needs_no_prompt(self, path: Path) -> bool:
        """Whether the model can read a file, which is not refused, without the user being asked."""

    def rule_against(self, path: Path) -> str | None:
        """The rule that keeps the model from a file in the conversation's own folder."""


class Conversation(NamedTuple):
    folder: Path | None  # where the model reads without a prompt
    permissions: Permissions


def of_hook(event: Mapping[str, Any]) -> Conversation:
    return Conversation(*session.of_hook(event))


def of_shell() -> Conversation | None:
    """The conversation whose model is running this command, if there is one."""
    return Conversation(*session.of_shell()) if identity.of_shell() is identity.Host.CLAUDE else None
