"""The calls of a function within its own file."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from ..syntax.nodes import shape
from ..syntax.shapes import SPREAD, Group, contains, field, parts, text
from ..syntax.surroundings import enclosing
from .variables import Variables


def arguments_to(function: Node, variables: Variables) -> Iterator[dict[Node, Node]]:
    """For each call, its arguments by parameter. A parameter that is left out has its default."""
    name, listed = field(function, "name") or field(function.parent or function, "name"), field(function, "parameters")
    if not (name and listed):
        return
    parameters = {text(found): found for each in parts(listed) for found in _parameters_in(each)}
    bindings = [binding for written in parameters for binding in variables.within(function, written)]
    defaults = {each.target: each.value for each in bindings if each.value and contains(listed, each.target)}
    for word in variables.source.words(text(name)):
        call = None if word == name else enclosing(word)
        group = call and shape(call)
        if isinstance(group, Group) and group.name == text(name) and not _is_another(group, function):
            named = {parameters[key]: value for key, value in group.items if key in parameters}
            may_be_more = any(key == SPREAD for key, _ in group.items)
            yield ({} if may_be_more else defaults) | dict(zip(parameters.values(), group.positional)) | named


def _is_another(call: Group, function: Node) -> bool:
    """A method of some other object, such as the `client.chat(…)` inside `def chat`."""
    if call.receiver is None:
        return False
    is_method = any("class" in above.type for above in (function.parent, (function.parent or function).parent) if above)
    return text(call.receiver) not in ("self", "this") and (contains(function, call.receiver) or not is_method)


def _parameters_in(node: Node) -> list[Node]:
    if node.type == "identifier":
        return [] if text(node) in ("self", "cls") else [node]
    if node.type in ("self_parameter", "keyword_separator", "positional_separator"):
        return []
    return node.children_by_field_name("name") or [field(node, "pattern", "left") or (parts(node) or [node])[0]]
