"""How a file is read, which its name tells or else its first line."""

from __future__ import annotations

import os
import re
from enum import Enum, auto

from .syntax.languages import LANGUAGES, Language, language_of
from .syntax.shapes import words

# Prose, logs, tables, media and build products: no program takes its model from these.
_PASSED_OVER = words(
    "txt rst adoc tex log out csv tsv jsonl ndjson har snap golden patch diff po pot lock sum map css scss less svg "
    "png jpg jpeg gif webp ico pdf woff woff2 ttf otf mp3 mp4 wav zip gz tar jar whl pyc so dll exe bin db sqlite"
)
_GENERATED = re.compile(r"\.min\.[mc]?js$|^(?:package-lock\.json|pnpm-lock\.yaml)$")
_PROSE = re.compile(r"(?:readme|changelog|changes|history|news|licen[cs]e|notice|todo|contributing)$", re.IGNORECASE)
_ENVIRONMENT = re.compile(r"^\.env|\.env$|^\.dev\.vars")
_SETTINGS = re.compile(r"\.(?:ini|cfg|conf|properties|tfvars)$|^(?:dockerfile|containerfile|procfile)", re.IGNORECASE)
_INTERPRETER = re.compile(rb"#!.*\b(python|uv|node|deno|bun|tsx|ts-node|ruby)")
_ENDINGS = {b"python": ".py", b"uv": ".py", b"node": ".js", b"ruby": ".rb"}
_TEST = re.compile(
    r"(?:^|/)(?:tests?|specs?|__tests__|__mocks__|testdata|fixtures|e2e)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py)$|(?:[._](?:test|spec)|Tests?)\.\w+$"
)
_RESULTS = re.compile(
    r"(?:^|[/._-])(?:results?|logs?|outputs?|runs|reports?|traces?|trajector(?:y|ies)|transcripts?|cassettes"
    r"|recordings?|snapshots?|leaderboards?|responses|predictions)[/._-]",
    re.IGNORECASE,
)
_CONFIGURATION = re.compile(r"config|settings|compose|workflows/", re.IGNORECASE)


class Kind(Enum):
    """A file that no one grammar reads whole."""

    NOTEBOOK = auto()
    PAGE = auto()  # markup around <script> elements
    FRONT_MATTER = auto()  # Markdown, such as an agent's definition, which may open with settings
    SETTINGS = auto()  # a name and a value on each line
    OTHER = auto()


_BY_ENDING = {"ipynb": Kind.NOTEBOOK}
_BY_ENDING |= dict.fromkeys(("vue", "svelte", "astro", "html", "htm"), Kind.PAGE)
_BY_ENDING |= dict.fromkeys(("md", "mdx", "markdown", "prompt", "prompty"), Kind.FRONT_MATTER)


def of(path: str) -> Language | Kind | None:
    """None for a file that is passed over."""
    name = os.path.basename(path)
    ending = name.rpartition(".")[2].lower() if "." in name else ""
    if ending in _PASSED_OVER or _GENERATED.search(name) or _PROSE.match(name):
        return None
    if known := language_of(name) or _BY_ENDING.get(ending):
        return known
    return Kind.SETTINGS if is_environment(name) or _SETTINGS.search(name) else Kind.OTHER


def of_script(content: bytes) -> Language | None:
    found = _INTERPRETER.match(content.removeprefix(b"\xef\xbb\xbf"))
    return language_of(_ENDINGS.get(found[1], ".ts")) if found else None


def named(language: str) -> Language | None:
    """The language that an editor or a notebook's kernel calls this."""
    return next((each for each in LANGUAGES if each.grammar.replace("_", "") == language.lower()), None)


def is_environment(path: str) -> bool:
    return _ENVIRONMENT.search(os.path.basename(path)) is not None


def is_test(path_in_project: str) -> bool:
    return _TEST.search(path_in_project.replace(os.sep, "/")) is not None


def is_migration(path_in_project: str) -> bool:
    """A database's migrations name the models of their day, and are never edited."""
    return "migrations" in path_in_project.split(os.sep)[:-1]


def holds_results(path_in_project: str) -> bool:
    """Whether a data file's place says that a program wrote it."""
    path = path_in_project.replace(os.sep, "/")
    return bool(_RESULTS.search(path)) and not _CONFIGURATION.search(path)
