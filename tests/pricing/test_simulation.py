"""Random scenarios, against the billing rules followed one request at a time in exact fractions."""

import json
import random
from fractions import Fraction

import pytest

from bridge.pricing.estimates import assumptions, workload
from bridge.pricing.estimates.estimate import estimate
from bridge.pricing.fields import moment
from bridge.pricing.rates import Tokens


def by_the_book(model, work):
    """The total, or the limit and the turn that make it impossible."""
    total, stored, answer = Fraction(0), 0, work["output"] + work["reasoning"]
    for turn in range(1, work["turns"] + 1):
        prompt = work["system"] + turn * work["user"] + (turn - 1) * work["output"]
        for limit, needed in ("max_output", answer), ("max_input", prompt), ("context_window", prompt + answer):
            if needed > model.get(limit, needed):
                return limit, turn
        tier = model.get("long_context")
        is_long = tier and prompt + tier["inclusive"] > tier["threshold"]
        rates = {kind: Fraction(rate) for kind, rate in (tier if is_long else model)["rates"].items()}
        prefix = work["system"] if work.get("cache_scope") == "system" else prompt
        read = written = 0
        if "cache" in work and prefix >= model.get("min_cacheable", 0):
            is_warm = turn > 1 and work["gaps"][turn - 2] < {"5m": 300, "1h": 3600}[work["cache"]]
            read = stored * is_warm
            written, stored = prefix - read, prefix
        charge = (prompt - read - written) * rates["input"] + answer * rates["output"]
        charge += read * rates.get("cache_read", rates["input"])
        charge += written * rates.get(f"cache_write_{work.get('cache')}", rates["input"])
        total += charge * Fraction(model.get(f"{work.get('mode')}_multiplier", 1)) / 10**6
    return (total + work["web_searches"] * Fraction(model["web_search_per_1k"]) / 1000) * work["conversations"]


def random_scenario(chance):
    def some(**options):
        return {key: value for key, value in options.items() if chance.random() < 0.6}

    def rates():
        prices = [f"{chance.randrange(20_000) / 1000:.3f}" for _ in range(5)]
        cached = some(cache_read=prices[2], cache_write_5m=prices[3], cache_write_1h=prices[4])
        return {"input": prices[0], "output": prices[1], **cached}

    # Sizes are small, so that prompts often land exactly on a limit or a threshold.
    tier = {"threshold": chance.randint(2, 60), "inclusive": chance.random() < 0.5, "rates": rates()}
    model = {"rates": rates(), "web_search_per_1k": "12.5"} | some(
        long_context=tier,
        context_window=chance.randint(20, 200),
        max_input=chance.randint(20, 200),
        max_output=chance.randint(6, 40),
        min_cacheable=chance.randrange(40),
        batch_multiplier="0.5",
        fast_multiplier="2.5",
    )
    turns = chance.randint(1, 12)
    work = {size: chance.randrange(6) for size in ("user", "output", "reasoning", "web_searches")}
    work |= {"system": chance.randrange(30), "turns": turns, "conversations": chance.choice([1, 7, 10**6])}
    work |= {"gaps": chance.choices([0, 299, 300, 3599, 3600], k=turns - 1)}
    return model, work | some(
        cache=chance.choice(["5m", "1h"]), cache_scope="system", mode=chance.choice(["batch", "fast"])
    )


def priced(catalog, model, work, at="2026-10-01"):
    parsed = workload.parse(work, {key: key for key in workload.KEYS})
    return estimate("", catalog.described("model", model, "a test"), parsed, moment("at", at), None)


def test_random_scenarios_cost_exactly_what_the_rules_give(catalog):
    chance, outcomes = random.Random(1), set()
    for _ in range(3000):
        model, work = random_scenario(chance)
        found = priced(catalog, model, work)
        got = (found.breach.limit, found.breach.turn) if found.breach else Fraction(found.total)
        assert got == by_the_book(model, work), json.dumps([model, work])
        outcomes |= {found.breach and found.breach.limit, *(note.code for note in assumptions.of(found))}
    assert outcomes >= {"max_input", "max_output", "context_window", "long_context", "below_cache_minimum"}


def test_every_prompt_token_is_billed_once(catalog):
    chance = random.Random(2)
    for _ in range(300):
        found = priced(catalog, *random_scenario(chance))
        if not found.breach:
            sent = sum(found.workload.prompt(turn) for turn in range(1, found.workload.turns + 1))
            assert (found.tokens.prompt, found.tokens.requests) == (sent, found.workload.turns)


def test_the_cost_of_a_sum_is_the_sum_of_the_costs(catalog):
    chance = random.Random(3)
    rates = catalog.find("claude-opus-4-6").rates(moment("at", "2026-10-01"), region="us")
    requests = [Tokens(*(chance.randrange(10**9) for _ in range(6))) for _ in range(1000)]
    assert rates.cost(Tokens(*map(sum, zip(*requests)))).total == sum(rates.cost(each).total for each in requests)


@pytest.mark.parametrize(
    ("at", "total"), [("2026-08-31T23:59:59.999Z", 2), ("2026-09-01T01:00:00+02:00", 2), ("2026-09-01", 3)]
)
def test_a_promotion_lasts_to_the_end_of_its_last_day_in_utc(catalog, at, total):
    promo = {"until": "2026-08-31", "rates": {"input": 2, "output": 0}}
    found = priced(catalog, {"rates": {"input": 3, "output": 0}, "promo": promo}, {"user": "1m"}, at)
    assert found.total == total
    assert ("promo_applied" in {note.code for note in assumptions.of(found)}) == (total == 2)
