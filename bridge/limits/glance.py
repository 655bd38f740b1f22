"""Whether a window may be nearly used up. This runs on every prompt, so it does without `json` and `pathlib`."""

import os
import time

NEARLY_USED = 90  # percent
_TAIL = 1 << 17  # bytes: a rollout's last reading is followed only by the end of one turn and the start of the next
_FRESH = 86_400  # seconds: a store that is older is renewed by this prompt's reply, or is no longer in use


def claude_stores() -> list[str]:
    """The files in which Claude Code keeps what hooks/limits.js stores, one for each marketplace."""
    home = os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")
    plugins = os.path.expanduser(os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or os.path.join(home, "plugins"))
    folder = os.path.join(plugins, "store")
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return [os.path.join(folder, name) for name in names if name.startswith("leadline_") and name.endswith(".json")]


def is_nearly_used(percent: float) -> bool:
    """At 100% the host says so itself."""
    return NEARLY_USED <= percent < 100


def may_be_near_in(transcript: str) -> bool:
    """Whether the host that writes this transcript may be near a limit. `warning.due` has the last word."""
    try:
        if os.path.basename(transcript).startswith("rollout-"):
            reading = _tail(transcript).rpartition(b'"rate_limits":{')[2].partition(b"\n")[0]
            return _any_near(reading, b'"used_percent":')
        fresh = (store for store in claude_stores() if time.time() - os.stat(store).st_mtime < _FRESH)
        return any(_any_near(_tail(store), b'"percentUsed":') for store in fresh)
    except (OSError, ValueError):
        return False


def _any_near(text: bytes, key: bytes) -> bool:
    return any(is_nearly_used(float(rest.partition(b",")[0])) for rest in text.split(key)[1:])


def _tail(path: str) -> bytes:
    with open(path, "rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL))
        return file.read()
