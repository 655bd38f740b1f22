"""The links and copies that sync has put in Codex's skill folders. It changes nothing there that is not on record."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..system import files, paths
from .plan import Action

FORMAT = 1


class InstalledSkills:
    def __init__(self) -> None:
        self._path = paths.data() / "sync.json"
        self._placed: dict[str, str] = (files.read_record(self._path, FORMAT) or {}).get("placed", {})

    def placed_in(self, root: Path) -> list[Path]:
        return [path for path in map(Path, self._placed) if path.parent == root and self.is_ours(path)]

    def is_ours(self, target: Path) -> bool:
        """Whether we put it there, and it is unchanged since."""
        return os.path.lexists(target) and self._placed.get(str(target)) == _state(target)

    def link(self, source: Path, target: Path, contents: Sequence[Path], *, relative: bool) -> Action:
        """Windows lets few users make links. They get a copy of `contents`."""
        target.parent.mkdir(parents=True, exist_ok=True)
        to = os.path.relpath(source, target.parent) if relative else str(source)
        self._placed[str(target)] = f"link {to}"  # first, or after a kill the link would never be known as ours
        self._save()
        try:
            os.symlink(to, target, target_is_directory=True)
        except FileExistsError:
            raise
        except OSError:
            return self.copy(source, target, contents)
        self._record(target)
        return Action.LINK

    def copy(self, source: Path, target: Path, contents: Sequence[Path]) -> Action:
        with tempfile.TemporaryDirectory(prefix=".leadline-", dir=target.parent.parent) as drafts:
            draft = Path(drafts, "new")
            for path in contents:
                (draft / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, draft / path.relative_to(source))
            if self.is_ours(target):
                target.rename(Path(drafts, "old"))
            self._placed[str(target)] = _state(draft)  # first, or after a kill the copy would never be known as ours
            self._save()
            draft.rename(target)
        return Action.COPY

    def remove(self, target: Path) -> Action:
        if self.is_ours(target):
            (os.unlink if target.is_symlink() else shutil.rmtree)(target)
        self._record(target)
        return Action.REMOVE

    def _record(self, target: Path) -> None:
        self._placed.pop(str(target), None)
        if os.path.lexists(target):
            self._placed[str(target)] = _state(target)
        self._save()

    def _save(self) -> None:
        files.write_record(self._path, FORMAT, {"placed": self._placed}, durable=True)


def contents_of(folder: Path) -> list[Path]:
    found = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(path for path in found if path.is_file() and not {".git", "__pycache__"} & set(path.parts))


def digest(folder: Path, contents: Sequence[Path]) -> str:
    found = hashlib.sha256()
    for path in contents:
        found.update(os.fsencode(path.relative_to(folder)) + b"\0" + hashlib.sha256(path.read_bytes()).digest())
    return found.hexdigest()


def _state(target: Path) -> str:
    return f"link {os.readlink(target)}" if target.is_symlink() else f"copy {digest(target, contents_of(target))}"
