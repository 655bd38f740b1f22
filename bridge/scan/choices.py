"""Models that are named outside any call: in state, defaults and settings, or in a file that no grammar reads.

Such a model is taken to be used, unless its place shows that it is only listed, compared or described.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from . import mentions, model_ids, vocabulary
from .calls import roles, slots
from .calls.sites import Role, Site
from .syntax import groups, literals
from .syntax.nodes import SUBSCRIPTS, shape
from .syntax.shapes import Assignment, Group, Literal, Member, Name, contains, field, text
from .syntax.source import Position, Source, Span, ancestors, is_ignored

_CATALOGUE = 6  # A file that names this many models lists them, and only a default or a fallback among them is used.
_LIST = re.compile(r"(?:list|array|set|tuple|flow_sequence|block_sequence)(?:_expression|_initializer|_splat)?")
_TESTS_A_VALUE = re.compile(r"comparison_operator|literal_type|\w*_pattern|switch_label|match_pattern|pattern|type")
_CASES = re.compile(r"switch_case|expression_case|when|switch_section")
_COMPARISONS = ("==", "===", "!=", "!==", "in", "=~")
_CHOSEN = re.compile(r"default|fallback|initial|selected|chosen|current|preferred|backup|^return$")
_DESCRIBES = re.compile(
    r"(?:display)?(?:label|title|name|text)$|description|placeholder|example|help|hint|tooltip|choices|options|enum"
    r"|supported|allowed|available|legacy|alias"
)
_NAMES_A_FAMILY = re.compile(r"^(?:chat)?(?:gpt|claude|gemini|o)(?:\d|opus|sonnet|haiku)|(?:gpt|claude|gemini)\d")
_WORD = re.compile(r"(?<![\w.@/])[\w@][\w.:@/-]*\w")
_COMMENT = re.compile(r"^\s*(?:#|//|;|--\s|/?\*|'\s|rem\s|::)|\s(?:#|//)\s", re.IGNORECASE)
_GIVES_A_VALUE = re.compile(
    r"""(?:[\w\]"'`)>]\s*(?:[:?+]?=>?|:-?)|\?[?:]|\|\||\s-m|[\w-]*model\w*|return|[(,])[\s\\]*["'`]?$""", re.I
)
_TESTS_OR_LISTS = re.compile(
    r"""[=!]==?\s*["'`]?$|\b(?:case|when)\s|(?:[lL]ist|[sS]et|[aA]rray)(?:Of)?\(|[=(:]\s*\[[^=:]*$|<option"""
)
_LONGEST_CONTEXT = 200  # characters before an id that are read; a minified line can be a whole file


class Named(NamedTuple):
    model: str
    span: Span
    is_used: bool
    is_chosen: bool  # its name says that it is a default or the like
    is_ignored: bool


def in_code(source: Source) -> list[Site]:
    strings = dict.fromkeys(_string_at(source.node_at(offset)) for offset in mentions.ids(source.content.lower()))
    return _sites([each for string in filter(None, strings) if (each := _in_string(string, source))])


def in_lines(content: bytes) -> list[Site]:
    """For text with no grammar: an id is used where it is given to a name, an option or a function."""
    lines = content.decode("utf-8", "replace").split("\n")
    wanted = (number for number, line in enumerate(lines, 1) if mentions.ids(line.lower().encode()))
    return _sites([each for number in wanted for each in _in_line(lines[number - 1], number)])


def _sites(named: list[Named]) -> list[Site]:
    is_catalogue = len({each.model for each in named}) >= _CATALOGUE
    return [
        Site(
            each.span,
            each.model,
            role=Role.SETTING if each.is_used and (each.is_chosen or not is_catalogue) else Role.MENTION,
            is_ignored=each.is_ignored,
        )
        for each in named
    ]


def _in_line(line: str, number: int) -> Iterator[Named]:
    comment = _COMMENT.search(line)
    for word in _WORD.finditer(line, 0, comment.start() if comment else len(line)):
        # In `model:gpt-5` and `${MODEL:-gpt-5}` the word takes in the name.
        model = re.sub(r"^\w*(?i:model)\w*:-?|^\w+:-", "", word[0])
        if _is_an_id(model):
            start = word.end() - len(model)
            before = line[max(0, start - _LONGEST_CONTEXT) : start]
            name = vocabulary.squashed([*re.findall(r"[\w.-]+", before), ""][-2:][0])
            is_key = re.match(r"""["'`]?\s*(?:->|=>|[:=)]\s|\|)""", line[word.end() :]) and not before.rstrip("\"'` ")
            is_used = bool(_GIVES_A_VALUE.search(before)) and not (is_key or _TESTS_OR_LISTS.search(before))
            span = Span(Position(number, start + 1), Position(number, word.end() + 1))
            # Each line of a settings file stands alone, so a model's key chooses it however many the file has.
            is_chosen = bool(_CHOSEN.search(name)) or name.endswith(("model", "llm"))
            yield Named(model, span, is_used and not _only_describes(name), is_chosen, is_ignored(line.encode()))


def _string_at(word: Node) -> Node | None:
    return next((node for node in (word, *islice(ancestors(word), 1)) if node.type in literals.TYPES), None)


def _in_string(string: Node, source: Source) -> Named | None:
    literal = literals.read(string)
    if not (isinstance(literal, Literal) and isinstance(literal.value, str)):
        return None
    variable, _, value = literal.value.rpartition("=")  # as in a list of variables or of options
    model, is_default = model_ids.from_text(value)
    if not _is_an_id(model) or " " in variable:
        return None
    name = variable or _name_given(string, source)
    squashed = vocabulary.squashed(name or "")
    is_used = name is not None and not _only_describes(squashed) and not slots.is_only_mentioned(string)
    is_chosen = is_default or any(_CHOSEN.search(each) for each in (squashed, *_variables_above(string)))
    return Named(model, source.span(string), is_used, is_chosen, source.is_ignored(string))


def _variables_above(string: Node) -> Iterator[str]:
    for above in ancestors(string):
        if above.type.endswith(("block", "body")):
            return
        if isinstance(found := shape(above), Assignment):
            yield from (text(target).lower() for target, _ in found.pairs)


def _is_an_id(text: str) -> bool:
    """Not a name for people, such as GPT-4."""
    return model_ids.is_model_id(text) and (text[0].islower() or "/" in text)


def _only_describes(name: str) -> bool:
    is_a_label = (
        _DESCRIBES.search(name) and not name.endswith(("model", "modelname", "llmname")) and not _CHOSEN.search(name)
    )
    return bool(is_a_label or _NAMES_A_FAMILY.search(name) or vocabulary.NOT_CALLED.search(name))


def _name_given(string: Node, source: Source) -> str | None:
    """The key or variable that gets this value, "" if there is none, and None where the value is not used."""
    inner, is_listed = string, False
    for outer in ancestors(string):
        if _is_tested(inner, outer):
            return None
        if _LIST.fullmatch(outer.type) or (outer.type == "literal_value" and "keyed" not in inner.type):
            before = inner.prev_named_sibling
            if before and text(before).strip("-\"' ").endswith("model"):  # ["--model", "gpt-5"]
                return "model"
            is_listed = True
        name = _name_in(outer, string, source)
        if name is None or (name and is_listed and not _CHOSEN.search(name.lower())):
            return None
        if name:
            return name
        if outer.type.startswith("return") and not is_listed:
            return "return"
        if outer.type.endswith(("statement", "block", "body")):
            break
        inner = outer
    return None if is_listed else ""


def _is_a_menu_item(record: Group, key: str) -> bool:
    """`{id: …, name: …}` or `{value: …, label: …}`, but not the `{name: …, value: …}` of a variable."""
    beside = {"id": ("name", "label", "title"), "value": ("label", "title", "text")}.get(key, ())
    return any(other in beside for other, _ in record.items)


def _is_tested(inner: Node, outer: Node) -> bool:
    if outer.type == "assignment_pattern" or outer.type == "object_assignment_pattern":  # a parameter's default
        return False
    operator = outer.child_by_field_name("operator")
    is_first_of_case = bool(_CASES.fullmatch(outer.type)) and inner == outer.named_children[0]
    is_index = outer.type in SUBSCRIPTS and inner != outer.named_children[0]
    is_compared = operator is not None and text(operator) in _COMPARISONS
    return bool(_TESTS_A_VALUE.fullmatch(outer.type)) or is_first_of_case or is_index or is_compared


def _name_in(outer: Node, string: Node, source: Source) -> str | None:
    """The name that this node gives the string, "" if it gives none, and None if it shows that it is not used."""
    found = shape(outer)
    if isinstance(found, Member) and found.owner == string and outer.type not in groups.CALLS:  # "gpt-5".length
        return None
    if isinstance(found, Assignment):
        return next((text(target) for target, value in found.pairs if value and contains(value, string)), None)
    if (
        outer.type == "pair"
        and field(outer, "value") == string
        and not isinstance(shape(outer.children[0]), (Name, Literal))
    ):
        return text(outer.children[0])  # a key such as Provider.OPENAI
    if isinstance(found, Group):
        key = next((key for key, value in found.items if contains(value, string)), None)
        if key is None:  # the string is a key, or what a method is called on
            return "" if found.receiver and contains(found.receiver, string) and not roles.compares(found) else None
        if (
            _is_a_menu_item(found, key)
            or roles.compares(found)
            or roles.only_mentions(found)
            or not slots.may_be_a_request(outer, found, source)
        ):
            return None
        options = [text(value) for value in found.positional[:2] if not contains(value, string)]
        return " ".join([*options, key]).strip()  # with the name in getenv("MODEL", …) and add_argument("--model", …)
    if outer.type.endswith(("parameter", "_pattern", "jsx_attribute")):
        return text(outer.children[0])
    return ""
