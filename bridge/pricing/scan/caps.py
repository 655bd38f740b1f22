"""The output cap that a call, a record or a variable carries."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from . import vocabulary
from .languages import PYTHON
from .shapes import POSITIONAL, SPREAD, Group, Item, Literal, Name, contains, text
from .source import line_of
from .syntax import context, shape, unwrapped
from .values import Value, Values, change_to, whole_number
from .variables import Kind, always_runs, may_precede
from .vocabulary import squashed

_STEPS = 2000  # for one request, so that circular and ever-branching definitions end
_DEPTH = 50


class Limit(NamedTuple):
    tokens: int
    line: int


class Cap(NamedTuple):
    """Where a `Cap` may be None, that means that none is set."""

    limits: tuple[Limit, ...] = ()  # the one that holds or, where there is doubt, those that may
    doubt: str = ""  # why the cap cannot be known

    @property
    def tokens(self) -> int | None:
        return None if self.doubt else self.limits[0].tokens


def either(caps: Sequence[Cap | None], doubt: str) -> Cap | None:
    """The cap where any one of these may hold."""
    if len({cap and (cap.doubt or cap.tokens) for cap in caps}) <= 1:
        return caps[0] if caps else None
    return Cap(tuple(dict.fromkeys(limit for cap in caps if cap for limit in cap.limits)), doubt)


def settings_of(group: Group) -> list[Item]:
    """A group's items, where `.maxTokens(5)` and `WithMaxTokens(5)` count as `maxTokens: 5`."""
    if group.called and len(group.items) == 1 and group.positional and is_setter(group):
        return [Item(group.name, group.positional[0])]
    return group.items


def is_setter(call: Group) -> bool:
    name = call.name
    return (
        vocabulary.cap_prefix(name) == ""
        or vocabulary.model_prefix(name) == ""
        or vocabulary.OPTIONS_KEY.fullmatch(squashed(name)) is not None
    )


def sets_model(group: Group) -> bool:
    return any(vocabulary.model_prefix(key) == "" for key, _ in settings_of(group))


class Caps:
    """Reads the caps of one request."""

    def __init__(self, values: Values) -> None:
        self.values, self.variables = values, values.variables
        self._depth = self._steps = 0

    def of(self, node: Node) -> Cap | None:
        """The cap in a request or its options, with all that was set on it before."""
        self._steps += 1
        if self._steps > _STEPS or self._depth > _DEPTH:
            return Cap(doubt="its definition is too deep to follow")
        self._depth += 1
        try:
            return self._of(unwrapped(node))
        finally:
            self._depth -= 1

    def set_by(self, group: Group, cap: Cap | None = None, skipping: Node | None = None) -> Cap | None:
        """`cap`, or what this group's own items replace it with."""
        is_keyword = False
        for key, value in settings_of(group):
            found = None if value == skipping else self._of_item(key, value)
            if found is None:
                continue
            if key != SPREAD or found.limits or cap is None:
                cap, is_keyword = found, key not in (SPREAD, POSITIONAL) and not found.doubt
            elif not (is_keyword and group.called and self.values.source.language is PYTHON):  # twice is an error
                cap = Cap(cap.limits, f"{_quoted(value)} may replace it")
        return cap

    def of_number(self, node: Node) -> Cap | None:
        values = self.values.of(node)
        caps = [_number(value, node) for value in values]
        return either(caps, f"{_quoted(node)} has more than one value")

    def after_changes(self, variable: Node, cap: Cap | None, since: Node | None, use: Node | None) -> Cap | None:
        """`cap`, or what is set on the variable after `since` and before `use`. With no use, before its scope ends."""
        for statement, changed in self._changes(variable, use):
            if since and not may_precede(since, statement):
                continue
            if always_runs(statement, use or since or variable) and not (use and statement.end_byte > use.start_byte):
                cap = changed
            else:
                cap = either([cap, changed], f"line {line_of(statement)} sets it only in some cases")
        return cap

    def _of(self, node: Node) -> Cap | None:
        found = shape(node)
        if isinstance(found, Group):
            if not is_readable(found):
                return _unknown(node)
            return self.set_by(found, self._inherited(found))
        if isinstance(found, Name):
            return self._of_variable(node)
        if isinstance(found, Literal):
            return None
        caps = [self._of_value(value, node) for value in self.values.of(node)]
        return either(caps, f"{_quoted(node)} has more than one value")

    def of_request(self, call: Group) -> Cap | None:
        return self.set_by(call, self._inherited(call))

    def _of_value(self, value: Value, asked: Node) -> Cap | None:
        if value.constant and not value.is_default:
            return None
        cap = self.of(value.node) if isinstance(shape(value.node), Group) else _unknown(asked)
        return Cap(cap.limits if cap else (), _unknown(asked).doubt) if value.is_default else cap

    def _of_variable(self, use: Node) -> Cap | None:
        bindings = self.variables.reaching(use)
        caps = []
        for binding in bindings:
            value = binding.value if binding.kind is Kind.VALUE else self.values.arguments.get(binding.target)
            caps.append(self.after_changes(use, self.of(value) if value else _unknown(use), binding.target, use))
        if not bindings:  # declared with no value, or not in this file
            caps.append(self.after_changes(use, None if self.variables.bindings(use) else _unknown(use), None, use))
        return either(caps, f"{_quoted(use)} has more than one value")

    def _inherited(self, call: Group) -> Cap | None:
        """What the earlier calls of a chain have set. Once a chain names another model, it is another request."""
        receiver = call.receiver and unwrapped(call.receiver)
        found = receiver and shape(receiver)
        if receiver and isinstance(found, Group):
            is_another = found.called and sets_model(found) and sets_model(call) and not is_setter(call)
            return None if is_another else self.of_request(found) if self._step() else None
        if receiver and isinstance(found, Name) and (is_setter(call) or not call.items):
            made_here = any(binding.kind is Kind.VALUE for binding in self.variables.bindings(receiver))
            return self.of(receiver) if made_here else None
        return None

    def _step(self) -> bool:
        self._steps += 10
        return self._steps <= _STEPS

    def _of_item(self, key: str, value: Node) -> Cap | None:
        if key == SPREAD:
            return self.of(value)
        if key == POSITIONAL:
            return self.of(value) if self._is_options(value) else None
        if vocabulary.is_general(vocabulary.cap_prefix(key)):
            return self.of_number(value)
        return self.of(value) if vocabulary.OPTIONS_KEY.fullmatch(squashed(key)) else None

    def _is_options(self, argument: Node) -> bool:
        """Whether an argument without a keyword holds settings of the call that it is given to."""
        written = unwrapped(argument)
        name = "" if isinstance(shape(written), Group) else squashed(text(written)[-60:])
        if vocabulary.OTHER_LIMITS.search(name) or isinstance(shape(written), Literal):
            return False
        groups = [found for value in self.values.of(written) if isinstance(found := shape(value.node), Group)]
        if any(sets_model(link) for group in groups for link in chain(group)):
            return False
        is_named_so = " " not in text(written) and vocabulary.OPTIONS_NAME.search(name) is not None
        return is_named_so or any(map(holds_options, groups))

    def _changes(self, variable: Node, use: Node | None) -> Iterator[tuple[Node, Cap | None]]:
        """Each statement that sets a cap on a variable: `v.max_tokens = 5`, `v.setMaxTokens(5)`, `v.update(…)`."""
        for other in self.variables.uses(variable):
            if use and (contains(other, use) or not may_precede(other, use)):
                continue
            if change := change_to(other):
                key, value, statement = change
                if value and vocabulary.is_general(vocabulary.cap_prefix(key)):
                    yield statement, self.of_number(value)
                elif value and (cap := self._of_item(key, value)):
                    yield statement, cap
            elif (calls := setter_statement(other)) and (cap := self._set_by_all(calls)):
                yield calls[-1], cap

    def _set_by_all(self, calls: Iterable[Node]) -> Cap | None:
        cap = None
        for call in calls:
            if isinstance(group := shape(call), Group):
                cap = self.set_by(group, cap)
        return cap


def chain(group: Group) -> Iterator[Group]:
    """A call, and the calls before it in `a().b().c()`."""
    found: object = group
    while isinstance(found, Group):
        yield found
        found = found.receiver and shape(unwrapped(found.receiver))


def holds_options(group: Group) -> bool:
    """Whether a record, constructor or builder makes the settings of a request."""
    *_, first = links = list(chain(group))
    name = squashed((text(first.receiver)[-60:] if first.receiver else "") + first.name)
    if vocabulary.OTHER_LIMITS.search(name):
        return False
    is_type = not first.called or first.name[:1].isupper() or first.name in ("", "builder", "new", "default", "dict")
    return not name or any(map(is_setter, links)) or (is_type and vocabulary.OPTIONS_NAME.search(name) is not None)


def is_readable(group: Group) -> bool:
    """Whether all that a record or call gives is written in it, which is not so of `load_settings()`."""
    return (
        not group.called
        or holds_options(group)
        or any(link.name[:1].isupper() and link.items for link in chain(group))
        or any(map(sets_model, chain(group)))
        or any(link.name in ("builder", "default", "new") for link in chain(group))
    )


def setter_statement(variable: Node) -> list[Node]:
    """The calls of `variable.a(…).b(…);`, if that is a statement that only changes the variable."""
    calls: list[Node] = []
    node, above = context(variable)
    while above and isinstance(group := shape(above), Group) and group.receiver == node:
        if sends(group):
            return []
        calls.append(above)
        node, above = context(above)
    is_returned = "return" in (node.parent or node).type
    return [] if above or is_returned else calls


def sends(call: Group) -> bool:
    """Whether this call makes the request, so that its result is a reply."""
    owner = text(call.receiver)[-20:].lower() if call.receiver else ""
    name = squashed(call.name)
    if not call.called or owner.endswith("chats") or is_setter(call):
        return False
    if name == "new":
        return owner.endswith(("messages", "completions", "responses"))
    if name in ("chat", "messages", "prompt"):  # these also open a conversation, or are a builder's setters
        return bool(call.items) and (len(call.items) > 1 or not (sets_model(call) or call.positional))
    return vocabulary.SENDS.fullmatch(name) is not None and not vocabulary.OPTIONS_NAME.search(name)


def _number(value: Value, asked: Node) -> Cap | None:
    tokens = whole_number(value.constant)
    if value.is_default or value.constant is None:
        limits = (Limit(tokens, line_of(asked)),) if tokens and tokens > 0 else ()
        return Cap(limits, _unknown(asked).doubt)
    if value.constant.value is None or (tokens is not None and tokens <= 0):  # -1 and 0 turn the cap off
        return None
    return Cap((Limit(tokens, line_of(asked)),)) if tokens else _unknown(asked)


def _unknown(node: Node) -> Cap:
    return Cap(doubt=f"{_quoted(node)} is only known at run time")


def _quoted(node: Node) -> str:
    """Names alone: a string in the expression could be a credential."""
    written = " ".join(text(node).split())
    is_plain = len(written) <= 50 and not any(quote in written for quote in "\"'`")
    return f"`{written}`" if is_plain else f"the expression on line {line_of(node)}"
