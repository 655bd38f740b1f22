import json
from decimal import Decimal

import pytest

from bridge.cli.answer import as_csv, as_json
from bridge.cli.parsing import VERBS
from tests.rig import ROOT


@pytest.mark.parametrize("verb", VERBS)
def test_every_command_has_help_before_set_up_and_refuses_a_wrong_call(home, verb):
    home.env["LEADLINE_RUNTIME"] = str(home.root / "no-runtime")
    helped = home.leadline(verb, "--help")
    assert (helped.returncode, "--json" in helped.stdout) == (0, True)
    wrong = home.leadline(verb, "--no-such-flag", "--json")
    assert (wrong.returncode, wrong.json()["outcome"]) == (2, "failed")
    assert f"leadline {verb} --help" in wrong.json()["reason"]
    assert not (home.root / "no-runtime").exists()


def test_a_mistyped_command_gets_a_suggestion(home):
    done = home.leadline("covnert")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "leadline: There is no command 'covnert'. Did you mean `convert`? See `leadline --help`.\n"


def test_help_names_a_command(home):
    assert home.leadline("help", "convert").stdout == home.leadline("convert", "--help").stdout


def test_the_launcher_works_through_a_link(home):
    (link := home.root / "leadline-link").symlink_to(ROOT / "scripts/leadline")
    assert home.run(str(link), "--version").stdout == home.leadline("--version").stdout != ""


def test_dollars_are_exact_strings_in_json():
    assert json.loads(as_json([Decimal("1E-7"), Decimal("100.00")])) == ["0.0000001", "100"]


def test_text_in_a_csv_file_stays_text():
    rows = [("=1+1", " @SUM(A1)", -3, Decimal("-0.50"), None, "a,\nb")]
    assert as_csv("abcdef", rows).splitlines()[1] == "'=1+1,' @SUM(A1),-3,-0.5,,\"a, b\""
