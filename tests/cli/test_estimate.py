import csv
import io
import json
from decimal import Decimal

import pytest

from tests.pricing.commands import leadline

SONNET = "estimate claude-sonnet-4-6 --at 2026-11-01"  # $3 in and $15 out
MODEL = {"rates": {"input": "3", "output": "15"}}


def codes(answer):
    return {assumption["code"] for assumption in answer["assumptions"]}


@pytest.fixture
def scenario(tmp_path):
    def write(content, encoding="utf-8"):
        path = tmp_path / "plan.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding=encoding)
        return path

    return write


def test_ten_turns_of_200_tokens_resend_9000():
    said = leadline(f"{SONNET} --user 100 --output 100 --turns 10").words
    assert "$0.045 for 1 conversation of 10 turns" in said
    assert "input 10,000 $3.00/M $0.03 output 1,000 $15.00/M $0.015" in said
    assert "9,000 tokens of history" in said
    assert "List prices from genai-prices" in said


def test_it_says_when_caching_loses_money():
    said = leadline(f"{SONNET} --system 10k --user 0 --output 0 --turns 2 --cache 5m --gaps 10m").words
    assert "The cache has expired before turn 2" in said
    assert "Caching loses $0.015: without it the total is $0.06" in said


def test_a_short_prefix_is_cached_only_from_the_turn_that_makes_it_long_enough():
    said = leadline(f"{SONNET} --user 300 --output 100 --turns 5 --cache 1h").words
    assert "under 1,024 tokens is not cached, so nothing is cached before turn 3" in said


def test_the_turn_that_crosses_a_tier_is_named():
    line = "estimate gpt-5.5 --at 2026-11-01 --system 250k --user 10k --output 2001 --turns 3"
    assert "From turn 2 the prompt is over 272,000 tokens" in leadline(line).words
    assert "long_context_not_listed" in codes(leadline(line, "--mode=priority", "--json").json())


def test_a_mode_that_the_model_lacks_is_named():
    answer = leadline(f"{SONNET} --user 1m --output 0 --mode fast --json").json()
    assert (answer["total_usd"], "fast_not_offered" in codes(answer)) == ("3", True)


def test_an_impossible_request_gets_the_limit_the_excess_and_the_turn_and_no_total():
    run = leadline("estimate claude-haiku-4-5 --user 50k --output 20k --turns 5")
    assert (run.status, "$" in run.out) == (1, False)
    assert "Turn 3 needs 210,000 tokens for prompt and reply, 10,000 over the context window of 200,000" in run.words


def test_a_model_or_a_search_without_a_price_has_no_total(scenario):
    unpriced = leadline("estimate gpt-5.3-codex-spark --user 1 --output 1 --json").json()
    searching = scenario({"model": MODEL, "workload": {"user": 1, "output": 1, "web_searches": 1}})
    for answer in unpriced, leadline("estimate --json --scenario", searching).json():
        assert (answer["status"], answer["total_usd"]) == ("unpriced", None)


def test_models_are_compared_by_conversation_day_and_month():
    line = f"{SONNET} claude-haiku-4-5,gpt-5 --user 300k --output 0 --per-day 10"
    assert "claude-sonnet-4-6 $0.90 $9.00 $270.00 claude-haiku-4-5 impossible" in leadline(line).words
    rows = list(csv.DictReader(io.StringIO(leadline(line, "--csv").out)))
    assert [(row["per_month_usd"], row["limit"]) for row in rows] == [("270", ""), ("", "max_input"), ("", "max_input")]
    assert "List prices from" in rows[0]["price_data"]


def test_cheaper_lists_only_models_in_service_that_fit():
    answer = leadline(f"{SONNET} --user 400k --output 1k --cheaper --json").json()
    listed = {other["model"]: Decimal(other["total_usd"]) for other in answer["cheaper"]}
    assert "claude-sonnet-5" in listed
    assert not listed.keys() & {"claude-haiku-4-5", "gemini-2.0-flash", "text-embedding-3-small"}
    assert all(0 < total < Decimal(answer["total_usd"]) for total in listed.values())


def test_an_estimated_count_is_labelled_in_every_form():
    line = f"{SONNET} --output 10 --user-text Hello"
    assert "about $" in leadline(line).out
    assert "about $" in leadline(line, "claude-haiku-4-5").out
    assert ",estimated," in leadline(line, "--csv").out
    assert leadline(line, "--json").json()["token_basis"] == "estimated"


@pytest.mark.parametrize(
    "model", [MODEL | {"web_search_per_1k": 10}, {"rates": MODEL["rates"] | {"web_search_per_1k": 10}}]
)
def test_a_mode_halves_tokens_and_not_searches(scenario, model):
    workload = {"user": "ONE MILLION", "output": 0, "web_searches": 100, "mode": "batch"}
    content = json.dumps({"model": model | {"batch_multiplier": 0.5}, "workload": workload})
    path = scenario(content.replace('"ONE MILLION"', "1e6"))
    assert leadline("estimate --json --scenario", path).json()["total_usd"] == "2.5"


def test_the_prices_of_a_later_date_are_a_forecast():
    assert "2199-01-01 in UTC (a forecast" in leadline("estimate gpt-5 --user 1 --output 1 --at 2199-01-01").words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_scenario_is_read_however_it_was_saved_and_flags_override_it(scenario, encoding):
    content = {"Model": MODEL, "Workload": {"User": "1,000", "output": 2e3, "turns": 9, "cache": None}}
    path = scenario(json.dumps(content, indent=1).replace("\n", "\r\n"), encoding)
    answer = leadline("estimate --turns 1 --json --scenario", path).json()
    assert (answer["total_usd"], answer["price_data"]) == ("0.033", None)


@pytest.mark.parametrize(
    ("workload", "complaint"),
    [
        ({"user": -1}, "plan.json: workload.user is -1"),
        ({"user": 1.5}, "workload.user is 1.5"),
        ({"user": "1.000"}, "workload.user is '1.000'"),
        ({"user": True}, "workload.user is True"),
        ({"user": 10**30}, "from 0 to 1,000,000,000"),
        ({"turns": 0}, "workload.turns is 0"),
        ({"output": None}, "workload.output is missing"),
        ({"outptu": 1}, "unknown key 'outptu'. Did you mean 'output'?"),
        ({"mode": "bach"}, "workload.mode is 'bach'. Give one of standard, batch"),
        ({"turns": 5, "gaps": [1, 2]}, "workload.gaps has 2 pauses, but 5 turns have 4"),
        ({"turns": 2, "gaps": [-1]}, "workload.gaps is -1"),
        ({"user": {"text": 5}}, "workload.user.text is 5"),
        ({"user": {"text": "long", "repeat": 10**9}}, "workload.user.repeat is 1000000000"),
    ],
)
def test_a_bad_workload_names_the_file_and_the_field(scenario, workload, complaint):
    run = leadline("estimate --scenario", scenario({"model": MODEL, "workload": {"user": 1, "output": 1} | workload}))
    assert (run.status, run.out) == (2, "")
    assert complaint in run.err


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "plan.json is not valid JSON"),
        ("[" * 100_000, "plan.json is not valid JSON"),
        ("[]", "plan.json is []"),
        ('{"at": "2026-01-01", "at": "2026-02-01"}', "has 'at' twice"),
        ('{"at": "2026-02-30", "model": "gpt-5", "workload": {"user": 1, "output": 1}}', "at is '2026-02-30'"),
        ('{"workload": {"user": 1, "output": 1}}', "No model is named"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_scenario_is_named(scenario, content, complaint):
    run = leadline("estimate --scenario", scenario(content))
    assert (run.status, complaint in run.err) == (2, True)


def test_a_bad_flag_is_named_and_no_workload_gets_an_example():
    assert "--turns is 'ten'" in leadline(f"{SONNET} --user 1 --output 1 --turns ten").err
    assert "For example: leadline estimate" in leadline("estimate").err


def test_the_command_reads_a_scenario_from_a_pipe_and_counts_its_text_exactly(home):
    content = {"model": "gpt-5", "workload": {"user": {"text": "hello world"}, "output": 0}}
    answer = home.leadline("estimate", "--scenario", "-", "--json", stdin=json.dumps(content)).json()
    assert (answer["token_basis"], answer["tokens_per_conversation"]["input"]) == ("exact", 2)


@pytest.mark.parametrize(
    ("per_day", "cached", "share"), [(20_000, 8000, "over 99%"), (288, 5057, "63%"), (1, 28, "under 1%")]
)
def test_traffic_keeps_a_shared_system_prompt_cached(per_day, cached, share):
    """288 a day is one in each five minutes, so 1 - 1/e of them come within five minutes of another."""
    answer = leadline(f"{SONNET} --system 8k --user 1500 --output 400 --cache 5m --json --per-day {per_day}").json()
    assert answer["tokens_per_conversation"]["cache_read"] == cached
    assert [note["code"] for note in answer["assumptions"] if f"so {share} of" in note["text"]] == ["arrivals_assumed"]
