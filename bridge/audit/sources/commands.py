"""Works out what a shell command line printed: which files, and the output of which programs."""

from __future__ import annotations

import re
from functools import lru_cache

from ...system import file_names
from . import programs, shell
from .kinds import COMMAND, FILE, Excerpt, Origin
from .programs import PRINTERS, QUIET, SHELLS, TERSE, WRAPPERS
from .shell import Command, unquote

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL).match
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)\}?")
_INLINE = re.compile(r"-[a-z]*c|-Command").fullmatch
_CHANGES_FOLDER = frozenset({"cd", "pushd", "Set-Location"})
_SYNTAX = _CHANGES_FOLDER | {"(", ")", "popd", "for", "export"}
_DEEPEST_SHELL = 4
_LONGEST_PATH = 1000
_MOST_FILES = 100  # from one loop variable


@lru_cache(maxsize=1024)
def origin(line: str, folder: str) -> Origin:
    """`folder` is where the line started."""
    walk = _Walk(folder)
    walk.run(line, 0)
    return Origin(tuple(walk.parts) or (Excerpt((COMMAND, walk.quiet or "shell")),), tuple(walk.written))


class _Walk:
    """Follows the working folder and the variables from one command to the next."""

    __slots__ = ("folder", "outer", "parts", "quiet", "variables", "written")

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.outer: list[str] = []
        self.variables: dict[str, list[str]] = {}
        self.parts: list[Excerpt] = []
        self.written: list[str] = []
        self.quiet = ""  # the first quiet program, which names a line that has no other

    def run(self, line: str, depth: int) -> None:
        start = len(self.parts)  # of the current pipeline's parts
        for command in shell.parse(line):
            program, arguments = self._program(command.words)
            if not command.piped:
                start = len(self.parts)
            if not program:
                continue
            if program in _SYNTAX:
                self._follow(program, arguments)
            elif program in SHELLS and depth < _DEEPEST_SHELL and (script := _inline_script(arguments)):
                folder = self.folder
                self.run(script, depth + 1)
                self.folder = folder
            elif command.piped and start < len(self.parts):
                self._filter(start, program, arguments)
            else:
                self._start(command, program, arguments)
            if command.stdout or program == "tee":
                self._write(command, program, arguments, start)

    def _program(self, words: list[str]) -> tuple[str, list[str]]:
        """What is left after assignments and wrappers such as `sudo` and `timeout 5`."""
        valued: tuple[str, ...] | None = None
        for index, word in enumerate(words):
            if word in WRAPPERS:
                valued = WRAPPERS[word]
            elif "=" in word and (found := _ASSIGNMENT(word)):
                self.variables[found[1]] = self._expand(found[2])
            elif valued is None or not (word[0] in "-0123456789" or words[index - 1] in valued):
                if not word.isalnum():
                    word = unquote(word).replace("\\", "/").rpartition("/")[2].removesuffix(".exe")[:40]
                return word, words[index + 1 :]
        return "", words

    def _follow(self, program: str, arguments: list[str]) -> None:
        if program in ("(", "pushd"):
            self.outer.append(self.folder)
        if program in _CHANGES_FOLDER:
            targets = self._paths([word for word in arguments if word not in ("--", "-P", "-L")][:1] or ["~"])
            self.folder = targets[0] if targets and arguments != ["-"] else ""
            self.quiet = self.quiet or program
        elif program in (")", "popd") and self.outer:
            self.folder = self.outer.pop()
        elif program == "for" and arguments:
            values = [value for word in arguments[2 : 2 + _MOST_FILES] for value in self._expand(word)]
            self.variables[arguments[0]] = values[:_MOST_FILES]
        elif program == "export":
            self._program(arguments)

    def _start(self, command: Command, program: str, arguments: list[str]) -> None:
        if program in QUIET:
            self.quiet = self.quiet or program
        elif program in PRINTERS and (files := self._printed(command, program, arguments)):
            from_top, lines = programs.line_range(program, arguments)
            self.parts += [Excerpt((FILE, file), from_top, lines) for file in files]
        elif program != "tee":
            name = programs.name(program, arguments)
            self.parts.append(Excerpt((COMMAND, name), lines=TERSE.get(name, 0)))

    def _printed(self, command: Command, program: str, arguments: list[str]) -> list[str]:
        if programs.prints_no_content(program, arguments):
            return self._paths([command.stdin]) if command.stdin else []
        words = programs.operands(PRINTERS[program], arguments)
        files = self._paths(words or ([command.stdin] if command.stdin else []))
        if programs.searches_folders(program, arguments) and not all(map(file_names.looks_like_file, files)):
            return []
        return files

    def _filter(self, start: int, program: str, arguments: list[str]) -> None:
        """What goes through a pipe still comes from the program that began it."""
        from_top, lines = programs.line_range(program, arguments)
        for index in range(start, len(self.parts)):
            part = self.parts[index]
            limit = min(lines, part.lines) or lines or part.lines
            self.parts[index] = Excerpt(part.source, part.from_top and from_top, limit)

    def _write(self, command: Command, program: str, arguments: list[str], start: int) -> None:
        """Output sent to a file is not in the result. It counts as written only if the model spelled it out."""
        printed = self.parts[start:]
        spelled_out = program in ("cat", "echo", "printf", "tee") and all(
            part.source == (COMMAND, "cat") for part in printed
        )
        if spelled_out and not command.appends and "-a" not in arguments:
            self.written += self._paths(arguments if program == "tee" else [command.stdout])
        if command.stdout:
            self.quiet = self.quiet or (
                printed[0].source[1] if printed and printed[0].source[0] == COMMAND else program
            )
            del self.parts[start:]

    def _paths(self, words: list[str]) -> list[str]:
        """None at all if one of them depends on something that the transcript does not hold."""
        found = []
        for word in words:
            names = self._expand(word)
            if not names:
                return []
            found += [file_names.resolve(name, self.folder) for name in names if not name.startswith(("/dev/", "-"))]
        return found

    def _expand(self, word: str) -> list[str]:
        text = unquote(word)
        if "$" not in text or word[0] == "'":
            return [text] if 0 < len(text) < _LONGEST_PATH and "\n" not in text and "`" not in text else []
        found = _VARIABLE.search(text)
        if found is None:
            return []
        values = ["~"] if found[1] == "HOME" else self.variables.get(found[1], [])
        texts = [text[: found.start()] + value + text[found.end() :] for value in values]
        return [text for text in texts if "$" not in text and len(text) < _LONGEST_PATH]


def _inline_script(arguments: list[str]) -> str:
    for option, script in zip(arguments, arguments[1:]):
        if _INLINE(option):
            return unquote(script)
    return ""
