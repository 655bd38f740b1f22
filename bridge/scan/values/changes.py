"""The statements that change a member of a variable after it is made."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from ..syntax.nodes import SUBSCRIPTS, shape
from ..syntax.shapes import SPREAD, Assignment, Group, Member, field, text
from ..syntax.surroundings import context
from ..vocabulary import squashed

_REMOVES = ("pop", "delete", "remove")
_SETS_IF_ABSENT = ("setdefault", "putifabsent", "tryadd")


class Change(NamedTuple):
    key: str  # or SPREAD, where any of the members may change
    value: Node | None  # None where the member is removed
    statement: Node
    if_absent: bool = False  # a value that the member already has stays


def assigned(use: Node) -> Change | None:
    """The `variable.….key = value` that this use of a variable is the start of."""
    key, (node, above) = "", context(use)
    while above and isinstance(member := shape(above), Member):
        key, (node, above) = member.name, context(above)
    if not (key and above and (value := _value_given(node, above))):
        return None
    operator = field(above, "operator")
    return Change(key, value, above, if_absent=operator is not None and text(operator) in ("||=", "??="))


def made_by(use: Node) -> list[Change]:
    """All that this use of a variable changes in it, except through its setters."""
    if change := assigned(use) or _under_a_computed_key(use):
        return [change]
    node, above = context(use)
    found = above and shape(above)
    if above and isinstance(found, Member) and text((above.parent or above).children[0]) in ("del", "delete"):
        return [Change(found.name, None, above)]
    return _by_call(node, above, found) if above and isinstance(found, Group) and found.positional else []


def _under_a_computed_key(use: Node) -> Change | None:
    """`variable[name] = value`."""
    target = use.parent
    if target is None or target.type not in SUBSCRIPTS or target.children[0] != use or shape(target):
        return None
    node, above = context(target)
    return Change(SPREAD, target, above) if above and _value_given(node, above) else None


def _by_call(variable: Node, call: Node, group: Group) -> list[Change]:
    name, (first, *others) = squashed(group.name), group.positional
    if name == "assign" and first == variable:
        return [Change(SPREAD, other, call) for other in others]
    if name in _SETS_IF_ABSENT and group.receiver == variable and others:
        return [Change(text(first), others[0], call, if_absent=True)]
    if name in _REMOVES:  # variable.pop(key), or Go's delete(variable, key)
        return [Change(text(first if group.receiver else group.positional[-1]), None, call)]
    return []


def _value_given(target: Node, statement: Node) -> Node | None:
    assignment = shape(statement)
    return dict(assignment.pairs).get(target) if isinstance(assignment, Assignment) else None
