"""Shows that all is as it was when a thread was last read back, so that a repeat need not start Codex."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from ..hosts.codex import state
from ..hosts.codex.folders import codex_home
from ..hosts.codex.program import Codex
from ..system.errors import LeadlineError
from .draft import Draft
from .records import Sent, digest


def seal(sent: Sent, draft: Draft, codex: Codex) -> str:
    """A digest of the thread's bytes and of all that decided them. Empty if the thread is not in Codex's list."""
    try:
        thread = state.Index({"sqlite_home": sent.database}).thread(sent.thread_id)
        if not thread or thread.archived:
            return ""
        content = hashlib.sha256(thread.rollout.read_bytes()).hexdigest()
    except (OSError, LeadlineError):
        return ""
    request = draft.request
    asked = request.model, request.effort, request.budget, request.masking, draft.folder, os.getenv("CODEX_SQLITE_HOME")
    configured = Path(codex.native), codex_home() / "config.toml", draft.folder / ".codex/config.toml"
    return digest(content, repr(asked), *map(_stamp, configured))


def is_intact(sent: Sent, draft: Draft, codex: Codex) -> bool:
    """A model must be checked against Codex's list, and images may have to be saved again, so neither is sealed."""
    if draft.request.model or draft.request.effort or draft.conversation.pictures:
        return False
    return bool(sent.seal) and sent.seal == seal(sent, draft, codex)


def _stamp(path: Path) -> str:
    return str(path.stat().st_mtime_ns) if path.exists() else ""
