"""Scans one file, and says what it could not read of it."""

from __future__ import annotations

import codecs
import os
from typing import NamedTuple

from ..system import wording
from . import choices, excerpts, kinds, mentions
from .calls import embedded, sites
from .calls.sites import Role, Site
from .excerpts import Excerpt
from .kinds import Kind
from .syntax import surroundings
from .syntax.languages import YAML, Language
from .syntax.source import Position, Source, normalised
from .values.imports import Imports
from .values.resolving import Values
from .walk import File

LARGEST = 1_000_000  # bytes of code; a syntax tree can take 200 times the size of its file
_LARGEST_SEARCHED = 50_000_000
_YAML_LINES = 32_767  # its grammar counts lines in 16 bits
_BINARY_SAMPLE = 8000  # bytes in which a zero marks a file as binary, as for git
_EXCERPTS = {Kind.NOTEBOOK: excerpts.of_notebook, Kind.PAGE: excerpts.of_page, Kind.FRONT_MATTER: excerpts.of_markdown}


class Gap(NamedTuple):
    """Why some of a file's calls may be missing."""

    reason: str
    at: Position | None = None
    hides_models: bool = False  # even a retired model could be missed, so a check cannot pass


class Scanned(NamedTuple):
    path: str
    sites: list[Site]
    gap: Gap | None = None
    is_test: bool = False


class Scanner:
    def __init__(self, *, run_time_models: bool = False) -> None:
        self.run_time_models = run_time_models
        self._imports = Imports(_read_import)

    def scan_file(self, file: File) -> Scanned | None:
        """None for a file that was met in a folder, and names no model or is ignored."""
        try:
            scanned = self._read_and_scan(file)
        except OSError as error:
            return None if file.is_ignored() else unreadable(error)
        if scanned is None or file.rules is None:
            return scanned
        is_result = isinstance(file.kind, Language) and file.kind.is_data and kinds.holds_results(file.in_project)
        if is_result or kinds.is_migration(file.in_project):
            return Scanned(file.path, [site._replace(role=Role.MENTION) for site in scanned.sites])
        return scanned._replace(is_test=kinds.is_test(file.in_project))

    def _read_and_scan(self, file: File) -> Scanned | None:
        content = _read(file.path, _LARGEST_SEARCHED if file.kind is Kind.NOTEBOOK else LARGEST)
        if file.kind is Kind.OTHER and not _is_utf_16(content) and b"\0" in content[:_BINARY_SAMPLE]:
            return None
        if file.kind is Kind.FRONT_MATTER:
            content = content[:LARGEST] if normalised(content[:10]).startswith(b"---") else b""
        if file.rules is not None:
            is_large = len(content) > LARGEST and file.kind is not Kind.NOTEBOOK
            if not (is_large or self.is_worth_parsing(content)) or file.is_ignored():
                return None
            if is_large and not self._large_file_names_a_model(file.path):
                return None
        return self.scan(file.path, content, file.kind)

    def _large_file_names_a_model(self, path: str) -> bool:
        if os.path.getsize(path) > _LARGEST_SEARCHED:
            return True
        with open(path, "rb") as file:
            pieces = iter(lambda: file.read(LARGEST // 2) + file.readline(LARGEST // 2), b"")
            return any(map(self.is_worth_parsing, pieces))

    def is_worth_parsing(self, content: bytes) -> bool:
        searched = content.replace(b"\0", b"") if _is_utf_16(content) else content
        return mentions.may_call_a_model(searched, run_time_models=self.run_time_models)

    def scan(self, path: str, content: bytes, kind: Language | Kind) -> Scanned:
        if reason := _refusal(content, _LARGEST_SEARCHED if kind is Kind.NOTEBOOK else LARGEST):
            # Nobody writes a megabyte of settings: data of that size is a data set or a saved result.
            return Scanned(path, [], Gap(reason, hides_models=_is_utf_16(content) or not _is_data(kind)))
        content = normalised(content)
        kind = (kind is Kind.OTHER and kinds.of_script(content)) or kind
        if isinstance(kind, Language):
            return self._scan_code(path, content, kind)
        if kind in _EXCERPTS:
            try:
                excerpt = _EXCERPTS[kind](content)
            except ValueError:
                return Scanned(path, [], Gap("The file was not scanned, since it is no whole notebook.", None, True))
            return self._scan_excerpt(path, excerpt, is_prose=kind is Kind.FRONT_MATTER)
        found = choices.in_lines(content)
        if kind is Kind.OTHER and any(site.role is Role.SETTING for site in found):
            return Scanned(
                path, found, Gap("Scan does not parse this kind of file: it checked the models, but no cap.")
            )
        return Scanned(path, found)

    def _scan_excerpt(self, path: str, excerpt: Excerpt, *, is_prose: bool) -> Scanned:
        _, found, gap, _ = self.scan(path, excerpt.code, excerpt.language)
        if is_prose:  # a page's title and tags may be a model's name
            found, gap = [site for site in found if site.role is Role.CALL], None
        found += choices.in_lines(excerpt.rest)
        if excerpt.lines:

            def in_file(line: int) -> int:
                return excerpt.lines[min(line, len(excerpt.lines)) - 1]

            found = [site.renumbered(in_file, path) for site in found]
            gap = gap and gap._replace(at=gap.at and gap.at._replace(line=in_file(gap.at.line)))
        return Scanned(path, sorted(found, key=lambda site: site.span), gap)

    def _scan_code(self, path: str, content: bytes, language: Language) -> Scanned:
        source, gap = Source(path, content, language), None
        try:
            calls = sites.find(self._imports.values_in(source), run_time_models=self.run_time_models)
            for above, body in embedded.bodies(source):
                calls += [site.renumbered(above.__add__, path) for site in sites.find(Values(body))]
            others = choices.in_code(source)
            if error := source.first_error():
                reason = f"Scan's {language.name} grammar does not parse this, so a cap may be missed."
                if language is YAML and content.count(b"\n") > _YAML_LINES:
                    reason = f"YAML is parsed only as far as line {_YAML_LINES:,}, so a later cap is missed."
                gap = Gap(reason, source.span(error).start)
                seen = {(site.span.start.line, site.model) for site in others}
                others += [site for site in choices.in_lines(content) if (site.span.start.line, site.model) not in seen]
        finally:
            surroundings.forget()
            self._imports.forget_if_many()
        called = {(line, site.model) for site in calls for line in site.lines_in(path)}
        found = calls + [site for site in others if (site.span.start.line, site.model) not in called]
        return Scanned(path, sorted(found, key=lambda site: site.span), gap if found else None)


def unreadable(error: OSError) -> Scanned:
    return Scanned(
        error.filename, [], Gap(f"It was not scanned ({error.strerror}). Check its permissions.", None, True)
    )


def _is_data(kind: Language | Kind) -> bool:
    return kind is Kind.OTHER or (isinstance(kind, Language) and kind.is_data)


def _is_utf_16(content: bytes) -> bool:
    return content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or content[1:8:2] == b"\0\0\0\0"


def _read(path: str, most: int = LARGEST) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(min(os.fstat(file.fileno()).st_size, most) + 1)


def _read_import(path: str) -> bytes | None:
    try:
        content = _read(path)
    except OSError:
        return None
    return None if _refusal(content, LARGEST) else normalised(content)


def _refusal(content: bytes, most: int) -> str:
    if len(content) > most:
        return f"The file was not scanned, since it is over {wording.size(most)}. Split it, or use --exclude."
    return "The file was not scanned, since it is saved as UTF-16. Save it as UTF-8." if _is_utf_16(content) else ""
