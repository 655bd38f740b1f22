"""What `leadline doctor` looks at. Each check runs the thing that it reports on, and changes nothing."""

from __future__ import annotations

import difflib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from .. import __version__
from ..documents import options as documents
from ..handoff import options as handoff
from ..hosts.claude.folders import claude_home
from ..hosts.codex import program as codex_program
from ..hosts.codex.folders import codex_home
from ..hosts.codex.server import Server
from ..pricing.catalog import Catalog
from ..runtime import build, environment, health
from ..runtime.extras import EXTRAS
from ..system import files, paths, processes, settings, wording
from ..system.errors import LeadlineError, explain
from ..transcripts import options as transcripts
from ..usage import options as usage

SETTINGS: tuple[settings.Setting[Any], ...] = (
    *documents.SETTINGS,
    *handoff.SETTINGS,
    *usage.SETTINGS,
    *transcripts.SETTINGS,
)
OTHER_VARIABLES = ("LEADLINE_HOME", "LEADLINE_RUNTIME", "LEADLINE_DEBUG", "LEADLINE_TOOLS", "LEADLINE_PYTHON")


class State(str, Enum):
    OK = "ok"
    NOTE = "note"  # a part is missing that not everyone needs
    PROBLEM = "problem"


class Check(NamedTuple):
    name: str
    state: State
    detail: str
    fix: str = ""


class InForce(NamedTuple):
    name: str
    value: str
    source: str


def checks() -> list[Check]:
    parts = {
        "Leadline": _itself,
        "Libraries": _libraries,
        "Claude Code": _claude,
        "Codex": _codex,
        "Prices": _prices,
        "Folders": _folders,
        "Settings": _settings,
    }
    with ThreadPoolExecutor(len(parts)) as pool:
        return [check for found in pool.map(_attempt, parts, parts.values()) for check in found]


def settings_in_force() -> list[InForce]:
    found = []
    for setting in SETTINGS:
        try:
            value, source = setting.resolve()
            found.append(InForce(setting.name, settings.spelled(value), source))
        except (LeadlineError, OSError):
            found.append(InForce(setting.name, "not valid", "see above"))
    return found


def _attempt(name: str, part: Callable[[str], Iterator[Check]]) -> list[Check]:
    try:
        return list(part(name))
    except Exception as error:
        return [Check(name, State.PROBLEM, explain(error))]


def _itself(name: str) -> Iterator[Check]:
    python = f"Python {sys.version.split()[0]} at {sys.executable}"
    yield Check(name, State.OK, f"{__version__} in {paths.PACKAGE}, on {python}")


def _libraries(name: str) -> Iterator[Check]:
    found = environment.current()
    if not found:
        if paths.runtime().is_dir() and build.is_running():
            yield Check(name, State.NOTE, "being installed now", "`leadline setup` waits for that to end.")
        elif failure := build.last_failure():
            yield Check(name, State.PROBLEM, failure)
        else:
            yield Check(name, State.NOTE, "not installed yet", "Run `leadline setup`, or start Claude Code.")
        return
    health.check(found)
    where = sys.prefix if environment.came_with_libraries() else environment.folder()
    yield Check(name, State.OK, f"they load on Python {found.build.split()[0]}, from {where}")
    for extra in EXTRAS:
        if extra.is_installed():
            yield Check(name, State.OK, f"{extra.name} is installed")
        elif extra.wanted_file.exists():
            yield Check(name, State.PROBLEM, f"{extra.name} is missing", f"Run `leadline setup --{extra.name}`.")
        else:
            yield Check(name, State.OK, f"{extra.name} is not installed; `leadline setup --{extra.name}` adds it")


def _claude(name: str) -> Iterator[Check]:
    program = processes.find_program("claude")
    if not program:
        yield Check(name, State.NOTE, "not on PATH", "Install it with `npm install -g @anthropic-ai/claude-code`.")
        return
    done = subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    if done.returncode or not done.stdout.split():
        yield Check(name, State.PROBLEM, f"{program} does not start", "Install it again.")
        return
    version = done.stdout.split()[0].decode(errors="replace")
    yield Check(name, State.OK, f"{version} at {program}, with its home in {claude_home()}")
    yield from _claude_plugin("Plugin")


def _claude_plugin(name: str) -> Iterator[Check]:
    project = Path(".claude").absolute()
    enabled, hooks_off = False, None
    for path in claude_home() / "settings.json", project / "settings.json", project / "settings.local.json":
        chosen = files.read_record(path, sys.maxsize) or {}
        enabled = chosen.get("enabledPlugins", {}).get("leadline@leadline", enabled)
        if "disableAllHooks" in chosen:
            hooks_off = path if chosen["disableAllHooks"] else None
    if hooks_off:
        yield Check(name, State.PROBLEM, "Claude Code runs no hooks", f"Remove disableAllHooks from {hooks_off}.")
    elif enabled or os.environ.get("CLAUDE_PLUGIN_ROOT"):
        yield Check(name, State.OK, "enabled in Claude Code")
    else:
        fix = "Run `claude plugin install leadline --marketplace FOLDER`, with the folder or git URL of Leadline."
        yield Check(name, State.NOTE, "not enabled in Claude Code", fix)


def _codex(name: str) -> Iterator[Check]:
    codex = codex_program.find()
    if not codex:
        yield Check(name, State.NOTE, "not on PATH", f"For hand-offs, install it with `{codex_program.INSTALL}`.")
    elif codex_program.is_new_enough(version := codex.version()):
        yield Check(name, State.OK, f"{version} at {codex.path}, with its home in {codex_home()}")
        yield from _codex_plugin("Plugin in Codex", codex)
    else:
        raise codex_program.too_old(version)


def _codex_plugin(name: str, codex: codex_program.Codex) -> Iterator[Check]:
    """Codex skips hooks that the user has not trusted, and any update of the plugin takes that trust away."""
    if not any(codex_home().glob("plugins/cache/*/leadline/*")):
        yield Check(name, State.OK, "not installed; docs/codex.md says how to add it")
        return
    with Server(codex) as server:
        listed = server.call("hooks/list", cwds=[os.getcwd()])["data"]
    hooks = [hook for each in listed for hook in each["hooks"] if (hook.get("pluginId") or "").startswith("leadline@")]
    trust = {hook.get("trustStatus") for hook in hooks}
    review = "Start `codex`, type /hooks, and trust and enable Leadline's."
    if not hooks:
        fix = f"Enable the plugin, and the features `plugins` and `hooks`, in {codex_home() / 'config.toml'}."
        yield Check(name, State.NOTE, "installed, but Codex loads none of its hooks", fix)
    elif "modified" in trust:
        yield Check(name, State.PROBLEM, "its hooks lost Codex's trust when it was updated, so they do not run", review)
    elif "untrusted" in trust:
        yield Check(name, State.PROBLEM, "its hooks do not have Codex's trust yet, so they do not run", review)
    elif not all(hook.get("enabled", True) for hook in hooks):
        yield Check(name, State.NOTE, "some of its hooks are turned off", review)
    else:
        yield Check(name, State.OK, "enabled, and its hooks are trusted")


def _prices(name: str) -> Iterator[Check]:
    yield Check(name, State.OK, Catalog().age())


def _folders(_: str) -> Iterator[Check]:
    for name, folder in ("Data", paths.data()), ("Config", paths.config()), ("Cache", paths.cache()):
        try:
            with tempfile.TemporaryFile(dir=next(filter(Path.exists, (folder, *folder.parents))), buffering=0) as file:
                file.write(bytes(4096))
            yield Check(name, State.OK, f"{folder} ({wording.size(files.size(folder))})")
        except OSError as error:
            fix = "Make it writable, or name another folder in LEADLINE_HOME."
            yield Check(name, State.PROBLEM, f"{folder} cannot be written ({error.strerror})", fix)


def _settings(name: str) -> Iterator[Check]:
    known = [setting.name for setting in SETTINGS]
    given = {key: f"{key} in {settings.config_file()}" for key in settings.stored()}
    for variable in os.environ:
        if variable.startswith("LEADLINE_") and variable not in OTHER_VARIABLES:
            given[variable.removeprefix("LEADLINE_").lower()] = variable
    for key in sorted(given.keys() - known):
        guess = "".join(f"Did you mean {close}? " for close in difflib.get_close_matches(key, known, 1))
        yield Check(name, State.PROBLEM, f"{given[key]} is not a setting", f"{guess}Correct it or remove it.")
    for setting in SETTINGS:
        try:
            setting.value()
        except LeadlineError as error:
            yield Check(name, State.PROBLEM, str(error))
