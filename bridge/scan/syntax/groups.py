"""Calls, dictionaries, objects, structs and tables, each read as a group of items."""

from __future__ import annotations

import re

from tree_sitter import Node, Range

from . import literals
from .languages import RUST
from .shapes import POSITIONAL, SPREAD, Group, Item, field, parts, text, words

CALLS = words(
    "call call_expression method_invocation invocation_expression new_expression object_creation_expression "
    "implicit_object_creation_expression composite_literal struct_expression"
)
RECORDS = words("dictionary object hash literal_value initializer_expression block_mapping flow_mapping inline_table")
_CONTAINERS = words("argument_list arguments literal_value initializer_expression field_initializer_list")
_PAIRS = words(
    "pair keyword_argument keyed_element field_initializer block_mapping_pair flow_pair assignment_expression "
    "with_initializer argument"
)
_SHORTHANDS = ("shorthand_property_identifier", "shorthand_field_initializer")
_SPREADS = ("dictionary_splat", "spread_element", "hash_splat_argument", "base_field_initializer", "variadic_argument")
_TABLES = ("table", "table_array_element")
# Methods whose arguments are keys and values in turn: body.put("model", …), Map.of("model", …, "max_tokens", …).
_PUTS = words("put Put set Set add Add addProperty insert of entry store")
_TYPE_ARGUMENTS = re.compile(r"(?:::)?[<\[].*", re.DOTALL)


def read(node: Node) -> Group | None:
    kind = node.type
    if kind in CALLS:
        return _call(node)
    if kind in RECORDS:
        return Group(_items(node))
    if kind in _TABLES or (kind == "document" and any(child.type == "pair" for child in node.children)):
        return _table(node)
    if kind == "token_tree":
        return _macro_record(node)
    if kind == "anonymous_object_creation_expression":
        return Group([Item(_key(run[0]), run[-1]) for run in _runs(node.children[2:-1])])
    if kind == "with_expression":
        base, *changes = parts(node)
        return Group([Item(SPREAD, base), *filter(None, map(_item, changes))])
    return None


def _call(node: Node) -> Group:
    items = [item for child in node.children if child.type in _CONTAINERS for item in _items(child)]
    callee = field(node, "function", "method", "constructor", "name", "type")
    receiver = field(node, "object", "receiver")
    if node.type == "implicit_object_creation_expression" and node.parent and node.parent.parent:
        callee = field(node.parent.parent, "type")  # C#: ChatClient client = new(…)
    while callee and callee.type in ("generic_function", "index_expression"):
        callee = callee.children[0]
    if callee and (owner := field(callee, "object", "operand", "expression", "value", "path")):
        receiver, callee = owner, callee.children[-1]
    name = re.split(r"\.|::", _TYPE_ARGUMENTS.sub("", text(callee)))[-1] if callee else ""
    if name in _PUTS and (pairs := _alternating([item.value for item in items])):
        items = pairs
    called = node.type not in ("composite_literal", "struct_expression") and field(node, "initializer") is None
    return Group(items, name, receiver, called)


def _alternating(values: list[Node]) -> list[Item]:
    if len(values) % 2 or any(key.type not in literals.STRINGS for key in values[::2]):
        return []
    return [Item(_key(key), value) for key, value in zip(values[::2], values[1::2])]


def _items(container: Node) -> list[Item]:
    return [item for child in parts(container) if (item := _item(child))]


def _item(node: Node) -> Item | None:
    kind = node.type
    if kind in _SHORTHANDS:
        return Item(text(node), (parts(node) or [node])[0])
    if kind in _SPREADS:
        return Item(SPREAD, (parts(node) or [node])[0])
    if kind == "initializer_expression" and (pair := _alternating(parts(node))):  # C#: { "model", … }
        return pair[0]
    if kind not in _PAIRS:
        return Item(POSITIONAL, node)
    inside = parts(node)
    if not inside or (len(inside) == 1 and kind in ("block_mapping_pair", "flow_pair")):
        return None
    if len(inside) == 1 and kind == "argument":
        return Item(POSITIONAL, inside[0])
    key = _key(inside[0])
    return Item(SPREAD if key == "<<" else key, inside[-1])  # in Ruby's `model:` the key is the value too


def _key(node: Node) -> str:
    return text(node).strip("\"'`[]: ") or "?"


def _table(node: Node) -> Group:
    """A TOML table, with the tables under it that follow: [writer], then [writer.options]."""
    items = [item for child in node.children if child.type == "pair" and (item := _item(child))]
    if node.type == "document":
        return Group(items)
    header, later = _header(node), node.next_named_sibling
    while later and later.type in _TABLES and _header(later).startswith(header + "."):
        items.append(Item(_header(later)[len(header) + 1 :], later))
        later = later.next_named_sibling
    return Group(items, header.rpartition(".")[2])


def _header(table: Node) -> str:
    return re.sub(r"[\"'\s]", "", text(table.children[1]))


def _macro_record(node: Node) -> Group | None:
    """The braces in Rust's json!({…}). The grammar leaves a macro as tokens, so a longer value is parsed again."""
    if node.children[0].type != "{":
        return None
    runs = [run for run in _runs(node.children[1:-1]) if len(run) > 2 and run[1].type == ":"]
    return Group([Item(_key(run[0]), run[2] if len(run) == 3 else _expression(run[2], run[-1])) for run in runs])


def _expression(first: Node, last: Node) -> Node:
    root = first
    while root.parent:
        root = root.parent
    content = b" " * root.start_byte + (root.text or b"")[: last.end_byte - root.start_byte] + b";"
    parsed = RUST.parse(content, Range(first.start_point, last.end_point, first.start_byte, len(content)))
    found = parsed.named_descendant_for_byte_range(first.start_byte, last.end_byte)
    return found if found and not parsed.has_error else parsed


def _runs(tokens: list[Node]) -> list[list[Node]]:
    """The tokens between commas."""
    runs: list[list[Node]] = [[]]
    for token in tokens:
        if token.type == ",":
            runs.append([])
        elif "comment" not in token.type:
            runs[-1].append(token)
    return [run for run in runs if run]
