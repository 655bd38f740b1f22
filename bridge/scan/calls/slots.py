"""The places where a model may be given: keywords, entries, setters, assignments and factories' arguments."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from .. import mentions, vocabulary
from ..syntax.nodes import shape, unwrapped
from ..syntax.shapes import SPREAD, Assignment, Group, Member, Name, text
from ..syntax.source import Source, ancestors
from ..syntax.surroundings import context, enclosing, position
from ..values.variables import Variables
from ..vocabulary import squashed
from . import roles

_MOST_KEYS = 100  # read of a record around a model; a larger one is an index, and each entry would read it again


class Slot(NamedTuple):
    holder: Node  # the call or record, or the variable whose member is assigned to
    value: Node
    members: tuple[str, ...] = ()  # where the model is inside the value
    prefix: str = ""  # "summary" for summary_model
    is_keyed: bool = True

    @property
    def keys(self) -> list[str]:
        group = shape(self.holder)
        return [squashed(key) for key, _ in group.items] if isinstance(group, Group) else []


def find(variables: Variables) -> list[Slot]:
    source = variables.source
    lower = source.content.lower()
    near_ids = dict.fromkeys(enclosing(source.node_at(offset)) for offset in mentions.ids(lower))
    near = near_ids | dict.fromkeys(enclosing(source.node_at(offset)) for offset in mentions.keys(lower))
    for node in filter(None, near_ids):
        found = shape(node)
        if isinstance(found, Assignment) and isinstance(shape(found.pairs[0][0]), Name):
            near |= dict.fromkeys(map(enclosing, variables.uses(found.pairs[0][0])))
        elif isinstance(found, Group) and found.called:  # engine=os.getenv("ENGINE", "gpt-5")
            near[context(node)[1]] = None
    return [slot for node in filter(None, near) for slot in _slots_in(node, source)]


def _slots_in(node: Node, source: Source) -> Iterator[Slot]:
    found = shape(node)
    if isinstance(found, Assignment):
        for target, value in found.pairs:
            member = shape(target)
            if value and isinstance(member, Member) and vocabulary.model_prefix(member.name) == "":
                owner = unwrapped(member.owner)
                if not vocabulary.REPLY.search(text(owner).lower()):
                    yield Slot(owner, value)
    elif isinstance(found, Group):
        slots = list(_of_group(node, found, source.language.is_data))
        if slots and may_be_a_request(node, found, source):
            yield from slots


def _of_group(node: Node, group: Group, is_data: bool) -> Iterator[Slot]:
    prefixes = [(value, _prefix(key, node, group)) for key, value in roles.settings_of(group)]
    keyed = [Slot(node, value, prefix=prefix) for value, prefix in prefixes if prefix is not None]
    if keyed:
        yield from keyed
    elif group.called and vocabulary.TAKES_MODEL.fullmatch(squashed(group.name)):
        yield from (Slot(node, value, is_keyed=False) for value in group.positional[:3])
    elif is_data and any(vocabulary.cap_prefix(key) == "" for key, _ in group.items):  # YAML's `<<: *base`
        yield from (Slot(node, value, ("model",)) for key, value in group.items if key == SPREAD)


def _prefix(key: str, node: Node, group: Group) -> str | None:
    """As `model_prefix`, but `name` and `id` also name a model where they stand in one: `model: {name: …}`."""
    if key in ("name", "id"):
        owner = squashed(group.name or _key_above(node))
        is_a_class = bool(group.name) and "agent" not in owner and vocabulary.TAKES_MODEL.fullmatch(owner)
        is_in_a_model = owner == "providers" or vocabulary.is_general(vocabulary.model_prefix(owner))
        return "" if is_a_class or is_in_a_model else None
    if key == "model_name" and any(other == "litellm_params" for other, _ in group.items):
        return None  # only the proxy's alias
    return vocabulary.model_prefix(key)


def _key_above(node: Node) -> str:
    entry = next((above for above in islice(ancestors(node), 5) if above.type.endswith("pair")), None)
    return text(entry.children[0]) if entry else ""


def may_be_a_request(node: Node, group: Group, source: Source) -> bool:
    """Not a reply, a row of a price list, or something that is only logged or compared."""
    if source.language.is_data and _is_in_a_result(node):
        return False
    if roles.sends(group):
        return not roles.only_mentions(group)
    if group.name[:1].isupper() and vocabulary.REPLY.search(group.name.lower()):
        return False
    keys = [squashed(key) for key, _ in group.items]
    is_tuned = "temperature" in keys  # then a context length is one more setting, and not a fact about the model
    if any(vocabulary.marks_no_request(key) for key in keys if not (is_tuned and key.startswith("context"))):
        return False
    return not roles.only_mentions(group) and not is_only_mentioned(node)


def _is_in_a_result(node: Node) -> bool:
    """Whether this record, or one around it, tells how a run went. A request that is saved there is history."""
    records = (found for above in (node, *ancestors(node)) if isinstance(found := shape(above), Group))
    return any(map(_is_a_result, records))


def _is_a_result(record: Group) -> bool:
    keys = {squashed(key) for key, _ in record.items[:_MOST_KEYS]}
    if any(map(vocabulary.OUTCOME.fullmatch, keys)):
        return True
    return sum(vocabulary.MAYBE_OUTCOME.fullmatch(key) is not None for key in keys) > 1


def is_only_mentioned(node: Node) -> bool:
    """Whether a value is part of what a call logs or compares, or of a request's metadata."""
    inner, outer = context(node)
    while outer and isinstance(found := shape(outer), Group) and found.receiver != inner:
        key = found.items[position(outer, inner)].key
        if roles.only_mentions(found) or vocabulary.DESCRIBES.fullmatch(squashed(key)):
            return True
        if roles.sends(found):
            break
        inner, outer = context(outer)
    return False
