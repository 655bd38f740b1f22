"""Whether a name, where it is written, gives a variable a value, and in which scope."""

from __future__ import annotations

import enum
import re
from typing import NamedTuple

from tree_sitter import Node

from ..syntax.nodes import NAMES, shape
from ..syntax.shapes import Assignment, Member, Name, contains, field, text, words
from ..syntax.source import Source, ancestors
from ..syntax.surroundings import CLASSES, FUNCTIONS, LOOPS

_BLOCKS = words("block statement_block constructor_body expression_case default_case if_statement")
_BINDS = re.compile(r"parameter|pattern|left_assignment_list|declaration_expression|global_statement")
_IMPORTS = re.compile(r"import|dotted_name")


class Kind(enum.Enum):
    VALUE = enum.auto()  # None where it is declared without one
    PARAMETER = enum.auto()  # the value is its default
    UNKNOWN = enum.auto()  # a loop variable, or part of a pattern
    IMPORT = enum.auto()
    CLASS = enum.auto()


class Binding(NamedTuple):
    kind: Kind
    target: Node
    value: Node | None
    scope: Node | None  # None where it assigns to a variable that is declared elsewhere


def binding_at(source: Source, variable: Node) -> Binding | None:
    above = variable.parent or variable
    if above.type in ("expression_list", "pattern_list") and isinstance(shape(above.parent or above), Assignment):
        above = above.parent or above
    if variable.type == "anchor_name":
        return Binding(Kind.VALUE, variable, above.parent, source.root)
    if isinstance(assignment := shape(above), Assignment):
        return _assigned(source, variable, above, assignment)
    if above.type in CLASSES and field(above, "name") == variable:
        return Binding(Kind.CLASS, variable, above, _scope(source, above))
    if _IMPORTS.search(above.type):
        return Binding(Kind.IMPORT, variable, None, source.root)
    return _introduced(source, variable, above)


def _assigned(source: Source, variable: Node, statement: Node, assignment: Assignment) -> Binding | None:
    if statement.parent and statement.parent.type == "initializer_expression":
        return None
    for target, value in assignment.pairs:
        if target == variable:
            declares = assignment.declares or (source.language.assignment_declares and not name_of(target).own)
            return Binding(Kind.VALUE, target, value, _scope(source, statement) if declares else None)
    return None


def _introduced(source: Source, variable: Node, above: Node) -> Binding | None:
    """A parameter, a loop variable or a name in a pattern."""
    named = field(above, "left", "name", "pattern", "parameter", "parameters")
    is_named = named is not None and contains(named, variable)
    if above.type in LOOPS:
        return Binding(Kind.UNKNOWN, variable, None, _scope(source, variable)) if is_named else None
    if above.type in FUNCTIONS:
        is_parameter = variable == field(above, "parameter", "parameters")
        return Binding(Kind.PARAMETER, variable, None, above) if is_parameter else None
    if not _BINDS.search(above.type):
        return None
    if above.type == "block_parameters":
        return Binding(Kind.UNKNOWN, variable, None, above.parent)
    if above.type == "global_statement":  # any call may have changed it
        return Binding(Kind.UNKNOWN, variable, None, source.root)
    has_equals_sign = any(child.type == "=" for child in above.children)
    default = field(above, "value", "right") or (above.children[-1] if has_equals_sign else None)
    if default and contains(default, variable) and above.type != "pair_pattern":
        return None
    if any("parameter" in node.type for node in (above, above.parent or above)) or default:
        return Binding(Kind.PARAMETER, variable, None if default == variable else default, _scope(source, variable))
    return Binding(Kind.UNKNOWN, variable, None, _scope(source, variable))


def _scope(source: Source, node: Node) -> Node:
    by_block = not source.language.assignment_declares
    for above in ancestors(node):
        kind = above.type
        if kind in FUNCTIONS or kind in CLASSES or (by_block and (kind in _BLOCKS or kind in LOOPS)):
            return above if kind != "range_clause" else _scope(source, above)
    return source.root


def is_a_field_with_a_default(binding: Binding) -> bool:
    """Python's `limit: int = 5` in a class, which a dataclass or a settings class lets its user replace."""
    is_in_a_class = binding.scope is not None and binding.scope.type == "class_definition"
    return (
        is_in_a_class
        and text(binding.target).islower()
        and bool(field(binding.target.parent or binding.target, "type"))
    )


def variable_at(word: Node) -> Node | None:
    """The variable that a word is or ends, unless it is only text or another object's member."""
    if word.type not in NAMES and word.type not in ("anchor_name", "type_identifier", "field_identifier"):
        return None
    above = word.parent or word
    whole = shape(above) if above.end_byte == word.end_byte and above.start_byte < word.start_byte else None
    if isinstance(whole, Name):
        return above
    return None if isinstance(whole, Member) else word


def name_of(variable: Node) -> Name:
    found = shape(variable)
    return found if isinstance(found, Name) else Name(text(variable))
