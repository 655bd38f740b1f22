"""The tokens of a text for a model, and how far the figure can be trusted."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from typing import NamedTuple

from ...runtime import environment
from ...system.errors import LeadlineError
from ..model import Model
from . import ratios

GIVEN, EXACT, ESTIMATED = "given", "exact", "estimated"
# The models for which tiktoken itself names o200k_base. That GPT-6 uses it is not confirmed.
_O200K = re.compile(r"(?:^|[/:.])(?:gpt-(?:5|4o|4[.-][15](?!\d)|oss)|chatgpt-4o|o[134](?![\w.])|codex-mini)")


class Count(NamedTuple):
    tokens: int
    basis: str
    method: str = ""  # completes "Counted …" or "Estimated …"


def load_tokenizer_for(*models: Model) -> str:
    """Make the exact tokenizer importable if one of these needs it. Returns why it cannot be, or nothing."""
    try:
        if any(map(_uses_tokenizer, models)):
            environment.require()
    except LeadlineError as error:
        return str(error)
    return ""


def count(text: str, model: Model, unavailable: str = "") -> Count:
    """`unavailable` is what `load_tokenizer_for` returned."""
    if not _uses_tokenizer(model):
        return _estimate(text, model)
    if not (model.tokenizer.encoding or "o200k").startswith("o200k"):
        unavailable = f"Leadline has no {model.tokenizer.encoding}"
    if not unavailable:
        try:
            from . import o200k

            tokens = o200k.count(text)
        except Exception as error:  # a broken library or vocabulary can fail in any way
            unavailable = str(error)
        else:
            if _is_exact(model):
                return Count(tokens, EXACT, "with o200k_base")
            return Count(tokens, ESTIMATED, "with o200k_base, which is not confirmed to be this model's tokenizer")
    rough = _estimate(text, model)
    return rough._replace(
        method=f"{rough.method}, because the exact tokenizer could not be used ({unavailable.rstrip('.')})"
    )


def _is_exact(model: Model) -> bool:
    return bool(model.tokenizer.encoding or _O200K.search(model.id.lower()))


def _uses_tokenizer(model: Model) -> bool:
    if model.tokenizer.encoding or model.tokenizer.chars_per_token:
        return bool(model.tokenizer.encoding)
    return _is_exact(model) or ratios.family_of(model.id) is ratios.GPT


def _estimate(text: str, model: Model) -> Count:
    if ratio := model.tokenizer.chars_per_token:
        return Count(math.ceil(len(text) / Fraction(ratio)), ESTIMATED, f"at {ratio} characters a token")
    family = ratios.GPT if model.tokenizer.encoding else ratios.family_of(model.id)
    basis = (
        "with GPT's ratios, as this family has none of its own"
        if family is ratios.OTHER
        else f"with the ratios of {family.name}"
    )
    return Count(ratios.estimate(text, family), ESTIMATED, basis)
