"""Our tables, resolver and arithmetic, against the library whose data they are made from."""

import random
from datetime import datetime, timezone
from importlib import import_module

import pytest

from bridge.pricing import names, tables
from bridge.pricing.published import Published
from bridge.pricing.rates import Tokens
from bridge.pricing.sources.genai_prices import extract
from tests.pricing.feeds import genai_feed

pytestmark = pytest.mark.libraries
genai_prices = pytest.importorskip("genai_prices", reason="genai-prices needs Python 3.11")
PROVIDERS = import_module("genai_prices.data").providers


@pytest.fixture(scope="module")
def published():
    """Made from the installed release, which may be later than the shipped one."""
    rates = tables.Table(tables.encode(tables.Edition("", "", "", 0), *extract(genai_feed())))
    rates.rows()
    return Published(rates, tables.shipped(tables.LIMITS))


@pytest.mark.filterwarnings("ignore")
def test_random_requests_to_every_model_cost_what_the_library_says(published):
    chance, compared = random.Random(5), 0
    for provider in PROVIDERS:
        for theirs in provider.models:
            ours = published.find(theirs.id, provider.id)
            for _ in range(12 if theirs.price_variants or isinstance(theirs.prices, list) else 1):
                at = chance.randrange(1_735_000_000, 1_810_000_000)
                context = chance.choice([{}, *(variant.when for variant in theirs.price_variants or ())])
                mode = next((value for key, value in context.items() if key not in ("route", "search_type")), "")
                tokens = Tokens(*(chance.randrange(150_000) for _ in range(3)), 0, chance.randrange(9000))
                rates = ours.rates(at, tokens.prompt, mode)
                if not rates or rates.backdated or (context and not mode):
                    continue
                usage = genai_prices.Usage(
                    input_tokens=tokens.prompt,
                    cache_read_tokens=tokens.cache_read,
                    cache_write_tokens=tokens.cache_write_5m,
                    output_tokens=tokens.output,
                )
                when = datetime.fromtimestamp(at, timezone.utc)
                wanted = theirs.calc_price(usage, provider, genai_request_timestamp=when, price_context=context)
                assert abs(rates.cost(tokens).total - wanted.total_price) < 1e-12, (ours.id, when, mode)
                compared += 1
    assert compared > 4000


def test_an_id_that_both_resolve_is_the_same_model(published):
    providers = {names.provider_id(provider.id): provider for provider in PROVIDERS}
    differences, compared = [], 0
    for row in published.limits.rows().values():
        for seller, details in row.items():
            ours, theirs = published.find(details["id"], seller), providers[seller].find_model(details["id"])
            if ours and ours.prices and theirs:
                compared += 1
                if published.find(theirs.id, seller).prices != ours.prices:
                    differences.append((seller, details["id"], ours.id, theirs.id))
    assert (differences, compared > 700) == ([], True)
