"""What we know of programs: which words name the files that they print, and what to call the others."""

from __future__ import annotations

import re
from typing import NamedTuple

from .shell import unquote


class Printer(NamedTuple):
    """A program that prints the files named on its command line, or parts of them."""

    valued: frozenset[str] = frozenset()  # options that take the next word
    script: frozenset[str] | None = None  # the first operand is a pattern or script, unless one of these gave it
    verbatim: bool = False  # it prints every line


def _printer(valued: str = "", script: str | None = None, *, verbatim: bool = False) -> Printer:
    scripts = None if script is None else frozenset(script.split())
    return Printer(frozenset(valued.split()) | (scripts or frozenset()), scripts, verbatim)


_SEARCH = "-A -B -C -m --after-context --before-context --context --max-count"
_PATTERN = "-e -f --regexp --file"
_GREP = _printer(f"{_SEARCH} -d -D --include --exclude --exclude-dir", _PATTERN)
_RIPGREP = _printer(
    f"{_SEARCH} -g -t -T -M -j -r -E -d --glob --iglob --type --type-not --max-columns --max-depth --replace --sort",
    _PATTERN,
)
_AWK = _printer("-F -v", "-f")
_GET_CONTENT = _printer("-Encoding -TotalCount -Head -First -Tail -Last", verbatim=True)
PRINTERS = {
    **dict.fromkeys(("cat", "tac", "less", "more", "zcat"), _printer(verbatim=True)),
    **dict.fromkeys(("bat", "batcat"), _printer("-l -r --language --line-range --style", verbatim=True)),
    **dict.fromkeys(("head", "tail"), _printer("-n -c --lines --bytes")),
    **dict.fromkeys(("grep", "egrep", "fgrep", "zgrep"), _GREP),
    **dict.fromkeys(("rg", "ag", "ack"), _RIPGREP),
    **dict.fromkeys(("awk", "gawk", "mawk"), _AWK),
    **dict.fromkeys(("Get-Content", "get-content", "gc"), _GET_CONTENT),
    "nl": _printer("-b -n -s -v -w", verbatim=True),
    "sed": _printer("", "-e -f --expression --file"),
    "jq": _printer("--indent -L", "-f --from-file"),
    "yq": _printer("-o -p -I", "--from-file"),
    "cut": _printer("-b -c -d -f"),
    "sort": _printer("-k -t -o -S"),
    "uniq": _printer("-f -s -w"),
    "tr": _printer("", ""),
    "column": _printer("-s -c -o"),
    "strings": _printer("-n"),
    "xxd": _printer("-l -s -c -g"),
    "od": _printer("-A -N -j -t"),
    "hexdump": _printer("-n -s -e"),
}
_TWO_VALUES = frozenset({"--arg", "--argjson", "--slurpfile", "--rawfile"})  # jq's

# They print nothing of note, so another program on the same line gets the result.
QUIET = frozenset(
    {"echo", "printf", "true", "false", ":", "set", "unset", "local", "source", ".", "test", "[", "[["}
    | {"mkdir", "rm", "rmdir", "cp", "mv", "ln", "touch", "chmod", "sleep", "wait", "exit", "pwd", "read", "trap"}
)
# About how many lines these print, so that they are not charged for what a neighbour on their line printed.
TERSE = {
    **dict.fromkeys(("git add", "git rev-parse", "git merge-base", "git switch", "git checkout", "git config"), 1),
    **dict.fromkeys(("wc", "date", "which", "whoami", "uname", "file", "basename", "dirname", "gofmt"), 1),
    **dict.fromkeys(("git status", "git branch", "git remote", "git commit", "git fetch", "git push", "git stash"), 8),
}
# Words that stand before the program, with their options that take a value.
WRAPPERS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("if", "then", "elif", "else", "while", "until", "do", "done", "fi", "{", "}", "!"), ()),
    **dict.fromkeys(("time", "nohup", "exec", "builtin", "stdbuf"), ()),
    "sudo": ("-u", "-g"),
    "env": ("-u", "-C"),
    "nice": ("-n",),
    "timeout": ("-s", "-k"),
}
SHELLS = frozenset({"sh", "bash", "zsh", "dash", "pwsh", "powershell"})

# How many more words belong to the name: "git diff", "gh pr view".
_SUBCOMMANDS = {
    **dict.fromkeys(("git", "go", "cargo", "make", "just", "npx", "bunx", "uvx", "pip", "pip3", "dotnet"), 1),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "deno", "mise", "uv", "poetry", "bundle", "brew", "apt"), 1),
    **dict.fromkeys(("docker", "podman", "kubectl", "helm", "terraform", "gradle", "gradlew", "mvn", "swift"), 1),
    **dict.fromkeys(("python", "python3", "node", "ruby", "xargs", *SHELLS), 1),
    **dict.fromkeys(("gh", "glab", "aws", "gcloud", "az"), 2),
}
_RUNS_ANOTHER = frozenset({"run", "exec", "compose"})
_VALUED_BEFORE_SUBCOMMAND = frozenset({"-C", "-R", "-n", "-f", "-I", "--prefix", "--filter", "--cwd", "--repo"})
_NAME = re.compile(r"[A-Za-z][\w.:+-]{0,39}").fullmatch
_RECURSIVE = re.compile(r"--recursive|-[a-zA-Z]*[rR]").match
_RANGE = re.compile(r"(\d{1,9})(?:,(\+?)(\d{1,9}))?p").fullmatch
_COUNT = re.compile(r"(?:^| )(?:-n ?|-|--lines[= ])(\d{1,9})(?: |$)").search


def operands(printer: Printer, arguments: list[str]) -> list[str]:
    """The words that name files or folders, still quoted."""
    found: list[str] = []
    needs_script = printer.script is not None
    words = iter(arguments)
    for word in words:
        if word[0] != "-":
            found.append(word)
        elif word in printer.valued:
            next(words, "")
            needs_script = needs_script and word not in (printer.script or ())
        elif word in _TWO_VALUES:
            next(words, ""), next(words, "")
        elif word == "--":
            found += words
        elif printer.script and word.partition("=")[0] in printer.script:
            needs_script = False
    return found[1:] if needs_script else found


def prints_no_content(program: str, arguments: list[str]) -> bool:
    if program == "sed":
        return any(word.startswith(("-i", "--in-place", "-Ei")) for word in arguments)
    return program == "tr" or "--files" in arguments


def searches_folders(program: str, arguments: list[str]) -> bool:
    if PRINTERS[program] is not _GREP:
        return PRINTERS[program] is _RIPGREP
    return any(map(_RECURSIVE, arguments))


def line_range(program: str, arguments: list[str]) -> tuple[bool, int]:
    """Whether a filter passes its input on from the top, and at most how many lines (0 if it sets no limit)."""
    if program == "sed":
        for word in arguments[:3]:
            if found := _RANGE(word.strip("'\"")):
                first, last = int(found[1]), int(found[3] or found[1])
                return first == 1, max(1, last + 1 if found[2] else last - first + 1)
    elif program in ("head", "tail"):
        if found := _COUNT(" ".join(arguments)):
            return program == "head", int(found[1])
        return False, 0 if any(word[0] in "-+" for word in arguments) else 10
    return program in PRINTERS and PRINTERS[program].verbatim, 0


def name(program: str, arguments: list[str]) -> str:
    """The program with its subcommand, and none of its data."""
    wanted = _SUBCOMMANDS.get(program, 0)
    words = iter(arguments)
    while wanted and (word := next(words, "")):
        if word in _VALUED_BEFORE_SUBCOMMAND or (word == "-c" and program == "git"):
            next(words, "")
        elif word in ("-c", "-e", "-"):
            return f"{program} {word}"
        elif word == "-m":
            program += " -m"
        elif word[0] != "-":
            word = unquote(word).rpartition("/")[2]
            if not _NAME(word):
                break
            program += " " + word
            wanted -= word not in _RUNS_ANOTHER
    return program
