"""The spellings of a model id. Only decorations that cannot change the model are dropped without a word."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date

# Whose price an id means when it names no provider, by how the id starts.
MAKERS = {
    "anthropic": ("claude",),
    "openai": ("gpt", "chatgpt", "codex", "o1", "o3", "o4", "text-embedding-3", "text-embedding-ada"),
    "google": ("gemini", "gemma"),
    "x-ai": ("grok",),
    "deepseek": ("deepseek",),
    "mistral": ("mistral", "mixtral", "codestral", "devstral", "magistral", "ministral", "pixtral", "open-mi"),
    "moonshotai": ("kimi", "moonshot"),
    "cohere": ("command",),
    "minimax": ("minimax",),
    "zai": ("glm",),
    "meta": ("muse",),
    "perplexity": ("sonar", "pplx"),
}
LOCAL = ("ollama", "ollama-chat", "lmstudio", "lm-studio", "llama.cpp", "llamacpp", "vllm", "hosted-vllm", "oss")
# What SDKs, gateways and agents call the providers of the price data.
_PROVIDERS = {
    "aws": "bedrock bedrock-converse amazon-bedrock",
    "azure": "azure-openai azure-openai-responses azure-ai",
    "cohere": "cohere-chat",
    "fireworks": "fireworks-ai",
    "github-copilot": "copilot",
    "google": "gemini models vertex vertex-ai vertexai google-vertex google-vertex-anthropic google-gla google-genai",
    "mistral": "mistralai",
    "moonshotai": "moonshot",
    "openai": "openai-codex openai-chat openai-responses chatgpt",
    "together": "together-ai togetherai",
    "voyageai": "voyage",
    "x-ai": "xai",
    "zai": "z-ai",
}
_PROVIDER_OF = {alias: provider for provider, aliases in _PROVIDERS.items() for alias in aliases.split()}
_GEOGRAPHY = r"(?:us|us-gov|eu|apac|au|jp|in|ca|regional)\."
_BEDROCK_MAKERS = "anthropic|amazon|meta|mistral|deepseek|openai|qwen|xai|google|moonshotai|minimax|nvidia|writer|zai"
# What gateways add to a name to set how long the model thinks, which does not change its rates
_EFFORT = r"(?:no-?)?thinking(?:-\d+k?)?|none|auto|minimal|low|medium|high|xhigh"
_EFFORT_SUFFIX = re.compile(rf"(?:[-:](?:{_EFFORT})| ?\((?:{_EFFORT}|max|\d+)\))(?:\[1m\])?$")


def provider_id(name: str) -> str:
    spelled = name.strip().lower().replace("_", "-")
    return _PROVIDER_OF.get(spelled, spelled)


def maker_of(name: str) -> str:
    family = "" if "/" in name else name.lower()
    return next((maker for maker, starts in MAKERS.items() if family.startswith(starts)), "")


def key(name: str, provider: str = "") -> str:
    """The one spelling under which a name is filed: `GPT-5.2-2025-12-11` is `gpt-5-2-20251211`."""
    name = name.strip().lower().removesuffix("[1m]")
    if provider == "aws":
        name = re.sub(r"(?:-v1)?(?::0)?$", "", re.sub(f"^{_GEOGRAPHY}", "", name), count=1)
    if "@" in name:
        name = re.sub(r"(?:-v2)?@(?=\d)|@(?:default|latest)$", "-", name).rstrip("-")
    name = re.sub(r"(?<=\d)\.(?=\d)", "-", name)
    return re.sub(r"-(20\d\d)-(\d\d)-(\d\d)\b", r"-\1\2\3", name)


def version(name: str) -> list[int]:
    """`claude-opus-4-5-20251101` is [4, 5]."""
    return [int(part) for part in key(name).split("-") if part.isdecimal() and len(part) <= 2]


def readings(given: str) -> Iterator[tuple[str, str]]:
    """Each way to read an id as a provider, which may be "", and a name."""
    name = given.strip().lower()
    if name.startswith("arn:aws"):
        yield "aws", name.rpartition("/")[2]
    elif "publishers/" in name:
        yield "google", name.rpartition("/models/")[2]
    elif re.match(rf"(?:{_GEOGRAPHY}|global\.)?(?:{_BEDROCK_MAKERS})\.", name):
        yield "aws", name
    elif re.fullmatch(r"[\w.-]+@\w+(?:\[1m\])?", name):
        yield "google", name
    else:
        if prefixed := re.fullmatch(r"([\w-]+)[/:](?:converse/|invoke/|responses/)?(.+)", name):
            yield provider_id(prefixed[1]), prefixed[2]
        yield "", name


def behind_gateway(given: str) -> Iterator[str]:
    """What a gateway's spelling may stand for, the likeliest first: `cx/gpt-5.5(high)` is `gpt-5.5` in the end."""
    *routes, name = re.split("[/,]", given.strip().lower())
    if not maker_of(name) or any(provider_id(route) in LOCAL for route in routes):
        return
    yield name
    while effort := _EFFORT_SUFFIX.search(name):
        name = name[: effort.start()]
        if routes:
            yield "/".join([*routes, name])
        yield name


def stems(name: str) -> Iterator[str]:
    """The keys of which a key may be a snapshot: without its date or revision, then without `-preview`."""
    snapshot = re.search(r"-(?:(20\d{6})|[01]\d-[0-3]\d|[01]\d-20\d\d|00\d|latest)$", name)
    if snapshot and (not snapshot[1] or _is_date(snapshot[1])):
        yield (name := name[: snapshot.start()])
    if name.endswith(("-preview", "-exp")):
        yield name.rpartition("-")[0]


def _is_date(digits: str) -> bool:
    try:
        date(int(digits[:4]), int(digits[4:6]), int(digits[6:]))
    except ValueError:
        return False
    return True
