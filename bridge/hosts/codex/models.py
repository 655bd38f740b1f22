"""The model that Codex will use, checked against its own list, and the size of that model's window."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...system import files, paths
from ...system.errors import LeadlineError, UsageError
from .folders import codex_home
from .server import Json, Server

USUAL_WINDOW = 258_400  # what Codex itself assumes of a model that it does not know
_FORMAT = 1
_CACHE_SECONDS = 86_400


class Choice(NamedTuple):
    model: str
    named: bool  # by the user, for this hand-off
    effort: str


def config(server: Server, folder: Path) -> Json:
    return dict(server.call("config/read", cwd=str(folder)).get("config") or {})


def choose(server: Server, settings: Json, name: str = "", effort: str = "") -> Choice:
    model = settings.get("model") or ""
    if model and not name and not effort:
        return Choice(model, False, "")
    listed = _all_models(server)
    if name and name != model:
        model = match(name, listed)
    model = model or next((entry["model"] for entry in listed if entry.get("isDefault")), "")
    efforts = [
        option["reasoningEffort"]
        for entry in listed
        if entry["model"] == model or model not in (other["model"] for other in listed)
        for option in entry.get("supportedReasoningEfforts", ())
    ]
    if effort and effort.lower() not in efforts:
        raise UsageError(f"{model} has no effort {effort!r}. Choose one of: {', '.join(dict.fromkeys(efforts))}.")
    return Choice(model, bool(name), effort.lower())


def match(name: str, listed: Sequence[Json]) -> str:
    """A model by its id or by whole parts of it ("sol", "6.1-sol"). Of several, the one that Codex lists first."""
    wanted = "-".join(name.lower().split())
    offered: list[str] = [entry["model"] for entry in listed if not entry.get("hidden")]
    exact: list[str] = [entry["model"] for entry in listed if entry["model"].lower() == wanted]
    for model in exact or [model for model in offered if re.search(f"(^|-){re.escape(wanted)}($|-)", model.lower())]:
        return model
    raise UsageError(f"Codex has no model {name!r}. Choose one of: {', '.join(offered)}.")


def window(server: Server, settings: Json, model: str) -> int:
    """How many tokens the model can be given before Codex compacts or refuses them."""
    size = settings.get("model_context_window") or _windows(server).get(model) or USUAL_WINDOW
    return int(min(size, settings.get("model_auto_compact_token_limit") or size))


def cache_file() -> Path:
    return paths.cache() / "codex-windows.json"


def _all_models(server: Server) -> list[Json]:
    page = server.call("model/list", includeHidden=True)
    listed = list(page["data"])
    while page.get("nextCursor"):
        page = server.call("model/list", includeHidden=True, cursor=page["nextCursor"])
        listed += page["data"]
    return listed


def _windows(server: Server) -> dict[str, int]:
    """Each model's context window. Only `codex debug models` gives them, and that is slow, so they are cached."""
    source = [server.version(), str(codex_home())]
    with suppress(LeadlineError, KeyError, TypeError, ValueError):
        cached = files.read_record(cache_file(), _FORMAT) or {}
        if cached["source"] == source and 0 <= time.time() - cached["time"] < _CACHE_SECONDS:
            return {model: int(size) for model, size in cached["windows"].items()}
    try:
        windows = {
            entry["slug"]: entry["context_window"] * entry.get("effective_context_window_percent", 100) // 100
            for entry in json.loads(server.codex.output("debug", "models", timeout=15))["models"]
            if entry.get("context_window")
        }
    except (LeadlineError, KeyError, TypeError, ValueError):
        return {}
    with suppress(OSError):
        files.write_record(cache_file(), _FORMAT, {"source": source, "time": time.time(), "windows": windows})
    return windows
