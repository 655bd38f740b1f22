import json
import random
from datetime import datetime, timezone
from decimal import Decimal

import pytest

from bridge.pricing.catalog import Catalog, overrides_file
from bridge.pricing.rates import Tokens
from bridge.pricing.requests import rates_of
from bridge.system import files
from tests.transcripts.samples import START, Claude, Codex, OpenCode2, Pi, Usage
from tests.transcripts.samples.reading import requests

pytestmark = pytest.mark.libraries


def set_prices(**models):
    files.write(overrides_file(), json.dumps({"models": models}))


def test_a_cache_write_costs_what_its_lifetime_does(scratch_state, usage):
    """phuryn/claude-usage#162"""
    Claude(scratch_state).reply(usage=Usage(cache_write=150_000, cache_write_1h=50_000)).save()
    assert usage()["total_usd"] == "0.675"  # 100,000 at $3.75 and 50,000 at $6


def test_only_a_request_over_the_threshold_is_in_the_long_context_tier(scratch_state, usage):
    """codeburn#1075"""
    Codex(scratch_state).prompt("Go.").reply(usage=Usage(272_000)).reply(usage=Usage(1, 0, 272_000)).save()
    assert usage()["total_usd"] == "0.816005"  # 272,000 at $2.50; then 1 at $5 and 272,000 at $0.50


def test_a_request_has_the_price_of_its_date(scratch_state, usage):
    february = datetime(2026, 2, 25, tzinfo=timezone.utc).timestamp()  # when long contexts still cost double
    for start in february, START:
        Claude(scratch_state, start=start).reply(usage=Usage(300_000)).save()
    assert [row["usd"] for row in usage()["rows"]] == ["1.8", "0.9"]


def test_the_priority_tier_has_its_own_price(scratch_state, usage):
    Codex(scratch_state).prompt("Go.").settings(service_tier="priority").reply(usage=Usage(100_000)).save()
    assert usage()["total_usd"] == "0.5"


def test_searches_and_a_pinned_region_are_charged(scratch_state, usage):
    Claude(scratch_state).reply(
        usage=Usage(100_000), inference_geo="us", server_tool_use={"web_search_requests": 3}
    ).save()
    assert usage()["total_usd"] == "0.36"


def test_a_mode_or_a_search_without_a_listed_price_is_said(scratch_state, usage):
    set_prices(own={"rates": {"input": 1, "output": 1}})
    Claude(scratch_state, model="own").reply(speed="fast", server_tool_use={"web_search_requests": 1}).save()
    mode, searches = usage()["notes"]
    assert mode.startswith("At standard rates") and mode.endswith("own (fast).")
    assert searches.startswith("Web searches are left out")


def test_a_model_without_a_price_is_named_and_never_free(scratch_state, usage, printed):
    Claude(scratch_state).reply(usage=Usage(100_000)).save()
    Pi(scratch_state, model="home-grown").reply(usage=Usage(500)).save()
    report = usage("--by", "model")
    assert [(row["model"], row["usd"]) for row in report["rows"]] == [
        ("claude-sonnet-4-6", "0.3"),
        ("home-grown", None),
    ]
    assert (report["total_usd"], report["unpriced"]) == ("0.3", ["home-grown"])
    assert "$0.30+" in printed() and "home-grown" in printed() and "list prices" in printed()


def test_new_prices_reach_history_whose_transcripts_are_gone(scratch_state, usage):
    path = Claude(scratch_state, model="own").reply(usage=Usage(1000)).reply(usage=Usage(3000)).save()
    assert usage()["unpriced"] == ["own"]
    path.unlink()
    rates = {"input": 1000, "output": 0}
    set_prices(own={"rates": rates})
    assert usage()["total_usd"] == "4"
    set_prices(own={"rates": rates, "long_context": {"threshold": 2000, "rates": {**rates, "input": 2000}}})
    assert usage()["total_usd"] == "7"


@pytest.mark.parametrize("seed", range(3))
def test_every_grouping_adds_up_to_the_requests_priced_one_by_one(seed, scratch_state, usage):
    chance, catalog, expected = random.Random(seed), Catalog(), Decimal(0)
    for agent in Claude, Codex, OpenCode2, Pi:
        chat = agent(scratch_state, f"/work/{chance.randrange(2)}", "claude-sonnet-4-5" if agent is Claude else None)
        for _ in range(40):
            counts = Usage(*(chance.randrange(1, 160_000) for _ in range(4)))
            chat.wait(chance.choice([1, 1, 1, 700, 400_000])).prompt("Go.").reply(usage=counts)
        expected += sum(
            rates_of(r, catalog).cost(Tokens(r.input, r.cache_read, r.cache_write, 0, r.output)).total
            for r in requests(chat)
        )
    for by in "day", "week", "month", "model", "project", "agent", "conversation", "month,model":
        report = usage("--by", by)
        assert sum(Decimal(row["usd"]) for row in report["rows"]) == Decimal(report["total_usd"]) == expected
        assert sum(row["requests"] for row in report["rows"]) == 160


@pytest.mark.parametrize(
    ("spelled", "listed"),
    [
        ("cx/gpt-5.5", "gpt-5.5"),
        ("gpt-5.5(high)", "gpt-5.5"),
        ("team/cx/GPT-5.5-xhigh", "gpt-5.5"),
        ("claude-sonnet-4-6-thinking", "claude-sonnet-4-6"),
        ("anthropic/claude-sonnet-4.6:thinking", "claude-sonnet-4-6"),
    ],
)
@pytest.mark.parametrize("agent", [Claude, Codex])
def test_a_gateways_spelling_is_priced_as_the_listed_model_and_says_so(agent, spelled, listed, scratch_state, usage):
    for model in spelled, listed:
        agent(scratch_state, model=model).prompt("Go.").reply(usage=Usage(100_000, 1000)).save()
    report = usage("--by", "model")
    assert Decimal(report["rows"][0]["usd"]) == Decimal(report["rows"][1]["usd"]) > 0
    assert f"{spelled} as {listed}" in report["notes"][0]


@pytest.mark.parametrize("model", ["ollama/gpt-oss-120b", "cx/gpt-5.5:free", "gpt-5.5-turbo-high", "my-gpt-5.5"])
def test_a_model_that_only_resembles_a_listed_one_has_no_price(model, scratch_state, usage):
    Claude(scratch_state, model=model).reply().save()
    assert usage()["unpriced"] == [model]


def test_the_line_that_is_printed_for_an_unknown_model_prices_it_once_it_is_filled_in(scratch_state, usage, printed):
    Claude(scratch_state, model="home-grown").reply(usage=Usage(1_000_000)).save()
    text = printed()
    files.write(overrides_file(), text[text.index("{") : text.rindex("}") + 1].replace("null", "2"))
    assert usage()["total_usd"] == "2"


def test_a_total_with_placeholders_says_by_about_how_much_it_is_short(scratch_state, usage):
    chat = Claude(scratch_state).call("Write", {"content": "word " * 5200}, "Written.", Usage(1000, 1))
    chat.records[0]["message"]["stop_reason"] = None
    chat.save()
    report = usage()
    assert (report["total_usd"], round(report["missing_output"]["tokens"], -2)) == ("0.003015", 10_000)
    assert "short by about 10K output tokens ($0.15)" in report["notes"][0]
    assert usage("--until", "2026-08")["notes"] == []


def test_a_router_is_priced_as_the_model_that_it_chose(scratch_state, usage):
    chat = Pi(scratch_state, model="auto").reply(usage=Usage(100_000))
    chat.records[-1]["message"]["responseModel"] = "claude-sonnet-4-6"
    chat.save()
    assert usage()["total_usd"] == "0.3"
