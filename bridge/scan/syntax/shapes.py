"""The few shapes of expression that every language shares. A shape's parts are still nodes, read on demand."""

from __future__ import annotations

from typing import NamedTuple, Union

from tree_sitter import Node

POSITIONAL, SPREAD = "", "..."


class Literal(NamedTuple):
    value: str | int | float | None


class Name(NamedTuple):
    text: str
    own: bool = False  # self.x, this.x or @x


class Member(NamedTuple):
    """`owner.name` or `owner["name"]`."""

    owner: Node
    name: str


class Item(NamedTuple):
    key: str  # or POSITIONAL, or SPREAD
    value: Node


class Group(NamedTuple):
    """A call with its arguments, or a dictionary, object, struct or table with its entries."""

    items: list[Item]
    name: str = ""  # of the function or type
    receiver: Node | None = None
    called: bool = False

    @property
    def positional(self) -> list[Node]:
        return [item.value for item in self.items if item.key == POSITIONAL]


class Operation(NamedTuple):
    operator: str
    left: Node
    right: Node


class Choice(NamedTuple):
    options: list[Node]


class Assignment(NamedTuple):
    pairs: list[tuple[Node, Node | None]]  # targets with their values
    declares: bool


class Wrapper(NamedTuple):
    """Brackets, a cast or a conversion: whatever leaves the value as it is."""

    inner: Node


Shape = Union[Literal, Name, Member, Group, Operation, Choice, Assignment, Wrapper, None]


def words(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


def text(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


def parts(node: Node) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if "comment" not in child.type]


def field(node: Node, *names: str) -> Node | None:
    for name in names:
        if found := node.child_by_field_name(name):
            return found
    return None


def contains(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte
