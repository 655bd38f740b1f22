"""What an expression stands for: through constants, fields, defaults, arithmetic and imports."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ..syntax import literals
from ..syntax.languages import GO
from ..syntax.nodes import shape, unwrapped
from ..syntax.shapes import SPREAD, Choice, Group, Literal, Member, Name, Operation, field, text
from ..syntax.source import Source
from ..syntax.surroundings import context, may_precede
from ..vocabulary import squashed
from . import changes
from .bindings import Binding, Kind, is_a_field_with_a_default
from .variables import Variables

_STEPS = 400  # for one question, so that circular and ever-branching definitions end
_DEPTH = 40
# Calls that are given a default: getenv("NAME", default), and value.unwrap_or(default).
_DEFAULT_SECOND = re.compile(r".*env.*|get|fetch|getordefault|getproperty|getvalue|or|config")
_DEFAULT_ALONE = ("unwrapor", "unwraporelse", "orelse")


class Value(NamedTuple):
    node: Node  # the expression that the search ended at
    constant: Literal | None = None
    is_default: bool = False  # something else may replace it at run time
    via: tuple[Node, ...] = ()  # the expressions that led there
    parameter: Binding | None = None  # the function's parameter that it is, or is the default of
    path: str = ""  # of the other file that it is defined in


class Values:
    def __init__(self, source: Source, imported: Callable[[Node, tuple[str, ...]], list[Value]] | None = None) -> None:
        self.source, self.variables, self._imported = source, Variables(source), imported
        self.arguments: dict[Node, Node] = {}  # by parameter, while a function is read for one of its callers
        self._depth = self._steps = 0

    def of(self, node: Node, members: tuple[str, ...] = ()) -> list[Value]:
        """Each value that `node`, or that member of it, may have. There is at least one."""
        self._steps = self._steps + 1 if self._depth else 0
        if self._steps > _STEPS or self._depth > _DEPTH:
            return [Value(node)]
        self._depth += 1
        try:
            found = self._of(unwrapped(node), members)
        finally:
            self._depth -= 1
        return [value._replace(via=(node, *value.via)) for value in found] or [Value(node)]

    def of_top_level(self, names: tuple[str, ...]) -> list[Value]:
        """What another file gets by importing a name, and members of it."""
        if self._depth:  # the imports are circular
            return []
        self._depth, self._steps = 1, 0
        try:
            return self._of_bindings(self.variables.within(self.source.root, names[0]), names[1:])
        finally:
            self._depth = 0

    def _of_bindings(self, bindings: Sequence[Binding], members: tuple[str, ...]) -> list[Value]:
        return [value for binding in bindings for value in self._of_binding(binding, members)]

    def _of(self, node: Node, members: tuple[str, ...]) -> list[Value]:
        found = shape(node)
        if isinstance(found, Literal):
            return [] if members else [Value(node, found)]
        if isinstance(found, Name):
            return self._of_variable(node, members)
        if isinstance(found, Member):
            values = self.of(found.owner, (found.name, *members))
            if found.name == "value" and not any(value.constant for value in values):  # of an enum's member
                values = self.of(found.owner, members)
            return [value if value.constant or _is_group(value) else Value(node) for value in values]
        if isinstance(found, Choice):
            return [value for option in found.options for value in self.of(option, members)]
        if isinstance(found, Operation):
            return self._of_operation(node, found, members)
        if isinstance(found, Group):
            return self._of_member(found, members) if members else self._of_call(node, found)
        return []

    def _of_variable(self, use: Node, members: tuple[str, ...]) -> list[Value]:
        for change in filter(None, map(changes.assigned, self.variables.uses(use) if members else ())):
            if change.key == members[-1] and may_precede(change.statement, use):
                return []
        found = self._of_bindings(self.variables.reaching(use), members)
        return _as_defaults(found) if self.source.language is GO and self._is_a_flag(use) else found

    def _is_a_flag(self, variable: Node) -> bool:
        """Go's flag.IntVar(&variable, …)."""
        if b"Var" not in self.source.content:
            return False
        calls = (shape(above) for use in self.variables.uses(variable) if (above := context(use)[1]))
        return any(isinstance(call, Group) and "Var" in call.name for call in calls)

    def _of_binding(self, binding: Binding, members: tuple[str, ...]) -> list[Value]:
        if binding.kind is Kind.IMPORT and self._imported:
            return self._imported(binding.target, members) or [Value(binding.target)]
        if binding.kind is Kind.PARAMETER:
            if binding.target in self.arguments:
                return self.of(self.arguments[binding.target], members)
            defaults = _as_defaults(self.of(binding.value, members)) if binding.value else []
            return [value._replace(parameter=binding) for value in defaults or [Value(binding.target)]]
        if binding.value is None:
            return [Value(binding.target)]
        if binding.kind is Kind.CLASS and members:
            return self._of_bindings(self.variables.within(binding.value, members[0]), members[1:])
        found = self.of(binding.value, members)
        return _as_defaults(found) if is_a_field_with_a_default(binding) else found

    def _of_member(self, group: Group, members: tuple[str, ...]) -> list[Value]:
        overridable = False
        for key, value in reversed(group.items):
            if key not in (members[0], SPREAD):
                continue
            found = self.of(value, members if key == SPREAD else members[1:])
            if key != SPREAD or any(each.constant for each in found):
                return _as_defaults(found) if overridable else found
            overridable = True
        if group.name in ("parse_args", "parse_known_args"):
            return self._of_option(members)
        if group.name:  # an instance has its class's values, unless its constructor finds others
            for binding in self.variables.within(self.source.root, group.name):
                if binding.kind is Kind.CLASS and not group.positional:
                    return _as_defaults(self._of_binding(binding, members))
        return []

    def _of_option(self, members: tuple[str, ...]) -> list[Value]:
        """The default of an argparse option."""
        for word in self.source.words("add_argument"):
            call = word.parent and word.parent.parent
            if call and isinstance(group := shape(call), Group):
                flags = [text(flag).strip("\"'-").replace("-", "_") for flag in group.positional]
                if len(members) == 1 and members[0] in flags:
                    return [value for value in self._of_call(call, group) if value.is_default]
        return []

    def _of_call(self, node: Node, call: Group) -> list[Value]:
        default = next((value for key, value in call.items if key.lower() == "default"), None)
        name, given = squashed(call.name), call.positional
        is_flag = call.receiver is not None and text(call.receiver) == "flag" and len(given) == 3
        if is_flag or (len(given) == 2 and _DEFAULT_SECOND.fullmatch(name)):
            default = given[1]
        elif len(given) == 1 and name in _DEFAULT_ALONE:
            default = given[0]
        if default is None or not call.called:
            return [Value(node)]
        return _as_defaults(self.of(field(default, "body") or default))

    def _of_operation(self, node: Node, operation: Operation, members: tuple[str, ...]) -> list[Value]:
        left, right = self.of(operation.left, members), self.of(operation.right, members)
        if operation.operator in ("or", "||", "??"):
            settled = [value for value in left if _is_made_here(value) or (value.constant and value.constant.value)]
            if len(settled) == len(left):
                return settled
            is_null = all(value.constant == Literal(None) and not value.is_default for value in left)
            return right if is_null else _as_defaults(settled or right)
        if operation.operator == "&&":  # ...(limited && { max_tokens })
            return [Value(node, Literal(None)), *right]
        if members or len(left) != 1 or len(right) != 1:
            return []
        result = literals.calculate(operation.operator, left[0].constant, right[0].constant)
        return [Value(node, result, left[0].is_default or right[0].is_default)]


def _is_made_here(value: Value) -> bool:
    """A record, and not what a call such as `getenv(…)` returns."""
    return isinstance(group := shape(value.node), Group) and not group.called


def _is_group(value: Value) -> bool:
    return isinstance(shape(value.node), Group)


def _as_defaults(values: Sequence[Value]) -> list[Value]:
    return [value._replace(is_default=True) for value in values]
