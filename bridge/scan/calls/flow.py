"""Follows a model from where it is named to the calls that send it, gathering the cap on the way.

The model may be in a builder, a client, a record or a variable, and the cap in a later link of the chain, a later
statement or the options of the call.
"""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from ..syntax.nodes import shape, unwrapped
from ..syntax.shapes import POSITIONAL, SPREAD, Assignment, Choice, Group, Member, Name, Operation, field, text
from ..syntax.source import line_of
from ..syntax.surroundings import context, may_precede, position
from ..values import changes
from ..values.resolving import Values
from ..vocabulary import cap_prefix, squashed
from . import roles
from .caps import Cap, Caps, either

_STEPS = 150
_FALLBACKS = ("or", "||", "??")


class End(NamedTuple):
    cap: Cap | None
    is_sent: bool = False


class Flow:
    """Make one for each request."""

    def __init__(self, values: Values) -> None:
        self.caps, self.variables = Caps(values), values.variables
        self._seen: set[Node] = set()

    def cap_of(self, holder: Node) -> Cap | None:
        """The cap of the request whose model is set in this call or record, or on this variable."""
        group = shape(holder)
        if not isinstance(group, Group):
            ends = self._from_variable(holder, self.caps.of(holder), is_request=True)
        elif roles.sends(group) and not roles.is_mid_chain(holder):
            return self.caps.of_request(group)
        elif variable := self._changed_by(holder, group):
            ends = self._from_variable(variable, self.caps.of_request(group), is_request=True)
        else:
            ends = self._from(holder, self.caps.of_request(group), roles.holds_options(group))
        sent = [end for end in ends if end.is_sent]
        return either([end.cap for end in sent or ends], "it differs from call to call")

    def _changed_by(self, call: Node, group: Group) -> Node | None:
        """The variable of a statement such as `builder.model(…);`."""
        *_, first = roles.chain(group)
        variable = first.receiver and unwrapped(first.receiver)
        if variable and isinstance(shape(variable), Name) and call in roles.setter_statement(variable):
            return variable if self.variables.bindings(variable) else None
        return None

    def _from(self, start: Node, cap: Cap | None, is_request: bool) -> list[End]:
        """`is_request` tells a request from a client, which other objects take without capping its calls."""
        if start in self._seen:
            return []
        if len(self._seen) > _STEPS:
            return [End(Cap(doubt="it is used in too many places to follow"), is_sent=True)]
        self._seen.add(start)
        node, above = context(start)
        if node.parent and field(node.parent, "function") == node and isinstance(call := shape(node.parent), Group):
            return [End(self.caps.set_by(call, cap), is_sent=True)]  # what functools.partial made
        found = above and shape(above)
        if above and isinstance(found, Group):
            if found.receiver == node:
                return self._as_receiver(above, found, cap, is_request)
            return self._as_item(node, above, found, cap, is_request)
        if above and (isinstance(found, Choice) or (isinstance(found, Operation) and found.operator in _FALLBACKS)):
            return self._from(above, cap, is_request)
        if above and isinstance(found, Member):  # client.chat.create(…) sends it; f(request.user) does not
            return [] if is_request else self._from(above, cap, is_request)
        if isinstance(found, Assignment):
            for target, value in found.pairs:
                if value == node:
                    return self._as_value(node, target, cap, is_request)
        return [End(cap)]

    def _as_value(self, node: Node, target: Node, cap: Cap | None, is_request: bool) -> list[End]:
        limits = cap.limits if cap else ()
        if _splits_off_the_cap(target):
            return [End(Cap(limits, f"line {line_of(node)} takes it out of the request"), is_sent=True)]
        if not isinstance(shape(target), Name):
            return [End(cap)]
        if _is_reworked(target, node):
            cap = Cap(limits, f"the call on line {line_of(node)} may change it")
        return self._from_variable(target, cap, is_request)

    def _as_receiver(self, call: Node, group: Group, cap: Cap | None, is_request: bool) -> list[End]:
        if roles.sets_model(group):
            return []
        if roles.sends(group) and not roles.is_mid_chain(call):
            return [End(self.caps.set_by(group, cap), is_sent=True)]
        if roles.is_setter(group) or squashed(group.name).startswith(("with", "set", "put", "bind", "as", "start")):
            cap = self.caps.set_by(group, cap)
        return self._from(call, cap, is_request)

    def _as_item(self, node: Node, outer: Node, group: Group, cap: Cap | None, is_request: bool) -> list[End]:
        index, is_sent = position(outer, node), roles.sends(group)
        key = group.items[index].key
        if roles.only_mentions(group):
            return []
        if outer.type == "binary_operator" and not is_request:  # LangChain's `prompt | model` joins no settings
            return [End(cap)]
        if key == SPREAD:
            after = group._replace(items=group.items[index + 1 :])
            if roles.sets_model(after):
                return []
            cap = self.caps.set_by(after, cap or self.caps.set_by(Group(group.items[:index])))
        elif key.lower() == "model" or (key == POSITIONAL and (is_request or is_sent or roles.is_setter(group))):
            beside = self.caps.of_request(group._replace(items=group.items[:index] + group.items[index + 1 :]))
            # What stands beside a whole request is about its transport, unless it is seen to hold a cap.
            cap = cap if beside is None or (cap and is_request and not beside.limits) else beside
        else:
            return [End(cap, is_sent)]
        return [End(cap, is_sent)] if is_sent else self._from(outer, cap, roles.holds_options(group))

    def _from_variable(self, variable: Node, cap: Cap | None, is_request: bool) -> list[End]:
        ends = []
        for use in self.variables.uses_of_value(variable):
            if may_precede(variable, use) and not (changes.assigned(use) or roles.setter_statement(use)):
                ends += self._from(use, self.caps.after_changes(variable, cap, variable, use), is_request)
                if len(self._seen) > _STEPS:
                    break
        return ends or [End(self.caps.after_changes(variable, cap, variable, None))]


def _is_reworked(variable: Node, value: Node) -> bool:
    """`request = with_limits(request)`: a function whose purpose is to return something else."""
    call = shape(unwrapped(value))
    if not isinstance(call, Group) or roles.is_readable(call):
        return False
    return any(shape(argument) == shape(variable) for argument in call.positional)


def _splits_off_the_cap(pattern: Node) -> bool:
    """`const {max_tokens, ...rest} = request`."""
    parts = pattern.named_children if pattern.type == "object_pattern" else []
    has_rest = any(part.type == "rest_pattern" for part in parts)
    return has_rest and any(cap_prefix(text(field(part, "key") or part)) is not None for part in parts)
