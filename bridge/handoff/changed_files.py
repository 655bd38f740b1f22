"""The files that a conversation changed: by its edits, by its commands, and as the project's folder shows."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..hosts.codex.program import NO_WINDOW
from ..system import paths, processes
from ..transcripts.agents import CLAUDE
from .snapshot import steps as forms
from .snapshot.steps import Step

_SHELLS = "|".join([*CLAUDE.tools_that("shell"), forms.SHELL])
_RUNS_A_COMMAND = rf"(?:{_SHELLS})(?: \([\w ]+\))?: |{forms.USER_RAN}: (?!/)"  # one that failed may have written too
_MAY_WRITE = r">|\b(?:sed|perl|rm|mv|cp|touch|tee)\b"
_LONGEST_COMMAND = 2_000
_MOST_FILES = 50_000  # that are looked at in a project
_GIT_SECONDS = 5
_GENERATED = ("node_modules", "__pycache__", "venv", "target", "build", "dist")


def lists(
    steps: Sequence[Step], folder: Path, since: float | None, by_subagents: Sequence[str] = ()
) -> list[tuple[str, list[str]]]:
    """Each list with its heading. A file is in the first that knows it. `since` is when the work began."""
    edited = [step.subject.partition(" (moved from ")[0] for step in steps if step.kind == "changed"]
    commands = [step.subject for step in steps if step.kind == "ran" and re.match(_RUNS_A_COMMAND, step.head)]
    modified = _modified(folder, since) if since and (commands or by_subagents) else ()
    summarised = "" if forms.last(steps, "noted", forms.SUMMARY) is None else " since the summary"
    known: set[str] = set()

    def new(names: Iterable[str]) -> list[str]:
        found = {os.path.normpath(os.path.join(folder, name)): name for name in dict.fromkeys(names)}
        unknown = [name for path, name in found.items() if path not in known]
        known.update(found)
        return unknown

    return [
        (f"Files edited{summarised}", new(edited)),
        ("Files that subagents changed", new(by_subagents)),
        ("Files that commands wrote, moved or removed", new(name for line in commands for name in written_by(line))),
        ("Other files modified since this work began, by a command or by the user", new(modified)),
    ]


def written_by(command: str) -> Iterator[str]:
    """The files that a command line names as changed. What a program such as a formatter changes is not in it."""
    line = command[:_LONGEST_COMMAND]
    if "<<" in line:  # the lines after it are a document
        line = line[: line.find("\n", line.find("<<")) + 1 or None]
    if not re.search(_MAY_WRITE, line):
        return
    lexer = shlex.shlex(line.replace("\n", " ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words: list[str] = []
    folder = ""
    with suppress(ValueError):  # a quote that is not closed
        for word in (*lexer, ";"):
            if word in (";", "&&", "||", "|", "&", "(", ")"):
                if words[:1] == ["cd"]:
                    folder = os.path.join(folder, "".join(words[1:2]))
                names = (name for name in _targets(words) if not name.startswith(("/dev/", "/tmp/", "$", "&")))
                yield from (os.path.join(folder, name) for name in names if name)
                words = []
            else:
                words.append(word)


def _targets(words: list[str]) -> list[str]:
    redirected = [name for sign, name in zip(words, words[1:]) if sign in (">", ">>", "&>")]
    end = next((at for at, word in enumerate(words) if word.startswith(("<", ">", "&>"))), len(words))
    words = words[: end - (end < len(words) and words[end - 1] in ("1", "2"))]
    program, *arguments = (words[1:] if words[:1] in (["git"], ["sudo"]) else words) or [""]
    named = [word for word in arguments if word and not word.startswith("-")]
    if program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", word) for word in arguments):
        return redirected + named[max(1, arguments.count("-e")) :]
    return redirected + (named[-1:] if program == "cp" else named if program in ("rm", "mv", "touch", "tee") else [])


def _modified(folder: Path, since: float) -> Iterator[str]:
    for name in sorted(islice(_project_files(folder), _MOST_FILES)):
        with suppress(OSError):
            if os.lstat(os.path.join(folder, name)).st_mtime > since:
                yield name


def _project_files(folder: Path) -> Iterator[str]:
    """Without what git ignores or, outside a repository, what is hidden or usually generated."""
    if paths.repository_root(folder) and (git := processes.find_program("git")):
        listing = [git, "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        with suppress(OSError, subprocess.TimeoutExpired):
            done = subprocess.run(
                listing, cwd=folder, input=b"", capture_output=True, timeout=_GIT_SECONDS, creationflags=NO_WINDOW
            )
            yield from filter(None, os.fsdecode(done.stdout).split("\0"))
    elif folder not in (Path.home(), *Path.home().parents):
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(".") and name not in _GENERATED]
            yield from (os.path.relpath(os.path.join(parent, name), folder) for name in names)
