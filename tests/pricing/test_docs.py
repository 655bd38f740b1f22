import json
import re

import pytest

from tests.pricing.commands import leadline
from tests.rig import ROOT

PAGE = (ROOT / "docs/prices.md").read_text(encoding="utf-8")
REFERENCE = (ROOT / "docs/reference/prices.md").read_text(encoding="utf-8")
SCENARIO, OVERRIDES = re.findall(r"```json\n(.*?)```", REFERENCE + PAGE, re.DOTALL)
pytestmark = pytest.mark.libraries


@pytest.mark.parametrize(("command", "shown"), re.findall(r"\$ leadline (.*?)\n(.*?)```", PAGE, re.DOTALL))
def test_the_examples_print_what_the_page_shows(command, shown, monkeypatch):
    monkeypatch.chdir(ROOT)
    said = leadline(command, *["--at=2027-01-04"] * (not command.startswith("tokens"))).words
    assert [line for line in shown.splitlines() if " ".join(line.split()) not in said] == []


def test_the_example_scenario_prices_both_of_its_models(tmp_path):
    (tmp_path / "plan.json").write_text(SCENARIO)
    answer = leadline("estimate --json --scenario", tmp_path / "plan.json").json()
    assert [(each["model"], each["status"]) for each in (answer, *answer["compared"])] == [
        ("claude-sonnet-4-6", "ok"),
        ("our quote", "ok"),
    ]


def test_the_example_overrides_are_in_force(override):
    models = json.loads(OVERRIDES)["models"]
    override(models)
    answer = leadline("estimate --user 100k --output 0 --at 2026-11-01 --json", *models).json()
    assert [each["total_usd"] for each in (answer, *answer["compared"])] == ["0.24", "0.5", "0"]
