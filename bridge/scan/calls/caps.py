"""Output caps, how sure they are, and reading the one that a call, a record or a variable carries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from .. import vocabulary
from ..syntax.languages import PYTHON
from ..syntax.literals import whole_number
from ..syntax.nodes import shape, unwrapped
from ..syntax.shapes import POSITIONAL, SPREAD, Group, Literal, Member, Name, contains, field, text
from ..syntax.source import line_of
from ..syntax.surroundings import FUNCTIONS, always_runs, may_precede
from ..values import changes
from ..values.bindings import Kind
from ..values.resolving import Value, Values
from ..vocabulary import squashed
from . import roles

_STEPS = 2000  # for one request, so that circular and ever-branching definitions end
_DEPTH = 30


class Limit(NamedTuple):
    tokens: int
    line: int


class Cap(NamedTuple):
    """Where a `Cap` may be None, that means that none is set."""

    limits: tuple[Limit, ...] = ()  # the one that holds or, where there is doubt, some that may
    doubt: str = ""  # why the cap cannot be known

    @property
    def tokens(self) -> int | None:
        return None if self.doubt else self.limits[0].tokens


def either(caps: Sequence[Cap | None], doubt: str) -> Cap | None:
    """The cap where any one of these may hold."""
    limits = {limit.tokens: limit for cap in caps if cap for limit in cap.limits}
    if len({cap and (cap.doubt or cap.tokens) for cap in caps}) <= 1 and len(limits) <= 1:
        return caps[0] if caps else None
    return Cap(tuple(limits.values()), doubt)


class _Effect(NamedTuple):
    """What a statement does to a variable's cap."""

    statement: Node
    cap: Cap | None
    is_merge: bool = False  # it adds options, which may or may not hold a cap
    if_absent: bool = False


class Caps:
    """Make one for each request."""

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

    def of_request(self, group: Group) -> Cap | None:
        """The cap that a call or record sets, or else the earlier calls of its chain, back to another model's."""
        links = [group]
        for link in list(roles.chain(group))[1:]:
            if roles.sets_model(link) and not roles.is_setter(link) and any(map(roles.sets_model, links)):
                break
            links.append(link)
        cap = self._of_builder(links[-1])
        for link in reversed(links):
            cap = self.set_by(link, cap)
        return cap

    def set_by(self, group: Group, cap: Cap | None = None) -> Cap | None:
        """`cap`, or what this group's own items replace it with."""
        is_keyword, merges = False, squashed(group.name) in vocabulary.MERGES
        for key, value in roles.settings_of(group):
            found = self._of_item(SPREAD if merges and key == POSITIONAL else key, value)
            if vocabulary.is_general(vocabulary.cap_prefix(key)):
                cap, is_keyword = found or (cap if is_keyword else None), True
            elif found and (cap is None or not found.doubt):
                cap = found
            elif found and not (key == SPREAD and is_keyword and self._refuses_repeats(group)):
                cap = either([cap, found], f"{_quoted(value)} may replace it")
        return cap

    def of_number(self, node: Node) -> Cap | None:
        caps = [_number(value, node) for value in self.values.of(node)]
        return either(caps, f"{_quoted(node)} has more than one value")

    def after_changes(self, variable: Node, cap: Cap | None, since: Node | None, use: Node | None) -> Cap | None:
        """`cap`, or what is set on the variable after `since` and before `use`. With no use, before its scope ends."""
        for statement, changed, is_merge, if_absent in self._effects(since or variable, use):
            if since and not may_precede(since, statement):
                continue
            if if_absent and cap:
                cap = either([cap, changed], cap.doubt) if cap.doubt else cap
            elif is_merge and changed and changed.doubt:
                cap = either([cap, changed], changed.doubt)
            elif always_runs(statement, use or since or variable) and not (use and statement.end_byte > use.start_byte):
                cap = changed
            else:
                cap = either([cap, changed], f"line {line_of(statement)} changes it only in some cases")
        return cap

    def _refuses_repeats(self, group: Group) -> bool:
        """In a Python call, `**more` cannot replace a keyword."""
        return group.called and self.values.source.language is PYTHON

    def _of(self, node: Node) -> Cap | None:
        found = shape(node)
        if isinstance(found, Group):
            return self.of_request(found) if roles.is_readable(found) else _unknown(node)
        if isinstance(found, Name):
            return self._of_variable(node)
        if isinstance(found, Literal):
            return None
        if node.type in FUNCTIONS and (body := field(node, "body")):  # .inferenceConfig(c -> c.maxTokens(5))
            return self.of(body)
        caps = [self._of_value(value, node) for value in self.values.of(node)]
        return either(caps, f"{_quoted(node)} has more than one value")

    def _of_value(self, value: Value, asked: Node) -> Cap | None:
        if value.constant and not value.is_default:
            return None
        cap = self.of(value.node) if isinstance(shape(value.node), Group) else _unknown(asked)
        return Cap(cap.limits if cap else (), _unknown(asked).doubt) if value.is_default else cap

    def _of_variable(self, use: Node) -> Cap | None:
        caps = []
        for binding in self.variables.reaching(use):
            value = binding.value if binding.kind is Kind.VALUE else self.values.arguments.get(binding.target)
            caps.append(self.after_changes(use, self.of(value) if value else _unknown(use), binding.target, use))
        if not caps:  # declared with no value, or not in this file
            caps.append(self.after_changes(use, None if self.variables.bindings(use) else _unknown(use), None, use))
        return either(caps, f"{_quoted(use)} has more than one value")

    def _of_builder(self, first: Group) -> Cap | None:
        """What the variable at the start of `builder.model(…)` or `builder.build()` already holds."""
        receiver = first.receiver and unwrapped(first.receiver)
        if not (receiver and isinstance(shape(receiver), Name) and (roles.is_setter(first) or not first.items)):
            return None
        made = [binding.value for binding in self.variables.bindings(receiver) if binding.kind is Kind.VALUE]
        groups = [group for value in made if value and isinstance(group := shape(unwrapped(value)), Group)]
        return self.of(receiver) if any(map(roles.is_readable, groups)) else None

    def _of_item(self, key: str, value: Node) -> Cap | None:
        if key == POSITIONAL:
            return self.of(value) if self._is_options(value) else None
        if vocabulary.is_general(vocabulary.cap_prefix(key)):
            return self.of_number(value)
        return self.of(value) if key == SPREAD or vocabulary.OPTIONS_KEY.fullmatch(squashed(key)) else None

    def _is_options(self, argument: Node) -> bool:
        """Whether an argument without a keyword holds settings of the call that it is given to."""
        written = unwrapped(argument)
        name = squashed(text(written)[-60:]) if isinstance(shape(written), (Name, Member)) else ""
        if vocabulary.OTHER_LIMITS.search(name):
            return False
        groups = [found for value in self.values.of(written) if isinstance(found := shape(value.node), Group)]
        if any(roles.sets_model(link) for group in groups for link in roles.chain(group)):
            return False
        names = [name, *(squashed(group.name) for group in groups)]
        return any(map(roles.holds_options, groups)) or any(map(vocabulary.OPTIONS_VALUE.search, names))

    def _effects(self, variable: Node, use: Node | None) -> Iterator[_Effect]:
        for other in self.variables.uses_of_value(variable):
            if use and (contains(other, use) or not may_precede(other, use)):
                continue
            for key, value, statement, if_absent in changes.made_by(other):
                if vocabulary.is_general(vocabulary.cap_prefix(key)):
                    yield _Effect(statement, value and self.of_number(value), if_absent=if_absent)
                elif value and (cap := self._of_item(key, value)):
                    yield _Effect(statement, cap, is_merge=True, if_absent=if_absent)
            for call in roles.setter_statement(other):
                if isinstance(group := shape(call), Group) and (cap := self.set_by(group)):
                    yield _Effect(call, cap, is_merge=vocabulary.cap_prefix(group.name) is None)


def _number(value: Value, asked: Node) -> Cap | None:
    tokens = whole_number(value.constant)
    limits = (Limit(tokens, line_of(asked)),) if tokens and tokens > 0 else ()
    if value.is_default or value.constant is None:
        return Cap(limits, _unknown(asked).doubt)
    if value.constant.value is None or tokens == -1:  # what Ollama and LangChain take for no limit
        return None
    if tokens == 0:
        return Cap(doubt="0 means no output to some APIs, and no limit to others")
    return Cap(limits) if limits else _unknown(asked)


def _unknown(node: Node) -> Cap:
    return Cap(doubt=f"{_quoted(node)} is only known at run time")


def _quoted(node: Node) -> str:
    """Names alone: a string in the expression could be a credential."""
    written = " ".join(text(node).split())
    is_plain = len(written) <= 50 and not any(quote in written for quote in "\"'`")
    return f"`{written}`" if is_plain else f"the expression on line {line_of(node)}"
