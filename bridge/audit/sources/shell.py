"""Splits a shell command line into pipelines of simple commands. It never runs anything, and never fails."""

from __future__ import annotations

import re

from msgspec import Struct

LONGEST = 20_000  # characters, without here-documents; the rest of a longer line is ignored

# Every closing quote is optional, so that no input makes the pattern backtrack.
_TOKEN = re.compile(
    r"""[0-9&]?>[>|&]?|<[<&]{0,2}|&&|\|[|&]?|[;&()\n]|\#[^\n]*
    |(?:[^\s'"\\;&|<>()`$]+|'[^']*'?|"[^"\\]*(?:\\.[^"\\]*)*"?|\\.|\$\((?:[^()]+|\([^()]*\))*\)?|\$|`[^`]*`?)+""",
    re.VERBOSE | re.DOTALL,
)
_HERE_DOCUMENT = re.compile(r"""((?<!<)<<-?[ \t]*['"\\]?([A-Za-z_]\w*).*)(?s:.*?)(?:(\n[ \t]*\2$)|\Z)""", re.MULTILINE)
# A backslash before a letter stays, since agents on Windows write src\main.py.
_QUOTED = re.compile(r"""'([^']*)'?|"([^"\\]*(?:\\.[^"\\]*)*)"?|\\([^\w.])""", re.DOTALL)

_PIPES = frozenset({"|", "|&"})
_ENDS = frozenset({"&&", "||", ";", "&", "\n", "(", ")"})
_TO_FILE = frozenset({">", "1>", "&>", ">|", "1>|"})
_APPENDS = frozenset({">>", "1>>", "&>>"})
_REDIRECTS = frozenset(
    {f"{stream}>{mode}" for stream in ("", *"0123456789&") for mode in ("", ">", "|", "&")}
    | {f"<{first}{second}" for first in ("", "<", "&") for second in ("", "<", "&")}
)
_OPERATORS = _PIPES | _ENDS | _REDIRECTS


class Command(Struct, gc=False):
    """One program with its arguments, still quoted. A subshell's edges are the commands `(` and `)`."""

    words: list[str]
    piped: bool = False  # it reads the output of the command before it
    stdin: str = ""
    stdout: str = ""
    appends: bool = False


def parse(line: str) -> list[Command]:
    if "<<" in line:
        line = _HERE_DOCUMENT.sub(lambda found: found[1] if found[3] else found[0], line)  # with no end, it is none
    commands = [command := Command([])]
    redirect = ""
    for token in _TOKEN.findall(line[:LONGEST].replace("\\\n", " ")):
        if token not in _OPERATORS:
            if redirect:
                _redirect(command, redirect, token)
                redirect = ""
            elif token[0] != "#":
                command.words.append(token)
        elif token in _REDIRECTS:
            redirect = token
        else:
            redirect = ""
            if token in "()":
                commands.append(Command([token]))
            if command.words or token != "\n":  # a pipe may end a line
                commands.append(command := Command([], token in _PIPES))
    return commands


def _redirect(command: Command, operator: str, target: str) -> None:
    if operator == "<":
        command.stdin = target
    elif operator in _TO_FILE or operator in _APPENDS:
        command.stdout, command.appends = target, operator in _APPENDS


def unquote(word: str) -> str:
    if "'" in word or '"' in word or "\\" in word:
        return _QUOTED.sub(lambda found: found[found.lastindex or 0], word)
    return word
