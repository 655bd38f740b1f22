"""What part a call or record plays in making a request, judged by its names."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from .. import vocabulary
from ..syntax.nodes import shape, unwrapped
from ..syntax.shapes import Group, Item, text
from ..syntax.surroundings import context
from ..vocabulary import squashed

_MAKERS = ("", "builder", "new", "default", "dict")
_CAPITALISED_VERBS = ("Get", "Load", "Build", "Make", "Create", "Read", "Default", "New")  # functions in Go and C#


def chain(group: Group) -> Iterator[Group]:
    """A call, and the calls before it in `a().b().c()`."""
    found: object = group
    while isinstance(found, Group):
        yield found
        found = found.receiver and shape(unwrapped(found.receiver))


def is_setter(call: Group) -> bool:
    return (
        vocabulary.cap_prefix(call.name) in ("", "default")
        or vocabulary.model_prefix(call.name) in ("", "default")
        or vocabulary.OPTIONS_KEY.fullmatch(squashed(call.name)) is not None
    )


def settings_of(group: Group) -> list[Item]:
    """A group's items, where `.maxTokens(5)` and `WithMaxTokens(5)` count as `maxTokens: 5`."""
    is_merge = squashed(group.name) in vocabulary.MERGES
    if group.called and len(group.items) == 1 and group.positional and is_setter(group) and not is_merge:
        return [Item(group.name, group.positional[0])]
    return group.items


def sets_model(group: Group) -> bool:
    return any(vocabulary.model_prefix(key) == "" for key, _ in settings_of(group))


def sends(call: Group) -> bool:
    """Whether this call makes the request, so that its result is a reply."""
    owner, name = _owner(call).lower(), squashed(call.name)
    makes_a_client = owner.endswith("chats") or (name.endswith(("client", "agent", "model")) and "invoke" not in name)
    if not call.called or makes_a_client or is_setter(call):
        return False
    if [text(value) for value in call.positional] in (["true"], ["false"]):  # a builder's .stream(true)
        return False
    if name == "new":
        return owner.endswith(("messages", "completions", "responses"))
    if name in ("chat", "messages", "prompt"):  # these also open a conversation, or are a builder's setters
        return len(call.items) > 1 or bool(call.items and not sets_model(call) and not call.positional)
    return vocabulary.SENDS.fullmatch(name) is not None and not vocabulary.OPTIONS_NAME.search(name)


def is_mid_chain(call: Node) -> bool:
    """Whether a builder goes on after this call, which then has sent nothing, whatever its name."""
    node, above = context(call)
    while above and isinstance(group := shape(above), Group) and group.receiver == node:
        if group.name == "build" or is_setter(group):
            return True
        node, above = context(above)
    return False


def only_mentions(call: Group) -> bool:
    is_recorded = vocabulary.RECORDERS.search(_owner(call).lower())
    return call.called and bool(is_recorded or vocabulary.ONLY_MENTIONS.fullmatch(squashed(call.name)))


def compares(call: Group) -> bool:
    return call.called and vocabulary.COMPARES.fullmatch(squashed(call.name)) is not None


def holds_options(group: Group) -> bool:
    """Whether a record, constructor or builder makes a request or its settings."""
    links = list(chain(group))
    first = links[-1]
    name = squashed(_owner(first) + first.name)
    if vocabulary.OTHER_LIMITS.search(name):
        return False
    return not name or any(map(is_setter, links)) or (_constructs(first) and bool(vocabulary.OPTIONS_NAME.search(name)))


def is_readable(group: Group) -> bool:
    """Whether all that a record or call gives is written in it, which is not so of `load_settings()`."""
    return any(_constructs(link) or is_setter(link) or sets_model(link) for link in chain(group))


def setter_statement(variable: Node) -> list[Node]:
    """The calls of `variable.a(…).b(…);`, if that is a statement that only changes the variable."""
    calls: list[Node] = []
    node, above = context(variable)
    while above and isinstance(group := shape(above), Group) and group.receiver == node:
        if sends(group):
            return []
        calls.append(above)
        node, above = context(above)
    holder = (node.parent or node).type
    return [] if above or "return" in holder or "lambda" in holder else calls


def _constructs(group: Group) -> bool:
    is_a_type = group.name[:1].isupper() and not group.name.startswith(_CAPITALISED_VERBS)
    return not group.called or group.name in _MAKERS or is_a_type


def _owner(call: Group) -> str:
    """The end of what a method is called on."""
    node = call.receiver
    while node and node.end_byte - node.start_byte > 200 and node.children:
        node = node.children[-1]
    return text(node)[-60:] if node else ""
