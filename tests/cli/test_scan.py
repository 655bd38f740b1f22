import csv
import json
from decimal import Decimal

import pytest

pytestmark = pytest.mark.libraries

MODELS = {
    "gpt-9": {"rates": {"input": "1", "output": "10"}, "max_output": 8000},
}
CODE = """\
create(model="gpt-9", max_tokens=2000)
create(model="gpt-9")
create(model="gpt-9", max_tokens=limit)
create(model="gpt-9", max_tokens=8001)
create(model="claude-sonet-4-5", max_tokens=5)
create(model=chosen, max_tokens=7)
"""


@pytest.fixture
def project(home):
    prices = home.root / "leadline/config/prices.json"
    prices.parent.mkdir(parents=True)
    prices.write_text(json.dumps({"version": 1, "models": MODELS}))
    (home.project / "app.py").write_text(CODE)
    return home.project


def test_each_call_is_a_line_that_an_editor_can_jump_to(home, project):
    result = home.leadline("scan")
    assert result.stdout.splitlines()[:5] == [
        "app.py:1:14: gpt-9: cap 2,000, up to $0.02",
        "app.py:2:14: gpt-9: no cap, up to $0.08 at the model's 8,000",
        "app.py:3:14: gpt-9: cap not known (`limit` is only known at run time)",
        "app.py:4:14: gpt-9: cap 8,001, over the limit",
        "app.py:4:14: error: The cap of 8,001 is above gpt-9's output limit of 8,000. Lower it.",
    ]
    assert "Did you mean claude-sonnet-4-5" in result.stdout
    assert "List prices from" in result.stdout
    assert result.returncode == 0


def test_an_impossible_cap_and_an_unknown_model_get_no_price(home, project):
    rows = home.leadline("scan", "--json").json()
    assert [(row["cap"], row["cap_status"], row["cap_usd"] and Decimal(row["cap_usd"])) for row in rows] == [
        (2000, "known", Decimal("0.02")),
        (None, "none", None),
        (None, "unknown", None),
        (8001, "known", None),
        (5, "known", None),
    ]
    assert [flag["code"] for row in rows for flag in row["flags"]] == ["cap_above_limit", "unknown_model"]


def test_all_adds_the_calls_whose_model_is_chosen_at_run_time(home, project):
    *_, last = csv.DictReader(home.leadline("scan", "--all", "--csv").stdout.splitlines())
    assert (last["line"], last["model"], last["cap"]) == ("6", "", "7")


def test_check_fails_only_where_something_is_flagged(home, project):
    (project / "good.py").write_text(CODE.splitlines()[0])
    assert [home.leadline("scan", "--check", name).returncode for name in ("good.py", "app.py")] == [0, 1]


def test_a_file_that_does_not_parse_is_named_and_the_rest_is_scanned(home, project):
    (project / "broken.js").write_text("\ncreate({ model: 'gpt-9', max_tokens: 1 2 });\n")
    result = home.leadline("scan", "--json")
    assert result.stderr.startswith("broken.js:2:") and "JavaScript grammar does not parse" in result.stderr
    assert [row["cap"] for row in result.json() if row["line"] < 3] == [2000, None, None]
    assert home.leadline("scan", "--check", "broken.js").returncode == 0


@pytest.mark.parametrize(("name", "reason"), [("gone.py", "is not a file or folder"), ("notes.txt", "no language")])
def test_a_path_that_cannot_be_scanned_is_named(home, name, reason):
    (home.project / "notes.txt").touch()
    result = home.leadline("scan", name)
    assert result.returncode == 1
    assert name in result.stderr and reason in result.stderr


def test_the_slash_command_gives_the_same_lines(home, project):
    reply = home.hook("UserPromptExpansion", command_name="leadline:scan", command_args="app.py")["reason"]
    assert reply.startswith("/leadline:scan app.py\napp.py:1:14: gpt-9: cap 2,000, up to $0.02\n")
