"""Builds the private environment: check, lock, check again, install, try it, and mark it ready last."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from ..system import files, paths, processes
from ..system.errors import LeadlineError, explain
from . import health, installed
from .extras import EXTRAS, Extra
from .installed import Environment
from .installer import Installer, fetched_folders, python_in

LONGEST_WAIT = 1800


class StillBuildingError(LeadlineError):
    """The background build has not finished yet."""


def main() -> int:
    """The background build. Whoever needs the environment next reads why it failed."""
    try:
        with files.locked(_lock_file(), wait=0) as lock:
            _build_once(Installer(lock, quiet=True))
    except (LeadlineError, OSError):
        return 1
    return 0


def in_foreground(*, again: bool = False) -> Environment:
    if is_running():
        print("Waiting for the set-up that is already running...", file=sys.stderr)
    with files.locked(_lock_file(), wait=LONGEST_WAIT) as lock:
        if again:
            installed.ready_file().unlink(missing_ok=True)
        return _build_once(Installer(lock, quiet=False))


def in_background(wait: float) -> Environment:
    earlier, since = last_failure(), _failure_stamp()
    deadline = time.monotonic() + (0 if earlier else wait)  # what has just failed, as when offline, is not waited for
    start()
    while not (found := installed.current()):
        if _failure_stamp() not in (since, None):
            raise LeadlineError(last_failure())
        if time.monotonic() >= deadline:
            if earlier:
                raise LeadlineError(f"{earlier}\nLeadline is trying again in the background.")
            raise StillBuildingError("Leadline is still installing its libraries. `leadline setup` shows the progress.")
        time.sleep(0.05)
    return found


def add(extra: Extra) -> None:
    with files.locked(_lock_file(), wait=LONGEST_WAIT) as lock:
        installer = Installer(lock, quiet=False)
        _add(extra, installer, _build_once(installer))


def start() -> None:
    if not is_running():
        processes.start_detached(processes.own_command("runtime.build"))


def is_running() -> bool:
    try:
        with files.locked(_lock_file(), wait=0.05):
            return False
    except files.LockHeldError:
        return True


def last_failure() -> str:
    try:
        return _failure_file().read_text(encoding="utf-8")
    except OSError:
        return ""


def uninstall() -> int:
    """Remove every private environment and the Python fetched for them, and return the bytes freed."""
    with files.locked(_lock_file(), wait=LONGEST_WAIT):
        return _remove_environments() + sum(map(files.remove, fetched_folders()))


def _remove_environments(*, keep: Path | None = None) -> int:
    freed = 0
    # LEADLINE_RUNTIME may name a folder that holds other things too.
    for folder in installed.folder().parent.glob("env-" + "[0-9a-f]" * 8):
        if folder != keep:
            freed += files.remove(folder / installed.ready_file().name) + files.remove(folder)
    return freed


def _build_once(installer: Installer) -> Environment:
    if found := installed.current():
        return found
    folder = installed.folder()
    try:
        installed.ready_file().unlink(missing_ok=True)
        python = installer.create(folder, installed.LOCK)
        installer.step("Checking that the libraries load")
        found = health.describe(python)
        health.check(found)
        libraries, stamp = os.path.relpath(found.libraries, folder), os.stat(found.python).st_mtime_ns
        fields = found._asdict() | {"libraries": libraries, "python_mtime": stamp}
        files.write_record(installed.ready_file(), installed.FORMAT, fields, durable=True)
    except (LeadlineError, OSError) as error:
        message = f"Leadline could not set up its libraries in {folder}.\n{explain(error)}"
        files.remove(folder)
        with suppress(OSError):
            files.write(_failure_file(), message)
        raise LeadlineError(message) from error
    _failure_file().unlink(missing_ok=True)
    _remove_environments(keep=folder)
    for extra in EXTRAS:
        if extra.wanted_file.exists():
            with suppress(LeadlineError):  # the rest works without it, and doctor says that it is missing
                _add(extra, installer, found)
    return found


def _add(extra: Extra, installer: Installer, found: Environment) -> None:
    installer.install(python_in(installed.folder()), extra.lock)
    health.check(found, extra.module)
    extra.ready_file.touch()
    extra.wanted_file.touch()


def _lock_file() -> Path:
    return paths.runtime() / "build.lock"


def _failure_file() -> Path:
    return paths.runtime() / "last-failure.txt"


def _failure_stamp() -> int | None:
    try:
        return _failure_file().stat().st_mtime_ns
    except OSError:
        return None
