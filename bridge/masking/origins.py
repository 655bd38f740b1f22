"""What kind of text a file or a command gives, since that decides how much it takes for a value to be a secret."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from . import names

Kind = Literal[
    "secrets",  # a file or an output that exists to hold secrets: a value needs no name
    "configuration",  # a secret's name is enough, whatever the value looks like
    "configuration in code",  # the same, but only for a value in quotes
    "code",  # a value in quotes, unless it reads like an identifier or a label
    "labels",  # translations and lists of packages: only a value that looks random
    "text",  # anything else, which may quote all of these: a secret's name, unless the line reads like code
]

_CODE = (
    r"\.(?:py[iw]?|ipynb|[cm]?[jt]sx?|vue|svelte|astro|go|rs|rb|erb|php|java|kts?|scala|groovy|cs|fs|vb|swift|mm?|dart"
    r"|[ch](?:pp|xx)?|cc|hh|exs?|erl|hs|ml|clj|lua|pl|pm|r|jl|zig|sol|proto|graphql|prisma|s?css|html?|sql)$"
)
_CONFIGURATION_IN_CODE = r"\.(?:tf|hcl|nix|bicep|jsonnet|gradle(?:\.kts)?|pp)$|(?:^|/)(?:jenkins|vagrant)file$"
_CODE_THAT_CONFIGURES = (
    r"(?:^|[/._-])(?:settings|config|conf|configuration|secrets?|credentials|env\w*|initializers)[/._]"
)
_CONFIGURATION = (
    r"\.(?:env|ya?ml|toml|json[c5]?|ini|cfg|cnf|conf|config|cf|properties|props|xml|plist|tfvars|tfstate|service|ovpn"
    r"|nmconnection|xcconfig|pubxml|publishsettings|ora|csv|tsv|ldif|acl|http|neon)(?:\.[\w-]+)?$"
    r"|(?:^|/)(?:\.env[\w.-]*|\.?[a-z]*rc|[._]netrc|\.?\w*(?:cfg|config)|credentials|environ(?:ment)?|\.dev\.vars"
    r"|(?:docker|container)file[\w.-]*|caddyfile|procfile|\.authinfo|\.?[\w-]*creds)$|^/etc/"
)
_LABELS = (
    r"(?:^|/)(?:locales?|i18n|l10n|lang|languages|translations?)/|\.(?:pot?|arb|resx|xlf|strings|lock)$"
    r"|(?:^|/)(?:(?:package|composer|tokenizer\w*|special_tokens_map)\.json|[\w-]+-lock\.\w+|messages\w*\.properties"
    r"|strings\.xml|(?:en|de|fr|es|it|pt|nl|sv|da|pl|ru|tr|ja|ko|zh|ar)(?:[-_][a-z]{2})?\.(?:json|ya?ml))$"
)
_SECRETS = (
    r"(?:^|/)\.?secrets?/[\w.-]+(?<!\.md)(?<!\.sh)$|(?:^|[/.])secrets?(?:\.\w+)?\.(?:ya?ml|toml|json|env|ini|properties)$"
    r"|\.(?:key|secret|token|pass|pw)$|(?:^|/)(?:\.secrets|\.?htpasswd|userlist\.txt|sasl_passwd|(?:chap|pap)-secrets)$"
)
_PRINTS_A_SECRET = (
    r"\bauth (?:token|print-\w+-token)|get-login-password|\bop read|\b(?:go)?pass show|find-\w+-password|create token"
    r"|secrets versions access|\bget secrets? .*(?:jsonpath|template|\| *jq)|vault .* -field"
    r"|--query[ =]\S*(?:secret|value)"
)
_NAMES_A_VALUE = (
    r"(?:\b(?:printenv|output(?: -raw)?|config(?:ure)?[ :]get|jq(?: -r)?) +['\"]?|\becho +\"?\$\{?)([\w.-]+)"
)
_PRINTS_CONFIGURATION = (
    r"(?:^|[;&|(] *| -- |\bexec .{0,80} |\bsudo )(?:env|printenv|set|export(?: -p)?|declare -[px]+)(?: *$| *[|;&)])"
    r"|\b(?:inspect|config|configmap|secrets?|secretsmanager|ssm|vault|credentials|variables|appsettings|get values)\b"
    r"(?![./_-])|\b(?:terraform|tofu|pulumi) (?:stack )?output|\bkubectl (?:get|describe)|\benv:|\bhelm template"
)
_SHOWS_FILES = (
    r"\b(?:cat|bat|sed|head|tail|nl|less|awk|[ef]?grep|rg|git (?:show|diff|blame)|get-content|type|tee"
    r"|[jy]q|sops)\b"
)
_LONGEST_SOURCE = 600  # characters of a command that are looked at

_FILE = r"[\w./\\@~-]{0,200}?(?:[./][\w-]{0,40}?[A-Za-z]|[Ff]ile)"
_HEADING = r"(?m)^(?:diff --git a/.* b/|\+\+\+ (?:b/)?|==> |\*\*\* (?:Add|Update) File: )([^\t\n]+?)(?: <==|\t.*)?$"
_MATCH = rf"(?m)^(?:({_FILE})(?::|-\d+-)(?!//))?"
# What a tool puts before a line of a file: grep's file name, a line number, a container's name, a diff's sign.
PREFIX = rf"(?:{_FILE}(?::\d+:|-\d+-|:(?!//|\d| (?! )))| *\d+[\t?:]|\d+-|[\w.-]+ +\| )?(?:[+<>]|-(?![ -]\S))?"


def sections(text: str, source: str) -> Iterator[tuple[int, Kind]]:
    """Where each part of a text begins, with its kind. A diff or a search shows parts of several files."""
    yield 0, (outer := kind_of(source))
    if "+++ " in text or "==> " in text or "*** " in text:
        yield from ((heading.start(), _of_file(heading[1]) or "text") for heading in re.finditer(_HEADING, text))
    elif "grep" in source or source.startswith(("{", "rg ")) or " rg " in source:
        kind = outer
        for line in re.finditer(_MATCH, text):
            if kind != (kind := _of_file(line[1] or "") or outer):
                yield line.start(), kind


@lru_cache(maxsize=4096)
def kind_of(source: str) -> Kind:
    """`source` is a file's path or a command line. It is empty for a person's or a model's own words."""
    line = source[:_LONGEST_SOURCE].partition("\n")[0]
    if " " not in line or (re.match(r"/|[A-Za-z]:\\", line) and not re.search(r" [-/|<>'\"]", line)):
        return "configuration" if line in ("env", "printenv", "set", "export") else _of_file(line) or "text"
    lower = line.lower()
    if re.search(_PRINTS_A_SECRET, lower) or any(map(_is_secrets_name, re.findall(_NAMES_A_VALUE, line))):
        return "secrets"
    kinds: set[Kind | None] = {"configuration"} if re.search(_PRINTS_CONFIGURATION, lower) else set()
    if re.search(_SHOWS_FILES, lower) or line.startswith("{"):  # a tool's arguments as JSON may name a file
        files = {_of_file(word) for word in re.findall(r"[\w./\\~*-]+", line) if re.search("[./]|file", word)} - {None}
        kinds = files if files and "grep" in lower and "|" not in lower else kinds | files
    if kinds == {"secrets", "configuration"}:
        return "configuration"
    return (kinds.pop() if len(kinds) == 1 else None) or "text"


@lru_cache(maxsize=4096)
def _of_file(path: str) -> Kind | None:
    base = re.split(r"[/\\]", path)[-1].removesuffix(".txt")
    path = re.sub(r"\.(?:example|sample|dist|template|tmpl|tpl|j2|bak|orig)$", "", path.replace("\\", "/").lower())
    near = "/".join(path.split("/")[-4:])  # the folders far above a file say nothing about it
    if re.search(_LABELS, near):
        return "labels"
    if re.search(_CONFIGURATION_IN_CODE, near):
        return "configuration in code"
    if re.search(_CODE, near):
        return "configuration in code" if re.search(_CODE_THAT_CONFIGURES, near) else "code"
    if re.search(_SECRETS, near):
        return "secrets"
    if re.search(_CONFIGURATION, path):
        return "configuration"
    return "secrets" if _is_secrets_name(base) else None


def _is_secrets_name(name: str) -> bool:
    return bool((read := names.read(name)) and read.sure and read.word != "auth")
