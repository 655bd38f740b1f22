"""The settings of the usage history."""

from __future__ import annotations

from ..system.settings import Setting, switch

KEEP_HISTORY = Setting(
    "keep_history", True, switch, "whether a host's start saves the usage in new transcripts, at most once a day"
)
SETTINGS = (KEEP_HISTORY,)
