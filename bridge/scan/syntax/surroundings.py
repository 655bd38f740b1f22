"""The expression that a node is part of."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import islice

from tree_sitter import Node

from . import groups
from .nodes import shape
from .shapes import Assignment, Choice, Group, Member, Operation, Wrapper, field
from .source import ancestors


def forget() -> None:
    """The caches keep their trees alive, so call this after each file."""
    shape.cache_clear()
    _operands.cache_clear()


def context(node: Node) -> tuple[Node, Node | None]:
    """The node with its wrappers, and the expression that it is an item, receiver, owner, option or value of."""
    above, steps = node.parent, 0
    while above and steps < 5:
        found = shape(above)
        if isinstance(found, Wrapper) and found.inner == node:
            node, steps = above, 0
        elif found and node in _operands(above) and not _is_part_of_a_call(above):
            return node, above
        above, steps = above.parent, steps + 1
    return node, None


def position(group: Node, value: Node) -> int:
    """Which of a group's items has this value."""
    return _operands(group)[value]


def enclosing(word: Node) -> Node | None:
    """The call, record or assignment that a word is directly in."""
    if "comment" in word.type:
        return None
    for node in islice(ancestors(word), 9):
        if node.type.endswith(("block", "body")):
            break
        if isinstance(shape(node), (Group, Assignment)) and not _is_part_of_a_call(node):
            return node
    return None


def _is_part_of_a_call(node: Node) -> bool:
    """Whether this is the `a.b` of `a.b()`, or the braces (or an entry in them) of `T{…}`."""
    above = node.parent
    if above is None:
        return False
    if above.type in ("generic_function", "initializer_expression"):
        return node.type not in groups.CALLS and node.type != "anonymous_object_creation_expression"
    return above.type in groups.CALLS and (node.type in groups.RECORDS or field(above, "function") == node)


@cache
def _operands(node: Node) -> dict[Node | None, int]:
    found = shape(node)
    operands: Sequence[Node | None] = ()
    if isinstance(found, Group):
        operands = [*(item.value for item in found.items), found.receiver]
    elif isinstance(found, Assignment):
        operands = [side for pair in found.pairs for side in pair]
    elif isinstance(found, Member):
        operands = [found.owner]
    elif isinstance(found, Operation):
        operands = [found.left, found.right]
    elif isinstance(found, Choice):
        operands = found.options
    return {operand: index for index, operand in enumerate(operands)}
