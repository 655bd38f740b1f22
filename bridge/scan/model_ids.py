"""What a model's id looks like, as a string and as an SDK's constant. Whether it exists is the catalog's business."""

from __future__ import annotations

import re

MAIN_FAMILIES = ("claude", "gpt", "gemini")
OTHER_FAMILIES = (  # each starts with a letter, by which `re` passes over it at once
    r"o[1-9](?=[-\"'`\s]|$)|open-mi[sx]tral|m[ia]\w{1,4}tral-|codestral|devstral|pixtral|meta-llama|llama-?\d|deepseek-"
    r"|grok-|qwen[-\d]|qwq|gemma-?\d|kimi-|glm-\d|command-[ar]|nova-(?:pro|lite|micro|premier|\d-)|titan-|sonar\b"
    r"|phi-?\d|jamba-|minimax-|codex-|text-(?:embedding|davinci)-|computer-use-|davinci-|babbage-"
)
_ID = re.compile(rf"(?:[\w@.-]+[/:.])*(?:claude-|(?:chat)?gpt-|gemini-|{OTHER_FAMILIES})[\w.:@/\[\]-]*", re.IGNORECASE)
_FILE = re.compile(r".*\.(?:json|ya?ml|txt|md|py|js|ts|png|bin|gguf|onnx|pt)$|https?:")
_CONSTANT = re.compile(r"(?:\w*?(?:Model|MODEL)_?|[A-Z]+_)?((?i:claude|chatgpt|gpt|gemini)_?\w+|O[1-9]\w*)")
_TIERS = ("opus", "sonnet", "haiku")


def is_model_id(value: str) -> bool:
    return len(value) < 200 and _ID.fullmatch(value) is not None and not _FILE.match(value)


def is_ollama_tag(value: str) -> bool:
    """llama3.2 or qwq:32b: a model on the user's own machine, which no price list has."""
    return (
        re.fullmatch(r"(?:llama|gemma|phi|qwen)\d[\d.]*|[\w.-]+:(?:latest|instruct|[\d.]+b[\w-]*)", value) is not None
    )


def may_be_an_id(value: str) -> bool:
    return re.fullmatch(r"[A-Za-z@][\w.:@/-]{1,199}", value) is not None


def from_constant(name: str) -> str | None:
    """The id that an SDK's constant stands for: GPT_4_1_MINI, ModelClaudeHaiku4_5, GPT3Dot5Turbo."""
    found = _CONSTANT.fullmatch(name)
    if not found or not found[1][0].isupper() or re.search("(?i)model|tokens|key|url|prompt|limit", found[1]):
        return None
    spelled = re.sub("(?i)^(claude|chatgpt|gpt|gemini)", r"\1_", found[1].replace("Dot", "_"))
    spelled = re.sub(r"(?<=\d)_?[oO](?![a-z]{2}|[A-Z]{2})", "o_", spelled)
    words = re.findall(r"^O\d|\d+[okKB](?![a-zA-Z]{2})|\d+|[A-Z]+(?![a-z])|[A-Z]?[a-z]+", spelled)
    family, *rest = (word.lower() for word in words)
    if family[0] == "o":
        return "-".join([family, *rest])
    if not any(word[0].isdigit() for word in rest):
        return None
    return f"{family}-{_claude(rest) if family == 'claude' else _dotted(rest)}"


def _claude(words: list[str]) -> str:
    """Claude35Sonnet20241022 is 3-5-sonnet-20241022."""
    joined = re.sub(r"(?<!\d)(\d{1,2})(\d{8})$", r"\1-\2", "-".join(words))
    joined = re.sub(r"(?<!\d)(\d)(\d)(?!\d)", r"\1-\2", joined)
    return joined if any(tier in words for tier in _TIERS) else _dotted(words)


def _dotted(words: list[str]) -> str:
    """GPT_4_1 and GPT41 are 4.1, but GPT_4_0613 is 4-0613."""
    joined = re.sub(r"(?<!\d)(20\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", "-".join(words))
    joined = re.sub(r"^(\d)(\d{4}|32k)(?!\d)", r"\1-\2", joined)
    return re.sub(r"^(\d)-?(\d)(?=-|$)", r"\1.\2", joined)


def from_text(written: str) -> tuple[str, bool]:
    """The id in a string, and whether it is only the default of a placeholder such as ${MODEL:-gpt-5}."""
    found = re.fullmatch(r"\$\{[\w.]+:-?([^{}]+)\}", written)
    return (found[1], True) if found else (written.strip(), False)
