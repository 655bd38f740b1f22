"""The languages that are scanned, and their parsers."""

from __future__ import annotations

import importlib
from functools import cache
from typing import NamedTuple

import tree_sitter


class Language(NamedTuple):
    name: str
    grammar: str
    suffixes: str
    entry: str = "language"
    is_data: bool = False
    assignment_declares: bool = False  # and so a variable belongs to its function, not to its block
    bare_fields: bool = False  # a method sees its class's names without `this`

    def parse(self, content: bytes, only: tree_sitter.Range | None = None) -> tree_sitter.Node:
        parser = tree_sitter.Parser(_grammar(self), included_ranges=[only] if only else [])
        return parser.parse(content).root_node


JSON = Language("JSON", "json", ".json .jsonc", is_data=True)
YAML = Language("YAML", "yaml", ".yaml .yml", is_data=True)
GO = Language("Go", "go", ".go")
RUST = Language("Rust", "rust", ".rs")
PYTHON = Language("Python", "python", ".py .pyw", assignment_declares=True)
TYPESCRIPT = Language("TypeScript", "typescript", ".ts .mts .cts", "language_typescript")
LANGUAGES = (
    PYTHON,
    Language("JavaScript", "javascript", ".js .jsx .mjs .cjs"),
    TYPESCRIPT,
    Language("TypeScript", "typescript", ".tsx", "language_tsx"),
    GO,
    Language("Java", "java", ".java", bare_fields=True),
    Language("C#", "c_sharp", ".cs .csx", bare_fields=True),
    Language("Ruby", "ruby", ".rb .rake", assignment_declares=True, bare_fields=True),
    RUST,
    YAML,
    JSON,
    Language("TOML", "toml", ".toml", is_data=True),
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower())


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    module = importlib.import_module(f"tree_sitter_{language.grammar}")
    return tree_sitter.Language(getattr(module, language.entry)())
