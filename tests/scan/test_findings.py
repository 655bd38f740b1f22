from datetime import date
from decimal import Decimal

import pytest

from bridge.pricing.model import Limits, Model, Price, start_of
from bridge.pricing.rates import listed
from bridge.scan import hover
from bridge.scan.findings import Pricer
from bridge.scan.scanner import Scanner
from bridge.scan.syntax.languages import PYTHON

pytestmark = pytest.mark.libraries

NOW = start_of(date(2030, 1, 1))
SHORT, LONG = listed({"input": "1", "output": "10"}), listed({"input": "2", "output": "15"}, above=200_000)
LATER = Price((listed({"input": "3", "output": "30"}),), since=start_of(date(2030, 6, 1)))
MODEL = Model("gpt-9", prices={"standard": (Price((SHORT, LONG)), LATER)}, limits=Limits(400_000, 272_000, 128_000))


class OneModel:
    def __init__(self, model):
        self.find = {model.id: model}.get
        self.suggestions = lambda _: []


def finding(arguments, model=MODEL):
    (site,) = Scanner().scan("a.py", f"create({arguments})".encode(), PYTHON).sites
    return Pricer(OneModel(model), NOW).finding("a.py", site)


@pytest.mark.parametrize(
    ("cap", "flags"), [(128_000, []), (128_001, ["cap_above_limit"]), (272_000, ["cap_above_limit"])]
)
def test_a_cap_is_held_against_the_output_limit_and_not_the_input_limit(cap, flags):
    assert [flag.code for flag in finding(f"model='gpt-9', max_tokens={cap}").flags] == flags


def test_a_thinking_budget_is_inside_the_cap_and_billed_as_output():
    found = finding("model='gpt-9', thinking={'budget_tokens': 4000}, max_tokens=16 * 1024")
    assert found.cost(found.cap) == Decimal("0.16384")


def test_a_scheduled_price_is_only_a_forecast_and_a_tier_is_shown():
    text = hover.markdown(finding("model='gpt-9', max_tokens=1000"), NOW, "")
    assert "cap 1,000, up to $0.01" in text
    assert "Forecast from 2030-06-01: output $30.00" in text
    assert "Above 200,000 prompt tokens: input $2.00, output $15.00" in text


@pytest.mark.parametrize(
    ("retires", "flags"),
    [(date(2030, 1, 1), ["retired_model"]), (date(2030, 1, 2), ["deprecated_model"]), (date(2031, 1, 1), [])],
)
def test_a_model_is_flagged_from_shortly_before_it_retires(retires, flags):
    assert [flag.code for flag in finding("model='gpt-9'", MODEL._replace(retires=retires)).flags] == flags


def test_a_default_above_the_limit_is_a_warning():
    assert [flag.severity for flag in finding("model='gpt-9', max_tokens=n or 200_000").flags] == ["warning"]


@pytest.mark.parametrize("model", ["ollama/mistral-nemo", "llama3.2", "qwq:32b"])
def test_a_local_model_has_no_price_but_is_no_mistake(model):
    found = finding(f"model='{model}', max_tokens=5")
    assert (found.summary(), found.flags) == ("cap 5, no price", ())


def test_each_reply_that_a_call_asks_for_may_use_the_whole_cap():
    assert finding("model='gpt-9', max_tokens=1000, n=5").summary() == "cap 1,000, up to $0.05 for 5 replies"


def test_the_most_that_a_call_can_cost_is_the_same_at_every_hour():
    peak = Price((listed({"input": "2", "output": "20"}),), hours=(3600, 7200))
    by_hour = MODEL._replace(prices={"standard": (Price((SHORT,)), peak)}, second_opinion={"output": Decimal(10)})
    text = hover.markdown(finding("model='gpt-9', max_tokens=1000", by_hour), NOW, "")
    assert "up to $0.02" in text and "depend on the hour" in text and "disagree" not in text


def test_a_hover_says_when_a_resellers_rates_are_only_the_makers():
    resold = MODEL._replace(provider="azure", borrowed_from="openai")
    assert "the standard rates of openai" in hover.markdown(finding("model='gpt-9'", resold), NOW, "")
