"""Constants that a Python, JavaScript or TypeScript file imports from another file of its project."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tree_sitter import Node

from ..syntax.languages import PYTHON, language_of
from ..syntax.shapes import field, text
from ..syntax.source import Source, ancestors
from .resolving import Value, Values

_SCRIPT_ENDINGS = ("", ".ts", ".tsx", ".js", ".mjs", ".jsx", "/index.ts", "/index.js")
_PROJECT_MARKS = (".git", "pyproject.toml", "package.json")


class Imports:
    """Makes the `Values` of a file. `read` gives a file's content, or None if it must not or cannot be read."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._modules: dict[str, Values | None] = {}

    def values_in(self, source: Source) -> Values:
        return Values(source, partial(self._imported, source))

    def forget_if_many(self) -> None:
        if sum(len(module.source.content) for module in self._modules.values() if module) > 500_000:
            self._modules.clear()

    def _imported(self, source: Source, name: Node, members: tuple[str, ...]) -> list[Value]:
        candidates = _python if source.language is PYTHON else _script
        for path, wanted in candidates(Path(source.path).absolute().parent, name, members):
            if wanted and (module := self._module(os.path.normpath(path))):
                found = module.of_top_level(wanted)
                if found and all(value.constant for value in found):
                    return [value._replace(via=(), path=value.path or module.source.path) for value in found]
        return []

    def _module(self, path: str) -> Values | None:
        if path not in self._modules:
            language = language_of(path)
            content = self._read(path) if language and not language.is_data and os.path.isfile(path) else None
            self._modules[path] = self.values_in(Source(path, content, language)) if content and language else None
        return self._modules[path]


def _python(folder: Path, name: Node, members: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    statement = next((above for above in ancestors(name) if above.type.endswith("_statement")), name)
    clause = name.parent or name
    origin = field(statement, "module_name")
    written = text(origin) if origin else ""
    names = (*filter(None, written.split(".")), *text(field(clause, "name") or name).split("."), *members)
    dots = len(written) - len(written.lstrip("."))
    for root in [folder.joinpath(*[".."] * (dots - 1))] if dots else _up_to_the_project(folder):
        for length in range(len(names) - 1, -1 if dots else 0, -1):
            module = root.joinpath(*names[:length])
            yield f"{module}.py", names[length:]
            yield f"{module}/__init__.py", names[length:]


def _script(folder: Path, name: Node, members: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    statement = next((above for above in ancestors(name) if above.type == "import_statement"), name)
    origin, clause = field(statement, "source"), name.parent or name
    written = text(origin)[1:-1] if origin else ""
    if clause.type == "import_specifier":
        members = (text(field(clause, "name") or name), *members)
    elif clause.type != "namespace_import":
        return
    if written.startswith("."):
        stems = [f"{folder}/{written}", f"{folder}/{written.removesuffix('.js')}"]
    elif written.startswith(("@/", "~/")):  # the usual aliases for the project's root
        project = _up_to_the_project(folder)[-1]
        stems = [f"{project}/src/{written[2:]}", f"{project}/{written[2:]}"]
    else:
        return
    yield from ((stem + ending, members) for stem in stems for ending in _SCRIPT_ENDINGS)


def _up_to_the_project(folder: Path) -> list[Path]:
    """This folder and those above it, as far as the project's root. Outside a project, this folder alone."""
    chain = [folder, *folder.parents]
    for depth, above in enumerate(chain):
        if any(os.path.exists(above / mark) for mark in _PROJECT_MARKS):
            return chain[: depth + 1]
    return [folder]
