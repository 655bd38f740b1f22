"""The places in a file where a call or a configuration entry is given its model, each with its cap."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum
from typing import NamedTuple

from tree_sitter import Node

from .. import model_ids, vocabulary
from ..syntax.literals import whole_number
from ..syntax.nodes import shape
from ..syntax.shapes import Group, Member, Name, contains
from ..syntax.source import Span, line_of
from ..values.bindings import Binding
from ..values.resolving import Value, Values
from ..values.variables import arguments_to
from ..vocabulary import squashed
from . import roles, slots
from .caps import Cap, Caps
from .flow import Flow
from .slots import Slot


class Role(Enum):
    CALL = "call"
    SETTING = "setting"  # a default, a state or the like, whose call is somewhere that the scan cannot see
    MENTION = "mention"  # listed, compared or recorded, but not used


class Site(NamedTuple):
    span: Span
    model: str | None  # None if it is chosen at run time
    cap: Cap | None = None
    is_default: bool = False  # something else may replace the model at run time
    defined_at: tuple[str, int] | None = None  # the file and line of the id, where that is elsewhere
    replies: int = 1  # that the call asks for, each with the whole cap
    role: Role = Role.CALL
    is_ignored: bool = False  # by a comment

    def lines_in(self, path: str) -> list[int]:
        """The lines of its own file on which its model may be written."""
        own = range(self.span.start.line, self.span.end.line + 1)
        return [*own, self.defined_at[1]] if self.defined_at and self.defined_at[0] == path else [*own]

    def renumbered(self, new_line: Callable[[int], int], path: str) -> Site:
        """For a site that was found in a part of the file at `path`."""
        span = Span(*(position._replace(line=new_line(position.line)) for position in self.span))
        limits = tuple(limit._replace(line=new_line(limit.line)) for limit in self.cap.limits) if self.cap else ()
        defined_at = self.defined_at
        if defined_at and defined_at[0] == path:
            defined_at = path, new_line(defined_at[1])
        return self._replace(span=span, cap=self.cap and self.cap._replace(limits=limits), defined_at=defined_at)


class Named(NamedTuple):
    """A model that a slot may be given."""

    model: str | None
    value: Value
    factory: Group | None = None  # the `openai(…)` of `model: openai(…)`


class Found(NamedTuple):
    site: Site
    at: Node | None  # None where no other reading can replace this one
    replaces: tuple[Node, ...]


def find(values: Values, *, run_time_models: bool = False) -> list[Site]:
    found = [each for slot in slots.find(values.variables) for each in _sites(slot, values, run_time_models)]
    # `DEFAULTS = {"model": …}` and `openai("…")` only define what another slot is given.
    replaced = {node for each in found for node in each.replaces}
    return list(dict.fromkeys(each.site for each in found if each.at not in replaced))


def _sites(slot: Slot, values: Values, run_time_models: bool) -> Iterator[Found]:
    named = _models(slot, values)
    parameters = dict.fromkeys(each.value.parameter for each in named if each.value.parameter)
    called = [found for parameter in parameters for found in _in_callers(slot, parameter, values)]
    yield from called
    known = [each for each in named if each.model]
    if not known and not called and run_time_models and _is_surely_a_call(slot):
        known = named[:1]
    for each in known:
        site = _site(slot, slot.value, each, values)
        site = site._replace(is_default=True) if each.model and len(known) < len(named) else site
        yield Found(site, slot.value, () if slot.members or not each.model else each.value.via[1:])


def _in_callers(slot: Slot, parameter: Binding, values: Values) -> Iterator[Found]:
    """A function that passes a parameter on as the model is read once for each of its calls that gives one."""
    for arguments in arguments_to(parameter.scope, values.variables) if parameter.scope else ():
        given = arguments.get(parameter.target)
        if given and given != parameter.value:
            values.arguments = arguments
            named = [each for each in _models(slot, values) if each.model and given in each.value.via]
            found = [Found(_site(slot, given, each, values), None, each.value.via[1:]) for each in named]
            values.arguments = {}
            yield from found


def _site(slot: Slot, at: Node, named: Named, values: Values) -> Site:
    value, source = named.value, values.source
    is_elsewhere = named.model and (value.path or not contains(at, value.node))
    defined_at = (value.path or source.path, line_of(value.node)) if is_elsewhere else None
    cap = _cap(slot, values) or (named.factory and Caps(values).set_by(named.factory))
    # A formatter moves a comment to either end of a call. In a data file, the ends of a record are other entries.
    marked = [at, *[slot.holder] * (not source.language.is_data), *[value.node] * (not value.path)]
    site = Site(source.span(at), named.model, cap, value.is_default, defined_at, _replies(slot, values))
    return site._replace(is_ignored=any(map(source.is_ignored, marked)))


def _replies(slot: Slot, values: Values) -> int:
    group = shape(slot.holder)
    given = (
        [value for key, value in group.items if squashed(key) in vocabulary.REPLY_COUNTS]
        if isinstance(group, Group)
        else []
    )
    return max([1, *(whole_number(each.constant) or 1 for node in given for each in values.of(node))])


def _models(slot: Slot, values: Values) -> list[Named]:
    found: dict[str | None, Named] = {}
    for value in values.of(slot.value, slot.members):
        call = None if value.constant else shape(value.node)
        if isinstance(call, Group) and call.called and call.positional and slot.is_keyed and not roles.compares(call):
            # As in `model: openai("…")`.
            for inner in values.of(call.positional[0]):
                joined = inner._replace(via=value.via + inner.via, is_default=value.is_default or inner.is_default)
                named = _named(joined, may_be_any=False)._replace(factory=call)
                found.setdefault(named.model, named)
        else:
            named = _named(value, may_be_any=not slot.prefix and "messages" in slot.keys)
            found.setdefault(named.model, named)
    return list(found.values())


def _named(value: Value, *, may_be_any: bool) -> Named:
    """`may_be_any` is for a call that is surely to a model, whose name then need be of no known family."""
    if value.constant is None:
        found = None if value.parameter else shape(value.node)
        name = found.text if isinstance(found, Name) else found.name if isinstance(found, Member) else ""
        return Named(model_ids.from_constant(name), value)
    if not isinstance(value.constant.value, str):
        return Named(None, value)
    model, is_default = model_ids.from_text(value.constant.value)
    is_model = model_ids.is_model_id(model) or (may_be_any and model_ids.may_be_an_id(model))
    return Named(model if is_model else None, value._replace(is_default=value.is_default or is_default))


def _cap(slot: Slot, values: Values) -> Cap | None:
    if slot.holder.has_error:
        return Cap(doubt="this part of the file does not parse")
    group = shape(slot.holder)
    if slot.prefix and isinstance(group, Group):
        for key, value in group.items:
            if vocabulary.cap_prefix(key) == slot.prefix:
                return Caps(values).of_number(value)
        models = sum(vocabulary.model_prefix(key) is not None for key in slot.keys)
        if models > 1 or not vocabulary.is_general(slot.prefix):
            return Caps(values).set_by(group) and Cap(doubt="the cap beside it may be another model's")
    return Flow(values).cap_of(slot.holder)


def _is_surely_a_call(slot: Slot) -> bool:
    is_request = any(key in vocabulary.PROMPT_KEYS or vocabulary.cap_prefix(key) == "" for key in slot.keys)
    return is_request and slot.is_keyed and not slot.prefix and not slot.members
