"""Readings as each host leaves them."""

import json
from datetime import datetime, timezone

from bridge.system import files


def stamp(seconds):
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def claude_reports(home, seen, marketplace="leadline", **windows):
    """Each window is a kind, such as `five_hour`, with its percentage and its reset."""
    values = {
        kind: {"version": 1, "percentUsed": used, "resetsAt": stamp(resets), "seenAt": stamp(seen)}
        for kind, (used, resets) in windows.items()
    }
    files.write(path := home / f".claude/plugins/store/leadline_{marketplace}-0a1b.json", json.dumps(values, indent=2))
    return path


def codex_reports(chat, *windows, limit="codex"):
    """Gives the chat's last reply these windows, each its minutes, percentage and reset."""
    fields = [
        {"used_percent": used, "window_minutes": minutes, "resets_at": resets} for minutes, used, resets in windows
    ]
    primary, secondary = [*fields, None, None][:2]
    chat.records[-1]["payload"]["rate_limits"] = {"limit_id": limit, "primary": primary, "secondary": secondary}
    return chat
