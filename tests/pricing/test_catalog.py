import time
from decimal import Decimal

import pytest

from bridge.pricing import fields, tables
from bridge.pricing.catalog import Catalog, UnknownModelError, overrides_file
from bridge.pricing.model import DAY
from bridge.pricing.rates import Tokens
from bridge.system.errors import LeadlineError, UsageError

AT = fields.moment("at", "2026-11-01")
RATES = {"input": 1, "output": 2}


@pytest.mark.parametrize(
    ("given", "resolved"),
    [
        ("claude-sonnet-4-5-20250929", "claude-sonnet-4-5"),
        (" Claude-Opus-4.6[1m] ", "claude-opus-4-6"),
        ("claude-sonnet-4-20250514", "claude-sonnet-4-0"),
        ("claude-opus-4-1-20250805", "claude-opus-4-1"),
        ("claude-3-5-haiku-20241022", "claude-3-5-haiku-latest"),
        ("anthropic/claude-haiku-4-5", "claude-haiku-4-5"),
        ("openai:gpt-5.2-20251211", "gpt-5.2"),
        ("gpt-4o-2024-08-06", "gpt-4o"),
        ("gpt-4o-2024-05-13", "gpt-4o-2024-05-13"),
        ("models/gemini-2.0-flash-001", "gemini-2.0-flash"),
        ("gemini/gemini-2.5-pro-preview-05-06", "gemini-2.5-pro"),
        ("xai/grok-4-latest", "grok-4-0709"),
        ("azure/gpt-5.5", "azure/gpt-5.5"),
        ("openrouter/anthropic/claude-sonnet-4.5", "openrouter/anthropic/claude-sonnet-4.5"),
        ("llama-3.3-70b-versatile", "groq/llama-3.3-70b-versatile"),
        ("claude-sonnet-4-5@20250929", "google/claude-sonnet-4-5"),
        ("claude-3-5-sonnet-v2@20241022", "google/claude-3-5-sonnet"),
        ("projects/p/locations/l/publishers/anthropic/models/claude-opus-4-6", "google/claude-opus-4-6"),
        ("us.anthropic.claude-opus-4-6-v1[1m]", "aws/regional.anthropic.claude-opus-4-6-v1:0"),
        ("anthropic.claude-opus-4-5-20251101-v1:0", "aws/regional.anthropic.claude-opus-4-5-v1:0"),
        ("bedrock/converse/global.anthropic.claude-opus-4-6-v1", "aws/global.anthropic.claude-opus-4-6-v1:0"),
        ("arn:aws:bedrock:us-east-1:1:inference-profile/us.amazon.nova-pro-v1:0", "aws/amazon.nova-pro-v1:0"),
    ],
)
def test_every_spelling_of_an_id_finds_its_model(catalog, given, resolved):
    assert catalog.find(given).id == resolved


@pytest.mark.parametrize(
    "given",
    [
        "claude-haiku-4-5-typo",
        "claude-haiku-4-55",
        "claude-haiku-4-5-20251341",
        "claude-sonnet-4-5-1",
        "claude-opus",
        "gemini-3.6-flash-liter",
        "gpt-4o-2024-05-14",
        "antropic/claude-haiku-4-5",
        "us.anthropic.claude-opus-4-66-v1",
        "ollama/deepseek-r1",
        "codex-auto-review",
        "<synthetic>",
        'x": {',
        "",
    ],
)
def test_an_id_that_is_not_listed_never_gets_a_neighbours_price(catalog, given):
    assert catalog.find(given) is None


@pytest.mark.parametrize("alias", ["opus", "Sonnet", "haiku"])
def test_a_familys_bare_name_suggests_its_newest_models_and_has_no_price(alias, catalog):
    newest, older, *_ = catalog.suggestions(alias)
    assert catalog.find(alias) is None
    assert newest.startswith(f"claude-{alias.lower()}-") and newest > older


def test_a_typo_gets_suggestions_and_a_way_on(catalog):
    with pytest.raises(UnknownModelError, match=r"Did you mean claude-haiku-4-5,.*prices\.json"):
        catalog.require("claude-haiku-4-5-typo")


def test_every_id_that_is_shown_can_be_typed_back(catalog):
    assert [model.id for model in catalog.every() if catalog.find(model.id) != model] == []


def test_the_provider_in_a_transcript_decides_whose_price_it_is(catalog):
    assert catalog.find("gpt-5.5", "openai-codex").id == "gpt-5.5"
    assert catalog.find("gpt-5.5", "our-proxy").id == "gpt-5.5"
    assert catalog.find("anthropic/claude-sonnet-4.5", "openrouter").provider == "openrouter"
    assert catalog.find("gpt-oss-20b", "ollama") is None
    assert catalog.find("llama-3.3-70b-versatile", "our-proxy") is None


def test_a_model_that_only_litellm_knows_has_limits_and_no_price(catalog):
    model = catalog.find("gpt-5.3-codex-spark")
    assert (model.rates(AT), model.limits.max_input) == (None, 128_000)


def test_a_model_that_litellm_has_deleted_is_still_known_to_be_retired(catalog):
    assert catalog.find("claude-3-opus-20240229").is_retired(AT)
    assert catalog.find("claude-sonnet-4-0").is_retired(AT)


def test_a_mode_that_a_model_lacks_shows_in_its_rates(catalog):
    assert catalog.find("claude-haiku-4-5").rates(AT, mode="fast").mode == "standard"
    assert catalog.find("claude-opus-5").rates(AT, mode="fast").mode == "fast"


def test_a_mode_is_not_free_before_the_source_began_to_list_it(catalog):
    rates = catalog.find("gpt-5.5").rates(fields.moment("at", "2026-07-01"), mode="priority")
    assert (rates.input, rates.backdated) == (Decimal("12.5"), True)


def test_us_only_inference_raises_token_rates_and_no_fee(catalog):
    rates = catalog.find("claude-opus-4-6").rates(AT, region="us")
    assert (rates.input, rates.cache_write_1h, rates.web_searches) == (Decimal("5.5"), 11, 10)


def test_the_age_is_that_of_the_data_and_not_of_loading_it(catalog):
    released = tables.shipped(tables.RATES).edition.at
    assert "released" in catalog.age(released + 3 * DAY)
    assert catalog.age(released + 3 * DAY).endswith("(3 days ago).")
    assert catalog.age(released + 31 * DAY).endswith("Run `leadline prices refresh`.")


def test_an_override_adds_a_model(override):
    model = override({"Our-Model": {"rates": RATES}}).find("our-model", "ollama")
    assert model.rates(AT).cost(Tokens(input=10**6, output=10**6)).total == 3


def test_an_override_of_rates_keeps_limits_and_reaches_snapshots_but_not_resellers(override):
    catalog = override({"claude-haiku-4-5": {"rates": RATES}})
    for model in catalog.find("anthropic/claude-haiku-4.5"), catalog.find("claude-haiku-4-5-20251001", "anthropic"):
        assert (model.rates(AT).output, model.limits.max_output, model.source) == (2, 64_000, "your overrides")
    assert catalog.find("claude-haiku-4-5", "vertex").rates(AT).output != 2
    assert [model.source for model in catalog.every() if model.id == "claude-haiku-4-5"] == ["your overrides"]


def test_an_override_of_an_alias_leaves_the_model_that_it_was_priced_as(override):
    catalog = override({"gpt-5.1-codex": {"rates": RATES}})
    assert [catalog.find(name).rates(AT).output for name in ("gpt-5.1-codex", "gpt-5.1")] == [2, 10]


def test_a_private_name_can_be_like_a_listed_model(override):
    model = override({"prod": {"like": "claude-haiku-4-5", "fast_multiplier": 3}}).find("prod")
    assert (model.id, model.rates(AT).output, model.rates(AT, mode="fast").output) == ("prod", 5, 15)


def test_overrides_change_the_fingerprint_and_are_told_with_the_age(catalog, override):
    changed = override({"ours": {"rates": RATES}})
    assert changed.fingerprint != catalog.fingerprint
    assert "1 model of your own" in changed.age(time.time())


@pytest.mark.parametrize(
    ("description", "complaint"),
    [
        ({"rates": {"input": 1}}, "models.m.rates.output is missing"),
        ({"rates": {"input": -1, "output": 1}}, "models.m.rates.input is -1"),
        ({"rates": {"input": "NaN", "output": 1}}, "models.m.rates.input is 'NaN'"),
        ({"rate": RATES}, "unknown key 'rate'. Did you mean 'rates'"),
        ({"like": "nothing"}, "models.m.like is 'nothing'"),
        ({"max_output": 5}, "models.m.rates is missing"),
    ],
)
def test_a_bad_override_names_the_file_and_the_field(override, description, complaint):
    with pytest.raises(UsageError, match=rf"prices\.json: .*{complaint}"):
        override({"m": description})


def test_overrides_of_a_later_format_are_refused(override):
    override({})
    overrides_file().write_text('{"version": 2}')
    with pytest.raises(LeadlineError, match="newer Leadline"):
        Catalog()
