"""Follows a model from where it is named to the calls that send it, gathering the cap on the way.

The model may be in a builder, a client, a record or a variable, and the cap in a later link of the chain, a later
statement or the options of the call.
"""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from . import vocabulary
from .caps import Cap, Caps, chain, either, holds_options, is_setter, sends, sets_model, setter_statement
from .shapes import POSITIONAL, SPREAD, Assignment, Choice, Group, Member, Name, Operation, contains
from .syntax import context, shape, unwrapped
from .values import Values, change_to
from .vocabulary import squashed

_STEPS = 200


class End(NamedTuple):
    cap: Cap | None
    is_sent: bool = False


class Flow:
    """Reads one request."""

    def __init__(self, values: Values) -> None:
        self.caps, self.variables = Caps(values), values.variables
        self._seen: set[Node] = set()

    def cap_of(self, holder: Node) -> Cap | None:
        """The cap of the request whose model is set in this call or record, or on this variable."""
        group = shape(holder)
        if not isinstance(group, Group):
            ends = self._from_variable(holder, self.caps.of(holder), holder)
        elif sends(group):
            return self.caps.of_request(group)
        elif variable := _changed_variable(holder, group):
            ends = self._from_variable(variable, self.caps.of_request(group), variable)
        else:
            ends = self._from(holder, self.caps.of_request(group), is_request=holds_options(group))
        sent = [end for end in ends if end.is_sent]
        return either([end.cap for end in sent or ends], "it differs from call to call")

    def _from(self, start: Node, cap: Cap | None, *, is_request: bool) -> list[End]:
        if start in self._seen:
            return []
        if len(self._seen) > _STEPS:
            return [End(Cap(doubt="it is used in too many places to follow"), is_sent=True)]
        self._seen.add(start)
        node, above = context(start)
        found = above and shape(above)
        if above and isinstance(found, Group):
            if found.receiver == node:
                return self._as_receiver(above, found, cap, is_request)
            return self._as_item(node, above, found, cap, is_request)
        if above and isinstance(found, (Member, Choice, Operation)):
            return self._from(above, cap, is_request=is_request)
        if isinstance(found, Assignment):
            for target, value in found.pairs:
                if value == node and isinstance(shape(target), Name):
                    return self._from_variable(target, cap, target, is_request=is_request)
        return [End(cap)]

    def _as_receiver(self, call: Node, group: Group, cap: Cap | None, is_request: bool) -> list[End]:
        if sets_model(group):
            return []
        if sends(group):
            return [End(self.caps.set_by(group, cap), is_sent=True)]
        if is_setter(group) or squashed(group.name).startswith(("with", "set", "put", "bind", "as", "start")):
            cap = self.caps.set_by(group, cap)
        return self._from(call, cap, is_request=is_request)

    def _as_item(self, node: Node, outer: Node, group: Group, cap: Cap | None, is_request: bool) -> list[End]:
        index, key = next((index, key) for index, (key, value) in enumerate(group.items) if value == node)
        if group.called and vocabulary.ONLY_MENTIONS.fullmatch(squashed(group.name)):
            return []
        if key == SPREAD:
            if sets_model(Group(group.items[index + 1 :])):
                return []
            before = self.caps.set_by(Group(group.items[:index]))
            cap = self.caps.set_by(group._replace(items=group.items[index + 1 :]), cap or before)
        elif vocabulary.model_prefix(key) == "" or (
            key == POSITIONAL and (is_request or sends(group) or is_setter(group))
        ):
            cap = self.caps.of_request(group._replace(items=group.items[:index] + group.items[index + 1 :])) or cap
        else:
            return [End(cap, sends(group))]
        if sends(group):
            return [End(cap, is_sent=True)]
        return self._from(outer, cap, is_request=holds_options(group))

    def _from_variable(self, variable: Node, cap: Cap | None, since: Node, *, is_request: bool = True) -> list[End]:
        ends = []
        for use in self.variables.uses(variable):
            if change_to(use) or setter_statement(use) or not self._holds(use, since):
                continue
            ends += self._from(use, self.caps.after_changes(variable, cap, since, use), is_request=is_request)
        return ends or [End(self.caps.after_changes(variable, cap, since, None))]

    def _holds(self, use: Node, since: Node) -> bool:
        """Whether the variable still has, at this use, the value that it had at `since`."""
        reaching = self.variables.reaching(use)
        if any(binding.target == since for binding in self.variables.bindings(since)):
            return any(binding.target == since for binding in reaching)
        return use.start_byte > since.start_byte and reaching == self.variables.reaching(since)


def _changed_variable(call: Node, group: Group) -> Node | None:
    """The variable of a statement such as `builder.model(…);`."""
    *_, first = chain(group)
    variable = first.receiver and unwrapped(first.receiver)
    if (
        variable
        and isinstance(shape(variable), Name)
        and any(contains(each, call) for each in setter_statement(variable))
    ):
        return variable
    return None
