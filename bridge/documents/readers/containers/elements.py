"""XML by local names. Each format has several namespaces for the same thing, and the context tells the rest apart."""

from __future__ import annotations

from collections.abc import Container, Iterator
from xml.etree.ElementTree import Element

_LOCAL: dict[str, str] = {}


def without_namespaces(root: Element) -> Element:
    for element in root.iter():
        tag = element.tag
        element.tag = _LOCAL.get(tag) or _LOCAL.setdefault(tag, tag.rpartition("}")[2])
    return root


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """The attribute in any namespace, or else in none."""
    if element is None:
        return default
    ending = "}" + name
    for key, value in element.items():
        if key.endswith(ending):
            return value
    return element.get(name, default)


def integer(element: Element | None, name: str, default: int = 0) -> int:
    try:
        return int(attribute(element, name))
    except ValueError:
        return default


def is_set(element: Element | None, name: str) -> bool:
    return attribute(element, name) in ("1", "true", "on")


def outermost(element: Element, tags: Container[str]) -> Iterator[Element]:
    """The descendants with these tags that are not inside one another. Of alternative forms, only the first."""
    for child in element[:1] if element.tag == "AlternateContent" else element:
        if child.tag in tags:
            yield child
        else:
            yield from outermost(child, tags)


def take_finished(parent: Element | None, whole: bool) -> list[Element]:
    """Removes the children of a growing element that are fully parsed: all but the last, until the end."""
    if parent is None:
        return []
    finished = parent[:] if whole else parent[:-1]
    del parent[: len(finished)]
    return finished
