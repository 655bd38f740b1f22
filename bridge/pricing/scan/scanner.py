"""Scans files and folders, and keeps account of what it could not read."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ... import wording
from ...errors import LeadlineError
from . import embedded, mentions, sites, syntax, walk
from .imports import Imports
from .languages import LANGUAGES, Language, language_of
from .source import Position, Source, normalised
from .values import Values

LARGEST = 2_000_000  # bytes; a syntax tree takes up to 60 times the size of its file


class Gap(NamedTuple):
    """A file, or part of one, whose calls may be missing."""

    path: str
    reason: str
    at: Position | None = None


class Scanner:
    def __init__(self, *, run_time_models: bool = False) -> None:
        self.run_time_models = run_time_models
        self.gaps: list[Gap] = []
        self.files = 0
        self._imports = Imports(_read_import)

    def scan(self, paths: Sequence[str]) -> Iterator[tuple[str, list[sites.Site]]]:
        """Each file that was parsed, with its sites. "" is the current folder."""
        seen = set()
        for path, language, content, rules in chain.from_iterable(map(self._read_all, paths)):
            self.files += 1
            if rules is not None and not self._is_worth_parsing(content):
                continue
            if not (rules and rules.ignore(path)) and (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                yield path, self.scan_content(path, content, language)

    def scan_content(self, path: str, content: bytes, language: Language) -> list[sites.Site]:
        if reason := _refusal(content):
            self.gaps.append(Gap(path, reason))
            return []
        source = Source(path, normalised(content), language)
        if error := source.first_error():
            reason = f"does not parse as {language.name} here, so calls may be missing. Check the syntax."
            self.gaps.append(Gap(path, reason, source.span(error).start))
        try:
            found = sites.find(self._imports.values_in(source), run_time_models=self.run_time_models)
            for lines, body in embedded.bodies(source):
                found += [site.moved_down(lines) for site in sites.find(Values(body))]
            return sorted(found, key=lambda site: site.span)
        finally:
            syntax.shape.cache_clear()
            self._imports.forget_if_many()

    def _is_worth_parsing(self, content: bytes) -> bool:
        return bool(_refusal(content)) or mentions.may_call_a_model(content, run_time_models=self.run_time_models)

    def _read_all(self, given: str) -> Iterator[tuple[str, Language, bytes, walk.Rules | None]]:
        """A file that is asked for by name has no rules, and is an error if it cannot be read."""
        if os.path.isdir(given or "."):
            for path, rules in walk.sources(given, self._unreadable):
                try:
                    yield path, _language(path), _read(path), rules
                except OSError as error:
                    if not rules.ignore(path):
                        self._unreadable(error)
        elif not os.path.isfile(given):
            raise LeadlineError(f"{given} is not a file or folder. Check the path.")
        else:
            yield given, _language(given), _read(given), None

    def _unreadable(self, error: OSError) -> None:
        self.gaps.append(Gap(error.filename, f"was not scanned ({error.strerror}). Check its permissions."))


def _language(path: str) -> Language:
    if language := language_of(path):
        return language
    names = ", ".join(dict.fromkeys(language.name for language in LANGUAGES))
    raise LeadlineError(f"{path} is in no language that scan reads. Those are, by their endings: {names}.")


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
        return f"was not scanned, since it is over {wording.size(LARGEST)}. If it holds calls, split it."
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content[:2]:
        return "was not scanned, since it is saved as UTF-16. Save it as UTF-8."
    return ""
