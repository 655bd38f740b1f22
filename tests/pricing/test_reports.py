"""Mistakes that were publicly reported in other calculators, each checked on the shipped data."""

from decimal import Decimal

import pytest

from bridge.pricing.fields import moment
from bridge.pricing.rates import Tokens
from tests.pricing.commands import leadline

AT = moment("at", "2026-10-20")


def cost(catalog, model, **counts):
    tokens = Tokens(**counts)
    return catalog.find(model).rates(AT, tokens.prompt).cost(tokens).total


def test_a_cache_write_replaces_the_input_rate(catalog):
    """BerriAI/litellm#9812"""
    assert cost(catalog, "claude-sonnet-4-6", cache_write_5m=100_000) == Decimal("0.375")


@pytest.mark.parametrize("model", ["claude-opus-4-6", "us.anthropic.claude-3-7-sonnet-20250219-v1:0"])
def test_a_one_hour_write_costs_twice_the_input_rate(catalog, model):
    """langfuse/claude-observability-plugin#34"""
    plain = cost(catalog, model, input=1000)
    assert cost(catalog, model, cache_write_1h=1000) == 2 * plain
    assert cost(catalog, model, cache_write_5m=1000) == Decimal("1.25") * plain


def test_a_tier_reprices_the_whole_request_and_cached_tokens_count_towards_it(catalog):
    """ding113/claude-code-hub#869"""
    assert cost(catalog, "gpt-5.5", input=1000, cache_read=299_000, output=1000) == Decimal("0.354")


@pytest.mark.parametrize(
    ("model", "last_cheap_prompt"), [("gpt-5.5", 272_000), ("gemini-3.1-pro-preview", 200_000), ("grok-4.6", 199_999)]
)
def test_thresholds_are_exclusive_but_for_xai(catalog, model, last_cheap_prompt):
    """Helicone/helicone#5788, pydantic/genai-prices#711"""
    small, last, over = (catalog.find(model).rates(AT, size) for size in (1, last_cheap_prompt, last_cheap_prompt + 1))
    assert small.input == last.input == over.input / 2


def test_reasoning_is_billed_as_output():
    """langfuse/langfuse#16425"""
    answer = leadline("estimate gpt-5 --user 0 --output 100 --reasoning 900 --at 2026-10-20 --json").json()
    assert answer["total_usd"] == "0.01"


def test_a_scheduled_price_is_a_forecast_and_a_cancelled_one_is_not_billed(catalog, monkeypatch):
    """yiliangs/agent-usage-stat#81"""
    assert cost(catalog, "claude-sonnet-5", input=10**6, output=10**6) == 12
    monkeypatch.setattr("time.time", lambda: AT)
    assert "standard, from 2027-01-01, forecast $1.50" in leadline("prices gemini-3.6-flash").words
    said = leadline("estimate gemini-3.6-flash --user 1m --output 0").words
    assert "$0.75 for 1 request" in said
    assert "These rates end on 2026-12-31. After that the total is $1.50 (a forecast" in said


def test_gpt_5_takes_272k_of_input_in_a_window_of_400k():
    fits = leadline("estimate gpt-5 --user 272k --output 128k --json").json()
    too_long = leadline("estimate gpt-5 --user 272001 --output 1 --json").json()
    assert (fits["status"], too_long["limit"], too_long["excess_tokens"]) == ("ok", "max_input", 1)
