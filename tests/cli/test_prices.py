import csv
import io

import pytest

from tests.pricing.commands import leadline


def test_a_model_is_shown_with_its_rates_limits_source_and_age():
    said = leadline("prices claude-haiku-4-5-20251001 --at 2026-11-01").words
    assert "claude-haiku-4-5-20251001, priced as claude-haiku-4-5" in said
    assert "standard $1.00 $0.10 $1.25 $2.00 $5.00 batch $0.50" in said
    assert "context window 200,000, input 200,000, output 64,000, shortest cacheable prefix 4,096" in said
    assert "Cited page, which Leadline has not opened: https://" in said
    assert "List prices from genai-prices" in said
    assert "verified" not in said
    assert "fetched" not in said


def test_tiers_and_daily_windows_have_rows_of_their_own():
    assert "standard, over 272,000 $10.00" in leadline("prices gpt-5.5 --at 2026-11-01").words
    assert "standard, 01:00-04:00 UTC $1.32" in leadline("prices deepseek-v4-pro --at 2026-11-01").words


def test_where_the_sources_disagree_both_figures_are_given(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1_799_000_000)
    assert "LiteLLM has $0.75 for input (here $1.50)" in leadline("prices gemini-3.6-flash").words
    assert "disagree" not in leadline("prices gemini-3.6-flash --at 2026-11-01").words
    listed = {model["model"] for model in leadline("prices --disputed --json").json()["models"]}
    assert "gemini-3.6-flash" in listed
    assert "claude-opus-5" not in listed


def test_words_search_and_makers_come_first():
    answer = leadline("prices haiku 4.5 --json").json()
    assert (answer["exact"], answer["models"][0]["model"]) == (False, "claude-haiku-4-5")
    assert {model["provider"] for model in leadline("prices bedrock haiku --json").json()["models"]} == {"aws"}


def test_a_search_shows_a_makers_models_in_service_first_and_resellers_on_request():
    shown = leadline("prices opus --at 2026-11-01").out
    assert shown.index("claude-opus-5") < shown.index("claude-3-opus")
    assert "aws/" not in shown and "more match" in shown
    assert "aws/" in leadline("prices opus bedrock").out


def test_part_of_an_id_is_not_passed_off_as_a_model():
    assert leadline("prices claude-haiku-4").out.startswith("No model has the id 'claude-haiku-4'.")


def test_a_typo_gets_suggestions_and_no_price():
    run = leadline("prices claude-haiku-4-5-typo")
    assert (run.status, run.out, "Did you mean claude-haiku-4-5" in run.err) == (1, "", True)


def test_an_unknown_price_is_null_and_never_zero():
    assert leadline("prices gpt-5.3-codex-spark --json").json()["models"][0]["input"] is None
    assert "no price" in leadline("prices gpt-5.3-codex-spark").words


def test_the_whole_catalog_can_be_exported():
    rows = list(csv.DictReader(io.StringIO(leadline("prices --all --csv --at 2026-11-01").out)))
    assert len(rows) > 2000
    assert next(row["cache_read"] for row in rows if row["model"] == "claude-haiku-4-5") == "0.1"


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("prices check --max-age soon", "--max-age is 'soon'"),
        ("prices check --max-age 30", "a time with its unit"),
        ("estimate plan.json", "give --scenario plan.json"),
        ("prices gpt-5 --max-age 2d", "--max-age belongs to `leadline prices check`"),
        ("prices gpt-5 --at 01/02/2026", "--at is '01/02/2026'"),
    ],
)
def test_a_wrong_call_names_its_flag(line, complaint):
    run = leadline(line)
    assert (run.status, complaint in run.err) == (2, True)


def test_a_date_before_any_that_the_source_gives_is_not_vouched_for():
    for verb in "prices gpt-5.5", "estimate gpt-5.5 --user 1k --output 1k":
        assert "may not have been on sale then" in leadline(verb, "--at=2020-01-01").words
        assert "on sale" not in (yesterday := leadline(verb, "--at=yesterday")).words and yesterday.status == 0


def test_a_successor_is_spelled_as_its_makers_sdk_takes_it():
    assert leadline("prices gemini-2.5-pro --json").json()["models"][0]["successor"].startswith("gemini-3")


def test_a_reseller_without_rates_of_its_own_is_said_to_have_the_makers():
    assert "these are the standard rates of openai" in leadline("prices azure/gpt-5.5").words
