"""Where a file gives its variables their values, and which of those values can reach a use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ..syntax.nodes import shape
from ..syntax.shapes import SPREAD, Group, Name, contains, field, parts, text
from ..syntax.source import Source, ancestors
from ..syntax.surroundings import CLASSES, FUNCTIONS, always_runs, enclosing, function_of, in_one_loop
from .bindings import Binding, Kind, binding_at, name_of, variable_at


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
        self._functions: dict[Node, Node | None] = {}
        self._reached: dict[tuple[str, Node], dict[Node, list[Node]]] = {}
        self._reaching: dict[Node, list[Binding]] = {}

    def bindings(self, use: Node) -> list[Binding]:
        """Every binding of the variable that is used here, in the file's order."""
        return self.within(self._scope_of(use), name_of(use).text)

    def within(self, scope: Node, name: str) -> list[Binding]:
        return self._search(name).bindings.get(scope, [])

    def uses(self, variable: Node) -> list[Node]:
        """Every place where the same variable is read."""
        return self._search(name_of(variable).text).uses.get(self._scope_of(variable), [])

    def uses_of_value(self, variable: Node) -> list[Node]:
        """Those of its uses that may see the value which the variable is given, or holds, here."""
        key = name_of(variable).text, self._scope_of(variable)
        if key not in self._reached:
            self._reached[key] = {binding.target: [] for binding in self.bindings(variable)}
            for use in self.uses(variable):
                for binding in self.reaching(use):
                    self._reached[key][binding.target].append(use)
        reached = self._reached[key]
        if variable in reached:
            return reached[variable]
        uses = {use for binding in self.reaching(variable) for use in reached[binding.target]}
        return sorted(uses, key=lambda use: use.start_byte) or self.uses(variable)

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
        function, is_in_a_loop = self._function_of(use), in_one_loop(use, use)
        found, is_settled = [], False
        for each in reversed(bindings):
            is_before = (each.value or each.target).end_byte <= use.start_byte
            if self._function_of(each.target) != function:  # another function may be called at any time
                if not is_settled or self._function_of(each.target):
                    found.append(each)
            elif not is_settled and (is_before or (is_in_a_loop and in_one_loop(each.target, use))):
                found.append(each)
                is_settled = is_before and each.kind is Kind.VALUE and always_runs(each.target, use)
        return found[::-1]

    def _function_of(self, node: Node) -> Node | None:
        if node not in self._functions:
            self._functions[node] = function_of(node)
        return self._functions[node]

    def _search(self, name: str) -> _Occurrences:
        if name not in self._found:
            written = filter(None, map(variable_at, self.source.words(name)))
            variables = {each: binding_at(self.source, each) for each in written}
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
            name = name_of(use)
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
