import json

from bridge.system import files
from tests.rig import ROOT


def doctor(home):
    done = home.leadline("doctor", "--json")
    return done.returncode, done.json()


def troubles(report):
    return [f"{check['detail']} {check['fix']}" for check in report["checks"] if check["state"] != "ok"]


def test_it_reports_the_real_hosts_and_each_setting_with_its_source(home):
    home.install_plugin()
    home.env["LEADLINE_ENGINE"] = "markitdown"
    status, report = doctor(home)
    assert (status, troubles(report)) == (0, [])
    details = {check["name"]: check["detail"] for check in report["checks"]}
    pinned = json.loads((ROOT / "tests/package.json").read_text())["dependencies"]
    assert details["Claude Code"].startswith(pinned["@anthropic-ai/claude-code"])
    assert details["Codex"].startswith(pinned["@openai/codex"])
    assert {"name": "engine", "value": "markitdown", "source": "LEADLINE_ENGINE"} in report["settings"]
    assert {"name": "audio", "value": "off", "source": "default"} in report["settings"]


def test_each_problem_comes_with_its_fix(home):
    files.write(home.root / "leadline/config/settings.json", '{"engin": "auto", "audio": "maybe"}')
    files.write(home.root / "leadline/config/prices.json", "{")
    files.write(home.root / "leadline/data", "a file in the folder's place")
    files.write(home.project / ".claude/settings.json", '{"disableAllHooks": true}')
    home.env["LEADLINE_CODEX"] = "/nowhere/codex"
    status, report = doctor(home)
    said = "\n".join(troubles(report))
    assert (status, report["outcome"]) == (1, "problems")
    for fix in "Did you mean engine?", "Set it to on or off", "Remove disableAllHooks", "Correct that path":
        assert fix in said
    assert "prices.json is not valid JSON" in said
    assert "name another folder in LEADLINE_HOME" in said
