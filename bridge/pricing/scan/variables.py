"""Where a file gives its variables their values, and which of those values can reach a use."""

from __future__ import annotations

import enum
import re
from typing import NamedTuple

from tree_sitter import Node

from .shapes import Assignment, Member, Name, contains, field, words
from .source import Source, ancestors
from .syntax import NAMES, shape

FUNCTIONS = words(
    "function_definition lambda function_declaration function_expression generator_function_declaration "
    "generator_function arrow_function method_definition method_declaration func_literal constructor_declaration "
    "lambda_expression local_function_statement method singleton_method function_item closure_expression"
)
CLASSES = words(
    "class_definition class_declaration abstract_class_declaration class enum_declaration interface_declaration "
    "record_declaration struct_declaration module impl_item mod_item"
)
LOOPS = words(
    "for_statement for_in_statement enhanced_for_statement foreach_statement for_expression for for_in_clause "
    "range_clause while_statement while_expression while until loop_expression do_statement do_block"
)
_BLOCKS = words("block statement_block constructor_body expression_case default_case if_statement")
_BRANCH = re.compile(r"(?:^|_)(?:if|elif|unless|conditional|ternary|switch|case|when|match|catch|except|rescue)(?:_|$)")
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


class _Occurrences(NamedTuple):
    """Of one name, by the scope of the variable that they belong to."""

    bindings: dict[Node, list[Binding]]
    uses: dict[Node, list[Node]]


class Variables:
    """Looks a name up by searching the text for it, so the rest of the tree is never walked."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._found: dict[str, _Occurrences] = {}
        self._scopes: dict[Node, Node] = {}
        self._reaching: dict[Node, list[Binding]] = {}

    def bindings(self, use: Node) -> list[Binding]:
        """Every binding of the variable that is used here, in the file's order."""
        return self.within(self._scope_of(use), _name(use).text)

    def within(self, scope: Node, name: str) -> list[Binding]:
        return self._search(name).bindings.get(scope, [])

    def uses(self, variable: Node) -> list[Node]:
        """Every place where the same variable is read."""
        return self._search(_name(variable).text).uses.get(self._scope_of(variable), [])

    def reaching(self, use: Node) -> list[Binding]:
        """The bindings whose value the variable may hold here."""
        if use not in self._reaching:
            self._reaching[use] = self._find_reaching(use)
        return self._reaching[use]

    def _find_reaching(self, use: Node) -> list[Binding]:
        bindings = [each for each in self.bindings(use) if each.value or each.kind is not Kind.VALUE]
        if len(bindings) < 2:
            return bindings
        use = self.source.node_at(use.start_byte)  # a value in a Rust macro is in a tree of its own
        possible = [each for each in bindings if may_precede(each.value or each.target, use)]
        certain = [each for each in possible if each.target.end_byte <= use.start_byte]
        certain = [each for each in certain if each.kind is Kind.VALUE and always_runs(each.target, use)]
        if not certain:
            return possible
        last = certain[-1].target
        return [
            each
            for each in possible
            if each.target.start_byte >= last.start_byte or function_of(each.target) != function_of(last)
        ]

    def _search(self, name: str) -> _Occurrences:
        if name not in self._found:
            variables = {each: self._binding(each) for each in filter(None, map(_variable, self.source.words(name)))}
            bindings = list(filter(None, variables.values()))
            found = self._found[name] = _Occurrences({each.scope: [] for each in bindings if each.scope}, {})
            for each in bindings:
                found.bindings.setdefault(each.scope or self._scope_of(each.target), []).append(each)
            for use in [each for each, binding in variables.items() if bindings and not binding]:
                if (scope := self._scope_of(use)) in found.bindings:
                    found.uses.setdefault(scope, []).append(use)
        return self._found[name]

    def _scope_of(self, use: Node) -> Node:
        if use not in self._scopes:
            name = _name(use)
            self._scopes[use] = self._scope_seen(use, name, self._search(name.text).bindings)
        return self._scopes[use]

    def _scope_seen(self, use: Node, name: Name, scopes: dict[Node, list[Binding]]) -> Node:
        in_function = False
        for above in ancestors(self.source.node_at(use.start_byte)):
            is_class = above.type in CLASSES
            if is_class and name.own:
                return above
            hidden = name.own or (is_class and in_function and not self.source.language.bare_fields)
            if not hidden and above in scopes:
                return above
            in_function = in_function or above.type in FUNCTIONS
        return use if name.own else self.source.root

    def _binding(self, variable: Node) -> Binding | None:
        above = variable.parent or variable
        if above.type == "expression_list":
            above = above.parent or above
        if variable.type == "anchor_name":
            return Binding(Kind.VALUE, variable, above.parent, self.source.root)
        if isinstance(assignment := shape(above), Assignment):
            return self._assigned(variable, above, assignment)
        if above.type in CLASSES and field(above, "name") == variable:
            return Binding(Kind.CLASS, variable, above, self._scope(above))
        if _IMPORTS.search(above.type):
            return Binding(Kind.IMPORT, variable, None, self.source.root)
        return self._introduced(variable, above)

    def _assigned(self, variable: Node, statement: Node, assignment: Assignment) -> Binding | None:
        if statement.parent and statement.parent.type == "initializer_expression":
            return None
        for target, value in assignment.pairs:
            if target == variable:
                declares = assignment.declares or (self.source.language.assignment_declares and not _name(target).own)
                return Binding(Kind.VALUE, target, value, self._scope(statement) if declares else None)
        return None

    def _introduced(self, variable: Node, above: Node) -> Binding | None:
        """A parameter, a loop variable or a name in a pattern."""
        named = field(above, "left", "name", "pattern", "parameter", "parameters")
        is_named = named is not None and contains(named, variable)
        if above.type in LOOPS:
            return Binding(Kind.UNKNOWN, variable, None, self._scope(variable)) if is_named else None
        if above.type in FUNCTIONS:
            is_parameter = variable == field(above, "parameter", "parameters")
            return Binding(Kind.PARAMETER, variable, None, above) if is_parameter else None
        if not _BINDS.search(above.type):
            return None
        if above.type == "block_parameters":
            return Binding(Kind.UNKNOWN, variable, None, above.parent)
        if above.type == "global_statement":  # any call may have changed it
            return Binding(Kind.UNKNOWN, variable, None, self.source.root)
        default = field(above, "value", "right") or (above.children[-1] if "=" in map(_type, above.children) else None)
        if default and contains(default, variable) and above.type != "pair_pattern":
            return None
        if any("parameter" in node.type for node in (above, above.parent or above)) or default:
            return Binding(Kind.PARAMETER, variable, None if default == variable else default, self._scope(variable))
        return Binding(Kind.UNKNOWN, variable, None, self._scope(variable))

    def _scope(self, node: Node) -> Node:
        by_block = not self.source.language.assignment_declares
        for above in ancestors(node):
            kind = above.type
            if kind in FUNCTIONS or kind in CLASSES or (by_block and (kind in _BLOCKS or kind in LOOPS)):
                return above if kind != "range_clause" else self._scope(above)
        return self.source.root


def function_of(node: Node) -> Node | None:
    return next((above for above in ancestors(node) if above.type in FUNCTIONS), None)


def always_runs(step: Node, other: Node) -> bool:
    """Whether a step is run whenever another node is, whatever the conditions."""
    for above in ancestors(step):
        if above.type in FUNCTIONS or above.type in LOOPS or _BRANCH.search(above.type):
            return False
        if contains(above, other):
            return True
    return False


def may_precede(step: Node, use: Node) -> bool:
    if step.end_byte <= use.start_byte or function_of(step) != function_of(use):
        return True
    return any(above.type in LOOPS and contains(above, step) for above in ancestors(use))


def _variable(word: Node) -> Node | None:
    """The variable that a word is or ends, unless it is only text or another object's member."""
    if word.type not in NAMES and word.type not in ("anchor_name", "type_identifier", "field_identifier"):
        return None
    above = word.parent or word
    whole = shape(above) if above.end_byte == word.end_byte and above.start_byte < word.start_byte else None
    if isinstance(whole, Name):
        return above
    return None if isinstance(whole, Member) else word


def _name(variable: Node) -> Name:
    found = shape(variable)
    return found if isinstance(found, Name) else Name((variable.text or b"").decode("utf-8", "replace"))


def _type(node: Node) -> str:
    return node.type
