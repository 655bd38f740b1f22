"""What is around a node: the expression that it is part of, and what runs before it as far as the nesting tells."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from itertools import islice

from tree_sitter import Node

from . import groups
from .nodes import shape
from .shapes import Assignment, Choice, Group, Member, Operation, Wrapper, contains, field, words
from .source import ancestors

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
_BRANCH = re.compile(r"(?:^|_)(?:if|elif|unless|conditional|ternary|switch|case|when|match|catch|except|rescue)(?:_|$)")
_MAY_END_EARLY = words("try_statement try_with_resources_statement")
_SHORT_CIRCUITS = words("&& || ?? and or ||= ??=")


def function_of(node: Node) -> Node | None:
    return next((above for above in ancestors(node) if above.type in FUNCTIONS), None)


def always_runs(step: Node, other: Node) -> bool:
    """Whether a step is run whenever another node is, whatever the conditions."""
    for above in ancestors(step):
        if _may_skip_parts(above):
            return False
        if contains(above, other):
            return True
    return False


def _may_skip_parts(node: Node) -> bool:
    kind, operator = node.type, field(node, "operator")
    if kind in FUNCTIONS or kind in LOOPS or kind in _MAY_END_EARLY or _BRANCH.search(kind):
        return True
    return operator is not None and operator.type in _SHORT_CIRCUITS


def may_precede(step: Node, use: Node) -> bool:
    return step.end_byte <= use.start_byte or function_of(step) != function_of(use) or in_one_loop(step, use)


def in_one_loop(step: Node, use: Node) -> bool:
    return any(above.type in LOOPS and contains(above, step) for above in ancestors(use))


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
