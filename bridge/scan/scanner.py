"""Scans one file, and says what it could not read of it."""

from __future__ import annotations

import codecs
import os
from typing import NamedTuple

from ..system import wording
from . import mentions
from .calls import embedded, sites
from .syntax import surroundings
from .syntax.languages import YAML, Language
from .syntax.source import Position, Source, normalised
from .values.imports import Imports
from .values.resolving import Values
from .walk import File

LARGEST = 1_000_000  # bytes; a syntax tree can take 200 times the size of its file
_LARGEST_SEARCHED = 50_000_000
_YAML_LINES = 32_767  # its grammar counts lines in 16 bits


class Gap(NamedTuple):
    """Why some of a file's calls may be missing."""

    reason: str
    at: Position | None = None


class Scanned(NamedTuple):
    path: str
    sites: list[sites.Site]
    gap: Gap | None = None


class Scanner:
    def __init__(self, *, run_time_models: bool = False) -> None:
        self.run_time_models = run_time_models
        self._imports = Imports(_read_import)

    def scan_file(self, file: File) -> Scanned | None:
        """None for a file that was met in a folder, and names no model or is ignored."""
        try:
            content = _read(file.path)
            if len(content) > LARGEST and file.rules and (file.is_ignored() or self._is_only_data(file.path)):
                return None
        except OSError as error:
            return None if file.is_ignored() else unreadable(error)
        if file.rules is None or (self.is_worth_parsing(content) and not file.is_ignored()):
            return self.scan(file.path, content, file.language)
        return None

    def _is_only_data(self, path: str) -> bool:
        """Whether a file that is too large to parse names no model, and so is no loss."""
        if os.path.getsize(path) > _LARGEST_SEARCHED:
            return False
        with open(path, "rb") as file:
            pieces = iter(lambda: file.read(LARGEST // 2) + file.readline(LARGEST // 2), b"")
            return not any(map(self.is_worth_parsing, pieces))

    def is_worth_parsing(self, content: bytes) -> bool:
        return bool(_refusal(content)) or mentions.may_call_a_model(content, run_time_models=self.run_time_models)

    def scan(self, path: str, content: bytes, language: Language) -> Scanned:
        if reason := _refusal(content):
            return Scanned(path, [], Gap(reason))
        source, gap = Source(path, normalised(content), language), None
        if error := source.first_error():
            reason = f"The file does not parse as {language.name} here, so calls may be missing. Check the syntax."
            if language is YAML and content.count(b"\n") > _YAML_LINES:
                reason = f"YAML is scanned only as far as line {_YAML_LINES:,}. If calls follow, split the file."
            gap = Gap(reason, source.span(error).start)
        try:
            found = sites.find(self._imports.values_in(source), run_time_models=self.run_time_models)
            for lines, body in embedded.bodies(source):
                found += [site.moved_down(lines) for site in sites.find(Values(body))]
            return Scanned(path, sorted(found, key=lambda site: site.span), gap)
        finally:
            surroundings.forget()
            self._imports.forget_if_many()


def unreadable(error: OSError) -> Scanned:
    return Scanned(error.filename, [], Gap(f"It was not scanned ({error.strerror}). Check its permissions."))


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(min(os.fstat(file.fileno()).st_size, LARGEST) + 1)


def _read_import(path: str) -> bytes | None:
    try:
        content = _read(path)
    except OSError:
        return None
    return None if _refusal(content) else normalised(content)


def _refusal(content: bytes) -> str:
    if len(content) > LARGEST:
        return f"The file was not scanned, since it is over {wording.size(LARGEST)}. If it holds calls, split it."
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content[:2]:
        return "The file was not scanned, since it is saved as UTF-16. Save it as UTF-8."
    return ""
