"""What runs before what, as far as the nesting of the code tells."""

from __future__ import annotations

import re

from tree_sitter import Node

from .shapes import contains, field, words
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
