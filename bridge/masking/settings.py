"""Secrets that are known by their name, in any syntax that gives a name a value."""

from __future__ import annotations

import re
from collections.abc import Iterator

from . import names, values
from .names import Name
from .origins import PREFIX, Kind
from .text import Span, Text

# Only so many characters on each side of a name are judged, which keeps the time linear in the text.
_LONGEST_NAME, _NEAR = 80, 400

_SIGN = r"""(?:\\?["'`]|\*\*)?\]?(?:: ?[\w&\[\]]{3,12}(?= = ))?[ \t]*(:=|=>|[?+]?=|:)(?![=:~])(?:\*\*(?= ))?[ \t]*"""
_QUOTED = (
    r'''(?:[rbu@]|!!\w+ |&\w+ )?(?:"""\n?([^"\0]+)|\\"([^"\\\n]*)|"((?:[^"\\\n]|\\.)*)|'((?:[^'\n]|'')*)|`([^`\n]*))'''
)
_WORD = r"""(?:[^\s"'`\\\0]|\\(?![nrt"\s])|(?<=\w)["'](?=\w))+"""
_LINE = r"(?:[^\s\0]|[ \t]+(?![\s#]|[;/]/? ))+"
_LINE_START = rf"""{PREFIX}[ \t]*(?:[-*] +|[#;] ?|export |declare -x |(?i:env|arg|set) )?["']?$"""
_SETS_BY_SPACE = (
    r"(?i)(?:\b(?:stats|user \S+|env|arg|setenv|setx|set(?: -\w+)?|\w*_(?:header|param)|config(?: --\w+)?) +\S*|\b-)$"
)
_SETS_BY_CALL = r"""(?i)(?:define|env|environ\.get|env\.fetch|setdefault|(?:set|put|add)\w*)\( ?["']$"""
_DEFAULT = r"""["']?[\])]? (?:\|\||\?\?|\?:|or) (?=["'])"""
# The name is itself a value, and the secret follows as `value`: Kubernetes, Terraform, plists and much XML.
_PAIRED = (
    r"""(?:\\?["']|</[\w-]+>|(?=\r?\n)|(?=,))"""
    r"""(?:(?!\b(?:name|key)\b["']?\s?[:=]|[}\0]|/>|\n[\d\t? ]*- (?! *value))[\s\S]){0,200}?"""
    r"""(?:(?i:\b(?:parameter)?value|\bdefault)\\?["']? *[:=] *|<(?:[\w-]*value|string)>)"""
)
_NEW_VALUE = r"""[^\n]*\n\+\s*(?:"?(?i:value|default)"? *[:=] *|<(?:value|string)>)"""  # in a diff, after the old one
_PAIR_START = r"""(?i)(?:(?:name|key)\\?["']? ?[:=>] ?|variable |output )\\?["']?[\w/:]*$"""
_OPENS_A_COLLECTION = r"""[\[{](?!\{|masked)(?:\s|$|[^\s!@#%^&*~|;?<>]*(?:["'\s]|[\]}],?(?!\S)))"""
_NEXT_IN_A_CONNECTION_STRING = r";(?=[A-Za-z][a-z]{2,}[A-Za-z ]*=|[A-Z]{3,}=)"
_MORE_OF_A_COMMAND = r" -|\s[\\|]|\s\S+="
_YAML_SIGNS = r"[|>][+-]?|[*&][a-z_-]+"  # of a block, which `blocks` reads, or of an anchor
_IN_A_SENTENCE = r" (?:is|was|to|is now|for [\w@.-]+ is):? "
_ORDINARY_WORDS = (
    r"(?:flags?|options?|arguments?|value|instead|to|is|in|and|or|for|with|the|as|if|when|on|was|[A-Z_]+)$"
)
_OPENERS = {")": "(", "]": "[", "}": "{"}
_AMBIGUOUS = ("token", "tokens", "key", "keys", "auth", "authorization", "credentials", "pin", "salt", "pat")
_SHORTEST_PASSWORD, _SHORTEST_SECRET, _SHORTEST_NUMBER = 4, 6, 10


def find(searched: Text) -> Iterator[Span]:
    text, lower, words, kind = searched
    masked_to = 0
    for start, end in _names(lower, words):
        if start >= masked_to and (name := names.read(text[start:end])):
            for span in _Setting(text, start, end, name, kind).secrets():
                masked_to = span[1]
                yield span


def value_at(text: str, position: int, bare: str = _LINE) -> tuple[Span, bool] | None:
    """The value that begins here, and whether it is in quotes. It may be cut short: see `_whole`."""
    if quoted := re.compile(_QUOTED).match(text, position, position + _NEAR):
        return quoted.span(quoted.lastindex or 0), True
    found = re.compile(bare).match(text, position, position + _NEAR)
    return (found.span(), False) if found else None


def _whole(text: str, start: int, end: int) -> Span:
    """A value that is longer than what was judged goes on to the end of its word."""
    rest = re.compile(_WORD).match(text, end) if end - start > _NEAR - 10 else None
    return start, rest.end() if rest else end


def _names(lower: str, words: str) -> list[Span]:
    ends = set()
    for hint in (*names.HINTS, *names.SHORT_HINTS):
        if hint in words:
            rest = r"(?![a-z])" * (hint in names.SHORT_HINTS) + rf"[\w.-]{{0,{_LONGEST_NAME}}}"
            ends |= {found.end() for found in re.finditer(hint + rest, lower)}
    spans = []
    for end in sorted(ends):
        before = lower[max(0, end - _LONGEST_NAME) : end]
        rest = before.rstrip(names.CHARACTERS)
        escape = rest.endswith("\\") and before[len(rest)] in "nt"
        spans.append((end - len(before) + len(rest) + escape, end))
    return spans


class _Setting:
    """One occurrence of a secret's name."""

    def __init__(self, text: str, start: int, end: int, name: Name, kind: Kind) -> None:
        self._text, self._end, self._name, self._written = text, end, name, text[start:end]
        self._before = text[max(0, start - _NEAR) : start].rpartition("\n")[2]
        self._kind: Kind = "configuration" if kind == "secrets" else kind
        self._is_flag = self._written.startswith("-") and self._before[-1:] in " \t\"'`"

    def secrets(self) -> Iterator[Span]:
        if self._before.endswith("${") and (default := self._after(r":[-=]?([^}\s?+][^}\n]*)\}")):
            yield from self._judged(default.span(1), literal=True)
        elif sign := (
            self._name.variable and "code" not in self._kind and self._after(r"(=)(?==?[^\s=])")
        ) or self._after(_SIGN):
            yield from self._assigned(sign)
        elif (
            element := self._after(
                r"""(?:["']| [^<>\n]*)?>(?:\s+(?:\d+[\t?] *)?|<!\[CDATA\[)?([^<\n]+?)(?:\]\]>|\s+(?:\d+[\t?] *)?)?</"""
            )
        ) and (re.search(r"""<(?:\w+:)?$|(?:name|key)=["']$""", self._before)):
            yield from self._judged(element.span(1), literal=True)
        elif (pair := self._after(_PAIRED)) and re.search(_PAIR_START, self._before[-_LONGEST_NAME:]):
            yield from self._paired(pair)
        elif gap := self._after(r"""\((?=["'][^"']*["']\))"""):
            yield from self._value(gap.end()) if re.search(r"(?:^|\.)(?:set|with)[A-Z]\w*$", self._written) else ()
        elif gap := self._after(_DEFAULT):
            yield from self._value(gap.end()) if self._written.rpartition(".")[2].isupper() else ()
        elif gap := self._after(rf"""["'], ?(?=["'])|["']?\r?\n{PREFIX} *- """):
            if self._is_flag or re.search(_SETS_BY_CALL, self._before[-_LONGEST_NAME:]):
                yield from self._value(gap.end(), _WORD)
        elif gap := self._after(_IN_A_SENTENCE):
            yield from self._mentioned(gap.end())
        elif gap := self._after(r"[ \t]+(?=\S)"):
            yield from self._spaced(gap)

    def _after(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self._text, self._end, self._end + _NEAR)

    def _starts_line(self) -> bool:
        return bool(re.match(_LINE_START, self._before))

    def _assigned(self, sign: re.Match[str]) -> Iterator[Span]:
        text, at = self._text, sign.end()
        if sign[0] == ":" and text[at : at + 1] not in "\"'":  # a path before grep's match, an image's tag, an ARN
            if self._starts_line() and self._written.islower() and re.search(r"\w\.\w", self._written):
                yield from self._value(at)
        elif re.compile(_OPENS_A_COLLECTION).match(text, at, at + _NEAR):
            yield from self._bracketed(at)
        elif self._before.endswith("/") and sign[1] == ":" and sign[0][0] == ":":  # a message about a file
            return
        elif re.compile(_QUOTED).match(text, at, at + _NEAR) and not self._closes_quote(sign):
            if not self._before.rstrip("\"'").endswith(("? ", "case ", "alias ")):
                yield from self._value(at)
                if planned := re.compile(r'"[^"\n]*" -> ').match(text, at, at + _NEAR):  # by Terraform
                    yield from self._value(planned.end())
        elif found := re.compile(_WORD).match(text, at, at + _NEAR):
            yield from self._bare(sign, found)

    def _closes_quote(self, sign: re.Match[str]) -> bool:
        """As in `input("Password: ")`."""
        quote = self._text[sign.end()]
        return quote in "\"'" and quote not in sign[0] and self._before.count(quote) % 2 == 1

    def _bare(self, sign: re.Match[str], word: re.Match[str]) -> Iterator[Span]:
        """A value without quotes. In configuration it is the rest of its line, unless that is a command."""
        start, tight, starts_line = word.start(), sign[0] == "=", self._starts_line()
        line = (re.compile(_LINE).match(self._text, start, start + _NEAR) or word)[0]
        in_string = any(self._before.count(quote) % 2 for quote in "\"'`") and sign[0][0] not in "\"'"
        if self._kind == "configuration":
            if starts_line and not in_string and not (tight and re.search(_MORE_OF_A_COMMAND, line)):
                value = re.split(_NEXT_IN_A_CONNECTION_STRING, line)[0].rstrip(",")
                if not re.fullmatch(_YAML_SIGNS, value):
                    yield from self._judged((start, start + len(value)), literal=True)
                return
        elif sign[0] in ("= ", "=\t") or (self._written == "PASS" and not tight):
            return  # an empty variable before a command, or a test's result
        elif self._kind == "text" and starts_line and sign[0].startswith(": ") and values.reads_like_yaml(line):
            yield from self._judged((start, start + len(line)), literal=len(line) >= _SHORTEST_SECRET)
            return
        yield from self._word(sign, word, line, in_string=in_string)

    def _word(self, sign: re.Match[str], word: re.Match[str], line: str, *, in_string: bool) -> Iterator[Span]:
        """A value of one word, in a command, an address, a connection string or code. `line` begins with it."""
        tight, starts_line = sign[0] == "=", self._starts_line()
        variable = tight and self._name.variable and self._before[-1:] not in (";", "&", "?")
        value = word[0].rstrip(";,") if variable else re.split(r"[&;,](?=[\w ]+=|$)|[,;]$|</", word[0])[0]
        while value[-1:] in tuple(")]}.") and value.count(value[-1]) > value.count(_OPENERS.get(value[-1], "\0")):
            value = value[:-1]
        span, in_code = (word.start(), word.start() + len(value)), self._kind not in ("text", "configuration")
        is_argument = self._before.endswith(("(", ", ")) and not in_string
        if self._kind == "configuration":
            yield from self._judged(span, literal=True)
        elif values.is_expression(value) and (in_code or not variable):
            return
        elif in_code and not in_string and not (variable and starts_line):  # an identifier, or a key in a comment
            yield from self._judged(span) if values.looks_random(value) and re.search(r"\d.*\d", value) else ()
        elif variable and not is_argument:
            yield from self._judged(span, literal=True, kind="configuration")
        else:
            is_alone = starts_line and line == value and not (sign[1] == "=" and "_" in value)
            is_header = (in_string or starts_line) and "-" in self._written
            literal = (tight and not is_argument) or ((is_alone or is_header) and len(value) >= _SHORTEST_SECRET)
            yield from self._judged(span, literal=literal, kind="text")

    def _paired(self, pair: re.Match[str]) -> Iterator[Span]:
        bare = r"[^<\n]+" if pair[0].endswith(">") else r"[^\n,}]+"
        yield from self._value(pair.end(), bare)
        if changed := re.compile(_NEW_VALUE).match(self._text, pair.end(), pair.end() + _NEAR):
            yield from self._value(changed.end(), bare)

    def _bracketed(self, at: int) -> Iterator[Span]:
        """A list of secrets on one line, or a record whose `value` is the secret."""
        if listed := re.compile(r"\[[^\[\]{}\n]*\]").match(self._text, at, at + _NEAR):
            if self._name.word not in ("secrets", "credentials", "auth"):  # which list the names of secrets
                for item in re.compile(r"""["']([^"']+)["']|([\w+/=-]+)""").finditer(self._text, *listed.span()):
                    kind = self._kind if self._kind == "configuration" else "labels"
                    yield from self._judged(item.span(item.lastindex or 0), literal=True, kind=kind)
        elif inner := re.compile(r"""\{[^{}\0]*?\b[Vv]alue["']? *[:=] *(?=["'])""").match(self._text, at, at + _NEAR):
            yield from self._value(inner.end())

    def _spaced(self, gap: re.Match[str]) -> Iterator[Span]:
        """`--password x`, `ENV TOKEN x`, `requirepass x`, or a row of a table."""
        if not (found := value_at(self._text, gap.end(), _WORD)):
            return
        (start, end), quoted = found
        value = self._text[start:end]
        if not quoted and (value[0] in "-=|{(<[" or re.match(_ORDINARY_WORDS, value) or re.match(r"\w+=\w", value)):
            return
        ends_line = re.compile(r"""["']?;?[ \t]*(?:\r?\n|$| #)""").match(self._text, end, end + _NEAR)
        directive = re.match(rf"{PREFIX}[ \t]*$", self._before) and (
            self._kind == "configuration" or (quoted and self._kind != "code") or len(gap[0]) > 1
        )
        if self._is_flag or (ends_line and (directive or re.search(_SETS_BY_SPACE, self._before[-_LONGEST_NAME:]))):
            is_code = self._kind not in ("text", "configuration") and not (quoted or self._is_flag)
            yield from () if is_code else self._judged((start, end), literal=True)
        elif self._name.sure and self._kind in ("text", "configuration") and values.looks_random(value):
            yield from () if values.is_expression(value) else self._judged((start, end), literal=quoted)

    def _mentioned(self, at: int) -> Iterator[Span]:
        """In "the password is hunter2" only the value's look tells it from the rest of a sentence."""
        if self._name.sure and self._written != "pass" and (found := value_at(self._text, at, _WORD + r"(?<![.,;:)])")):
            (start, end), quoted = found
            value = self._text[start:end]
            if not values.is_expression(value):
                yield from self._judged((start, end), literal=quoted and self._name.password, kind="text")

    def _value(self, at: int, bare: str = _LINE) -> Iterator[Span]:
        if found := value_at(self._text, at, bare):
            (start, end), quoted = found
            end = start + len(self._text[start:end].rstrip())
            if quoted or self._kind in ("text", "configuration"):
                yield from self._judged((start, end), literal=True)

    def _judged(self, span: Span, *, literal: bool = False, kind: Kind | None = None) -> Iterator[Span]:
        if is_secret(self._name, self._text[slice(*span)], kind or self._kind, literal=literal):
            yield _whole(self._text, *span)


def is_secret(name: Name, value: str, kind: Kind, *, literal: bool) -> bool:
    """`literal` says that the syntax makes this a value, and neither an identifier nor the start of a sentence."""
    if values.is_stand_in(value) or (kind != "configuration" and re.search(r"\{[a-z_.]{3,}\}", value)):
        return False
    if re.match("(?i)(?:basic|bearer|token|digest) ", value):  # `positions` masks what follows a header's scheme
        return False
    if values.looks_random(value) and not (kind == "code" and "\\" in value):
        return name.sure or (kind != "code" and not re.search("[|%{]", value))
    if value.isdecimal():
        return literal and name.sure and len(value) >= (_SHORTEST_PASSWORD if name.password else _SHORTEST_NUMBER)
    if not name.sure or kind == "labels":
        return False
    if not literal:
        return name.password and values.looks_chosen(value)
    if values.is_sentence(value) and (values.is_about_secrets(value) or not kind.startswith("configuration")):
        return False
    if kind.startswith("configuration"):
        is_label = value == name.word.title() or (names.is_secret_word(value) and not name.password)
        return not is_label and (name.password or len(value) >= _SHORTEST_PASSWORD)
    if values.is_about_secrets(value) or len(value) < (_SHORTEST_PASSWORD if name.password else _SHORTEST_SECRET):
        return False
    # In code a token is as often a parser's, and a key a dictionary's.
    return kind == "text" or name.password or (name.word not in _AMBIGUOUS and " " not in value)
