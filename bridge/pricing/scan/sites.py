"""The places in a file where a call or a configuration entry is given its model."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from . import mentions, model_ids, vocabulary
from .caps import Cap, Caps, sends, settings_of
from .flow import Flow
from .shapes import POSITIONAL, SPREAD, Assignment, Group, Member, Name, field, parts, text
from .source import Span, ancestors, line_of
from .syntax import context, is_part_of_a_call, shape, unwrapped
from .values import Value, Values
from .variables import FUNCTIONS, Binding
from .vocabulary import squashed


class Site(NamedTuple):
    span: Span
    model: str | None  # None if it is chosen at run time
    cap: Cap | None
    is_default: bool  # something else may replace the model at run time
    defined_at: tuple[str, int] | None  # the file and line of the id, where that is elsewhere

    def moved_down(self, lines: int) -> Site:
        span = Span(*(position._replace(line=position.line + lines) for position in self.span))
        limits = tuple(limit._replace(line=limit.line + lines) for limit in self.cap.limits) if self.cap else ()
        return self._replace(span=span, cap=self.cap and self.cap._replace(limits=limits))


class Slot(NamedTuple):
    holder: Node  # the call or record, or the variable whose member is assigned to
    value: Node
    prefix: str = ""  # "summary" for summary_model
    is_keyed: bool = True


class Named(NamedTuple):
    """A model that a slot may be given."""

    model: str | None
    value: Value


def find(values: Values, *, run_time_models: bool = False) -> list[Site]:
    finder = _Finder(values, run_time_models)
    found = [each for slot in dict.fromkeys(finder.slots()) for each in finder.sites(slot)]
    # `DEFAULTS = {"model": …}` and `openai("…")` only define what another slot is given.
    passed_on = {node for at, _, via in found for node in via if node != at}
    return sorted({site: None for at, site, _ in found if at not in passed_on}, key=lambda site: site.span)


class _Finder:
    def __init__(self, values: Values, run_time_models: bool) -> None:
        self.values, self.source, self.run_time_models = values, values.source, run_time_models

    def slots(self) -> Iterator[Slot]:
        lower = self.source.content.lower()
        ids = [self.source.node_at(offset) for offset in mentions.ids(lower)]
        near = dict.fromkeys(map(_enclosing, [*ids, *map(self.source.node_at, mentions.keys(lower))]))
        for node in list(filter(None, dict.fromkeys(map(_enclosing, ids)))):
            if isinstance(assignment := shape(node), Assignment) and isinstance(shape(assignment.pairs[0][0]), Name):
                near.update(dict.fromkeys(map(_enclosing, self.values.variables.uses(assignment.pairs[0][0]))))
        for node in filter(None, near):
            found = shape(node)
            for holder in [node, *filter(None, [context(node)[1]])] if isinstance(found, Group) else [node]:
                yield from self._slots_in(holder)

    def _slots_in(self, node: Node) -> Iterator[Slot]:
        found = shape(node)
        if isinstance(found, Assignment):
            for target, value in found.pairs:
                member = shape(target)
                if value and isinstance(member, Member) and vocabulary.model_prefix(member.name) == "":
                    yield Slot(unwrapped(member.owner), value)
        if not isinstance(found, Group) or not _may_be_a_request(node, found):
            return
        keyed = [
            Slot(node, value, prefix)
            for key, value in settings_of(found)
            if (prefix := _prefix(key, node, found)) is not None
        ]
        yield from keyed
        if not keyed and found.called and vocabulary.TAKES_MODEL.fullmatch(squashed(found.name)):
            yield from (Slot(node, value, is_keyed=False) for value in found.positional[:3])

    def sites(self, slot: Slot) -> Iterator[tuple[Node, Site, tuple[Node, ...]]]:
        """Each with the expression that it stands at, and those that its model came through."""
        named = self._models(slot)
        parameters = {each.value.parameter for each in named if each.value.parameter}
        called = [site for parameter in parameters for site in self._in_callers(slot, parameter)]
        yield from called
        known = [each for each in named if each.model]
        if not known and not called and self.run_time_models and _is_surely_a_call(slot):
            known = named[:1]
        for each in known:
            yield self._site(slot, slot.value, each, is_default=any(other.model is None for other in named))

    def _in_callers(self, slot: Slot, parameter: Binding) -> Iterator[tuple[Node, Site, tuple[Node, ...]]]:
        """A function that passes its parameter on as the model is read once for each call of it in this file."""
        for arguments in _calls_of(parameter.scope, self.values) if parameter.scope else ():
            if parameter.target in arguments:
                self.values.arguments = arguments
                given = arguments[parameter.target]
                sites = [self._site(slot, given, each) for each in self._models(slot) if each.model]
                self.values.arguments = {}
                # What is known of this call takes the place of a plain reading of its keywords.
                yield from ((parameter.target, site, via) for _, site, via in sites)

    def _site(
        self, slot: Slot, at: Node, named: Named, is_default: bool = False
    ) -> tuple[Node, Site, tuple[Node, ...]]:
        value = named.value
        elsewhere = value.path or not (at.start_byte <= value.node.start_byte < at.end_byte)
        defined_at = (value.path or self.source.path, line_of(value.node)) if named.model and elsewhere else None
        site = Site(self.source.span(at), named.model, self._cap(slot), is_default or value.is_default, defined_at)
        return at, site, value.via

    def _models(self, slot: Slot) -> list[Named]:
        found = [named for value in self.values.of(slot.value) for named in self._named(value, slot)]
        return list({named.model: named for named in reversed(found)}.values())[::-1]

    def _named(self, value: Value, slot: Slot, depth: int = 0) -> list[Named]:
        found = None if value.path else shape(value.node)
        if value.constant:
            written = value.constant.value
            if isinstance(written, str):
                model, is_default = model_ids.from_text(written)
                if model_ids.is_model_id(model) or (model and " " not in model and _has_messages(slot)):
                    return [Named(model, value._replace(is_default=value.is_default or is_default))]
        elif isinstance(found, (Name, Member)) and value.parameter is None:
            return [Named(model_ids.from_constant(found.text if isinstance(found, Name) else found.name), value)]
        elif isinstance(found, Group) and found.called and slot.is_keyed and depth < 3:  # model: openai("…")
            for argument in found.positional[:1]:
                inner = [each._replace(via=value.via + each.via) for each in self.values.of(argument)]
                plain = slot._replace(holder=argument)
                return [named for each in inner for named in self._named(each, plain, depth + 1)]
        return [Named(None, value)]

    def _cap(self, slot: Slot) -> Cap | None:
        if slot.holder.has_error:
            return Cap(doubt="this part of the file does not parse")
        group = shape(slot.holder)
        if slot.prefix and isinstance(group, Group):
            for key, value in group.items:
                if vocabulary.cap_prefix(key) == slot.prefix:
                    return Caps(self.values).of_number(value)
            models = sum(vocabulary.model_prefix(key) is not None for key, _ in group.items)
            if models > 1 or not vocabulary.is_general(slot.prefix):
                return Caps(self.values).set_by(group) and Cap(doubt="the cap beside it may be another model's")
        return Flow(self.values).cap_of(slot.holder)


def _enclosing(word: Node) -> Node | None:
    """The nearest call, record or assignment."""
    if "comment" in word.type:
        return None
    for node in islice(ancestors(word), 9):
        if isinstance(shape(node), (Group, Assignment)) and not is_part_of_a_call(node):
            return node
        if node.type in FUNCTIONS:
            break
    return None


def _prefix(key: str, node: Node, group: Group) -> str | None:
    """As `model_prefix`, but `name` and `id` also name a model where they stand in one: `model: {name: …}`."""
    if key in ("name", "id"):
        owner = squashed(group.name or _key_above(node))
        is_model = owner in ("llm", "providers") or vocabulary.model_prefix(owner) is not None
        return "" if is_model or vocabulary.TAKES_MODEL.fullmatch(owner.replace("agent", "")) else None
    if squashed(key) == "modelname" and any(other == "litellm_params" for other, _ in group.items):
        return None  # only the proxy's alias
    return vocabulary.model_prefix(key)


def _key_above(node: Node) -> str:
    entry = next((above for above in islice(ancestors(node), 6) if above.type.endswith("pair")), None)
    return text(entry.children[0]) if entry else ""


def _may_be_a_request(node: Node, group: Group) -> bool:
    if any(vocabulary.marks_no_request(key) for key, _ in group.items) and not sends(group):
        return False
    if group.name.endswith(("Response", "Result", "Usage", "Chunk")) and not sends(group):
        return False
    outer: Node | None = node
    for _ in range(4):
        found = outer and shape(outer)
        if not (outer and isinstance(found, Group)):
            break
        if found.called and vocabulary.ONLY_MENTIONS.fullmatch(squashed(found.name)):
            return False
        if sends(found):
            break
        inner, outer = context(outer)
        if outer and isinstance(around := shape(outer), Group) and around.receiver == inner:
            break
    return True


def _has_messages(slot: Slot) -> bool:
    group = shape(slot.holder)
    return isinstance(group, Group) and not slot.prefix and any(squashed(key) == "messages" for key, _ in group.items)


def _is_surely_a_call(slot: Slot) -> bool:
    group = shape(slot.holder)
    if not isinstance(group, Group) or slot.prefix or not slot.is_keyed:
        return False
    keys = [key for key, _ in group.items]
    return any(squashed(key) in vocabulary.PROMPT_KEYS or vocabulary.cap_prefix(key) == "" for key in keys)


def _calls_of(function: Node, values: Values) -> Iterator[dict[Node, Node]]:
    """For each call of a function in its file, the arguments by parameter."""
    name, listed = field(function, "name") or field(function.parent or function, "name"), field(function, "parameters")
    if not (name and listed):
        return
    parameters = [found for each in parts(listed) for found in _parameters_in(each)]
    for word in values.source.words(text(name)):
        call = _enclosing(word)
        group = call and shape(call)
        if word != name and isinstance(group, Group) and group.name == text(name):
            if any(key == SPREAD for key, _ in group.items):
                continue
            by_name = {text(parameter): parameter for parameter in parameters}
            named = {by_name[key]: value for key, value in group.items if key != POSITIONAL and key in by_name}
            yield dict(zip(parameters, group.positional)) | named


def _parameters_in(node: Node) -> list[Node]:
    if node.type == "identifier":
        return [] if text(node) in ("self", "cls") else [node]
    if node.type in ("self_parameter", "keyword_separator", "positional_separator"):
        return []
    return node.children_by_field_name("name") or [field(node, "pattern", "left") or (parts(node) or [node])[0]]
