"""Our price of each scripted request, against the real Claude Code's own."""

import time
from decimal import Decimal

import pytest

from bridge.pricing.rates import Tokens
from tests.rig import FakeAnthropic, FakeOpenAI, Home

MIXED = Tokens(input=1234, cache_read=56_789, cache_write_5m=4321, cache_write_1h=8765, output=987)


class Billing(FakeAnthropic):
    """Reports the same usage for every request."""

    def __init__(self, tokens, terms):
        super().__init__()
        self.usage = {
            "input_tokens": tokens.input,
            "cache_read_input_tokens": tokens.cache_read,
            "cache_creation_input_tokens": tokens.cache_write_5m + tokens.cache_write_1h,
            "cache_creation": {
                "ephemeral_5m_input_tokens": tokens.cache_write_5m,
                "ephemeral_1h_input_tokens": tokens.cache_write_1h,
            },
            "output_tokens": tokens.output,
            "server_tool_use": {"web_search_requests": tokens.web_searches},
            **terms,
        }

    def _events(self, body, turn):
        for event in super()._events(body, turn):
            holder = event.get("message", event)
            if "usage" in holder:
                holder["usage"] = self.usage
            yield event


@pytest.mark.parametrize(
    ("model", "tokens", "terms"),
    [
        ("claude-opus-5-6", MIXED, {}),
        ("claude-sonnet-5-6", Tokens(input=3, cache_write_1h=50_000, output=20, web_searches=3), {}),
        ("claude-haiku-4-5-20251001", MIXED, {}),
        ("claude-haiku-5-5", MIXED._replace(cache_read=120_000), {}),
        ("claude-opus-4-6[1m]", MIXED._replace(cache_read=300_000), {}),
        ("claude-opus-5-5", MIXED, {"speed": "fast"}),
        ("claude-opus-5-6", MIXED._replace(web_searches=2), {"inference_geo": "us"}),
    ],
)
def test_our_price_is_claude_codes_own(catalog, model, tokens, terms):
    with Billing(tokens, terms) as anthropic, FakeOpenAI() as openai, Home(anthropic, openai) as home:
        events = home.claude("Hello.", "--model", model).events()
    ((recorded, theirs),) = next(event for event in events if event["type"] == "result")["modelUsage"].items()

    rates = catalog.find(recorded).rates(
        time.time(), tokens.prompt, terms.get("speed", ""), terms.get("inference_geo", "")
    )

    assert theirs["outputTokens"] == tokens.output
    assert rates.cost(tokens).total == round(Decimal(theirs["costUSD"]), 10)
