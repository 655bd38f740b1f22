"""What SDKs, frameworks and configuration files call a model, a cap and the things around them.

Names are compared squashed, so that max_tokens, maxTokens, MaxTokens and max-tokens are one.
"""

from __future__ import annotations

import re
from functools import lru_cache

_MODEL_KEY = re.compile(r"(.*?)(?:model(?:id|name)?|deployment(?:name|id)?)|engine|llm")
_CAP_KEY = re.compile(
    r"(.*?)(?:max(?:imum)?(?:output|completion|new|response)?tokens?(?:count|tosample)?|maxgenlen|numpredict)"
)
# What stands before "model" or "max tokens" without making it one of several: default_model, OPENAI_MODEL.
_GENERAL = re.compile(r"(?:default|chat|completion|language|llm|ai|api|azure|openai|anthropic|claude|gemini)*")
NOT_CALLED = re.compile(
    r"expected|response|tokeniz|tiktoken|encoding|^old|previous|retired|deprecated|^is|^has|^supports"
)
_ROLE = (
    "generation|generate|inference|model|llm|chat|request|default|completion|call|sampling|text|extra|additional|"
    "litellm|run|execution|prompt|content|invocation|openai|api"
)
_OPTIONS = "config|configuration|cfg|settings|options|opts|params|parameters|kwargs|args|body"

# A key or setter whose value holds more of the same request's settings.
OPTIONS_KEY = re.compile(
    f"(?:set|with)?(?:{_ROLE})*(?:{_OPTIONS})|provideroptions|openai|bind|update|configure|merge|assign"
)
# Methods that take over every member of their arguments.
MERGES = frozenset({"update", "merge", "assign", "putall"})
# A type or variable that holds a request's settings, unless it is also one of OTHER_LIMITS.
OPTIONS_NAME = re.compile(f"{_OPTIONS}|request|^req$|payload|overrides|map$|^dict|^hash$")
OPTIONS_VALUE = re.compile(f"(?:{_OPTIONS})$")
OTHER_LIMITS = re.compile("split|chunk|trim|truncat|memory|think|reason|tokeniz|context|budget|retriev")
SENDS = re.compile(
    r"a?(?:create|generate|stream|complet|invoke|converse|parse|send|predict|run|call|post|fetch|ask|query).*"
    r"|chat|prompt|messages|get(?:streaming)?(?:response|chatmessage|chatcompletion).*|newstreaming"
)
# A function that takes a model's id without a keyword.
TAKES_MODEL = re.compile(
    r"(?:get|as|add|create|init|new|load)?(?:i|async|azure|openai|anthropic|google|gemini|bedrock|generative)*"
    r"(?:chat|completion|responses?|language|embedding|generative)(?:s|client|model|completion|generator)?"
    r"(?:service|request|withapikey|withmodel)?"
    r"|(?:chat|async|azure)?(?:openai|anthropic|claude|gemini|google|azure|bedrock|vertex|groq|mistral|xai|deepseek"
    r"|cohere|openrouter|gateway|togetherai|fireworks|perplexity|ollama|litellm)(?:chat|responses)?(?:model|text)?"
    r"|getmodel|agent|extractor|llm|lm|acompletion|generatecontent(?:stream)?(?:async)?|fromprovider|getchatcompletions(?:stream)?(?:async)?"
)
# A function that is given a model's id but makes no request.
ONLY_MENTIONS = re.compile(
    r"log|debug|info|warn(?:ing)?|error|exception|trace|print.*|puts|write(?:line)?|format|sprintf|assert.*|expect|eq"
    r"|to(?:have|be|equal|match|strict|contain).*|.*containing|deep(?:strict)?equal|track|capture|labels|inc|observe"
    r"|.*(?:count|num|calculate|estimate).*(?:tokens?|cost).*|token(?:counter|izer)|.*(?:encoding|encoder).*|.*cost"
    r"|fromtiktoken.*|retrieve|filter(?:by)?|where|find(?:by|one)?|mock.*|magicmock"
)
# A function that tests or edits a text.
COMPARES = re.compile(
    r"startswith|endswith|startwith|endwith|includes?|contains|equals?(?:fold|ignorecase)?|has(?:prefix|suffix)?"
    r"|match(?:es)?|indexof|replace(?:all)?|trim(?:prefix|suffix)|remove(?:prefix|suffix)|split|literal|enum|oneof"
)
# An object whose methods all do that, and a key whose value only describes a request.
RECORDERS = re.compile(r"(?:^|\W)_?(?:log|logger|logging|slog|console|metrics|analytics|span|tracer|mdc|headers)$")
DESCRIBES = re.compile(
    r"(?:extra|default)?(?:meta|metadata|tags|labels|headers|attributes|properties|dimensions)|extra"
)
REPLY = re.compile("(?:response|resp|result|reply|usage|chunk)$")
REPLY_COUNTS = frozenset({"n", "candidatecount"})
PROMPT_KEYS = frozenset({"messages", "prompt", "input", "contents"})
# Keys that mark a record as a reply, a log entry or a row of a price list.
NOT_A_REQUEST = re.compile(
    r"choices|usage|(?:stop|finish)reason|object|created(?:at)?|(?:input|output|prompt|completion|total)tokens"
    r"|.*(?:price|pricing|cost|usd|permillion|per1[km]|permtok).*|latency.*|context(?:window|length)"
)
# Keys that only a saved result or a log has, and keys of which settings hardly ever have two.
OUTCOME = re.compile(
    r"(?:avg|mean|total|final|overall)?(?:scores?|accuracy|passrate\d*|latency(?:ms|s)?|elapsed\w*|durationms|costusd)"
    r"|timestamp|(?:started|finished|completed|ended|recorded)at|(?:stop|finish)reason|(?:prompt|completion)tokens"
    r"|systemfingerprint|httpinteractions"
)
MAYBE_OUTCOME = re.compile(
    r"results?|responses?|answers?|completion|prediction|usage|status|success|passed|failed|correct|error|date|time"
    r"|created(?:at)?|duration\w*|(?:total)?cost|(?:run|request|trace|session)id|request|metrics|level|tokens(?:used)?"
)
_A_SPENDING_LIMIT = re.compile("max|limit|budget|track")


@lru_cache(maxsize=4096)
def squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def model_prefix(key: str) -> str | None:
    """None if the key does not name a model. "" for `model`, and "summary" for `summary_model`."""
    prefix = _prefix(_MODEL_KEY, key)
    return None if prefix and NOT_CALLED.search(prefix) else prefix


def cap_prefix(key: str) -> str | None:
    return _prefix(_CAP_KEY, key)


def is_general(prefix: str | None) -> bool:
    return prefix is not None and _GENERAL.fullmatch(prefix) is not None


def marks_no_request(key: str) -> bool:
    return bool(NOT_A_REQUEST.fullmatch(squashed(key))) and not _A_SPENDING_LIMIT.search(squashed(key))


@lru_cache(maxsize=4096)
def _prefix(pattern: re.Pattern[str], key: str) -> str | None:
    found = pattern.fullmatch(squashed(key)) if len(key) < 100 else None
    return re.sub("^(?:set|with)", "", found[1] or "") if found else None
