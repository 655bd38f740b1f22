"""The shape of a node, whichever grammar it is from.

The grammars' node types hardly ever clash, so one set of tables serves them all.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from tree_sitter import Node

from . import groups, literals
from .shapes import (
    POSITIONAL,
    SPREAD,
    Assignment,
    Choice,
    Group,
    Item,
    Literal,
    Member,
    Name,
    Operation,
    Shape,
    Wrapper,
    field,
    parts,
    text,
    words,
)

NAMES = words(
    "identifier constant shorthand_property_identifier shorthand_property_identifier_pattern property_identifier "
    "private_property_identifier instance_variable class_variable global_variable hash_key_symbol alias_name"
)
SUBSCRIPTS = words("subscript subscript_expression index_expression element_access_expression element_reference")
_SELVES = ("self", "this", "cls", "Self")
_WRAPS_FIRST = (
    "parenthesized_expression parenthesized_statements await await_expression try_expression non_null_expression "
    "as_expression satisfies_expression type_cast_expression arrow_expression_clause alias plain_scalar"
)
_WRAPS_LAST = "cast_expression type_assertion type_conversion_expression reference_expression literal_element"
_DECLARATIONS = (
    "variable_declarator const_spec var_spec short_var_declaration let_declaration const_item static_item "
    "public_field_definition field_definition property_declaration enum_assignment"
)
_ASSIGNMENTS = (
    "assignment assignment_expression assignment_statement named_expression operator_assignment augmented_assignment "
    "augmented_assignment_expression compound_assignment_expr update_expression inc_statement dec_statement"
)
# int(x), openai.Int(x), Some(x), JSON.stringify(x)
_CONVERTS_ARGUMENT = re.compile(
    r"u?int\d*|float\d*|long|str|string|number|integer|some|opt|newopt|f|from|of|valueof|parse(int|long)|toint\d*|"
    r"\w*ptr(of)?|pointer|dumps|stringify|serialize|marshal|freeze|\w*model(name|id)?string",
    re.IGNORECASE,
)
_CONVERTS_RECEIVER = re.compile(r"into|to_?string|as_?str(ing)?|to_(owned|s|i|json)|clone|freeze|unwrap|copy|dup", re.I)


@cache
def shape(node: Node) -> Shape:
    """None for what is only known at run time."""
    reader = _READERS.get(node.type)
    return reader(node) if reader else _group(node)


def unwrapped(node: Node) -> Node:
    while isinstance(found := shape(node), Wrapper):
        node = found.inner
    return node


def _group(node: Node) -> Shape:
    group = groups.read(node)
    if group is None or not group.called:
        return group
    if len(group.items) == 1 and group.positional and _CONVERTS_ARGUMENT.fullmatch(group.name):
        return Wrapper(group.positional[0])
    if group.receiver and not group.items:
        if _CONVERTS_RECEIVER.fullmatch(group.name):
            return Wrapper(group.receiver)
        if field(node, "method") and not field(node, "arguments"):  # in Ruby an attribute is a call
            return _owned(group.receiver, group.name)
    return group


def _name(node: Node) -> Shape:
    written = text(node)
    if written in ("None", "NOT_GIVEN"):  # Rust's, and the Python SDKs' mark for an argument left out
        return Literal(None)
    return Name(written.lstrip("@#"), written[:1] in "@#")


def _member(node: Node) -> Shape:
    inside = parts(node)
    return _owned(inside[0], text(inside[-1]).lstrip("#")) if len(inside) > 1 else None


def _owned(owner: Node, name: str) -> Shape:
    is_self = owner.child_count == 0 and text(owner) in _SELVES
    return Name(name, own=True) if is_self else Member(owner, name)


def _member_of_this(node: Node) -> Shape:
    """In C# `this` is no named node."""
    return Name(text(node.children[-1]), own=True) if node.children[0].type == "this" else _member(node)


def _index(node: Node) -> Shape:
    inside = parts(node)
    key = re.fullmatch(r"""\[?(?:["'`]([\w.:-]+)["'`]|:(\w+))\]?""", text(inside[-1]))
    return Member(inside[0], key[1] or key[2]) if key else None


def _wrapper(index: int) -> Callable[[Node], Shape]:
    return lambda node: Wrapper(inside[index]) if (inside := parts(node)) else None


def _macro(node: Node) -> Shape:
    """json!({…}) and json! {…} stand for their braces."""
    tokens = node.children[-1]
    inner = tokens.children[1] if tokens.child_count == 3 else tokens
    return Wrapper(inner) if text(node.children[0]).endswith("json") else None


def _unary(node: Node) -> Shape:
    operator, operand = node.children[0].type, node.children[-1]
    if operator == "-" and operand.type in literals.TYPES:
        return Literal(literals.number(text(node)))
    return Wrapper(operand) if operator in "&*" else None


def _operation(node: Node) -> Shape:
    left, operator, right = (field(node, name) for name in ("left", "operator", "right"))
    if not (left and operator and right):
        return None
    if node.type == "binary_operator" and operator.type == "|":  # Python's union of dictionaries
        return Group([Item(SPREAD, left), Item(SPREAD, right)])
    return Operation(text(operator), left, right)


def _choice(node: Node) -> Shape:
    yes, no = field(node, "consequence"), field(node, "alternative")
    if not (yes and no):
        return Choice(parts(node)[::2]) if node.type == "conditional_expression" else None
    return Choice([_last_expression(yes), _last_expression(no)])


def _last_expression(node: Node) -> Node:
    while node.type in ("block", "else_clause") and parts(node):
        node = parts(node)[-1]
    return node


def _assignment(node: Node, declares: bool) -> Shape:
    targets = node.children_by_field_name("name") or [field(node, "left", "pattern", "property") or parts(node)[0]]
    value = field(node, "right", "value")
    if value is None and len(node.children) > 2 and node.children[-2].type == "=":  # C# gives it no field
        value = node.children[-1]
    operator = field(node, "operator")
    if node.type == "augmented_assignment" and value and operator and operator.type == "|=":
        return Group([Item(POSITIONAL, value)], "update", targets[0], called=True)
    if (operator and text(operator) not in ("=", "||=", "??=")) or node.type in ("inc_statement", "dec_statement"):
        value = node  # `x += 1`: not a value that can be worked out
    if targets[0].type in ("expression_list", "pattern_list"):
        targets = parts(targets[0])
    values: list[Node | None] = list(parts(value)) if value and value.type == "expression_list" else [value]
    values += [value and node] * (len(targets) - len(values))  # Go's `client, err := New()`
    return Assignment(list(zip(targets, values)), declares)


def _each(types: str, reader: Callable[[Node], Shape]) -> dict[str, Callable[[Node], Shape]]:
    return dict.fromkeys(types.split(), reader)


_READERS = {
    **dict.fromkeys(literals.TYPES, literals.read),
    **dict.fromkeys(NAMES, _name),
    **_each("attribute member_expression selector_expression field_access field_expression", _member),
    **_each("scoped_identifier scope_resolution", _member),
    **_each("member_access_expression", _member_of_this),
    **dict.fromkeys(SUBSCRIPTS, _index),
    **_each(_WRAPS_FIRST, _wrapper(0)),
    **_each(_WRAPS_LAST + " flow_node block_node", _wrapper(-1)),
    **_each("macro_invocation", _macro),
    **_each("unary_expression unary_operator prefix_unary_expression unary", _unary),
    **_each("binary_operator boolean_operator binary_expression binary", _operation),
    **_each("conditional_expression ternary_expression conditional if_expression", _choice),
    **_each(_DECLARATIONS, lambda node: _assignment(node, declares=True)),
    **_each(_ASSIGNMENTS, lambda node: _assignment(node, declares=False)),
}
