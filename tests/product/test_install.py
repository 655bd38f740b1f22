"""Each way to install, from an empty home. These download the libraries."""

import json
import re
import shutil

import pytest

from bridge import __version__
from bridge.system import files
from tests.documents.samples import pdf
from tests.rig import ROOT, Tool, tokens

pytestmark = pytest.mark.libraries


def assert_plugin_does_the_main_job(home):
    (home.project / "memo.pdf").write_bytes(pdf.memo())
    session = home.claude("Summarise memo.pdf.").session_id
    markdown = re.search(r"/[^\s\"`]+\.md", json.dumps(home.anthropic.requests[-1]).partition("Leadline")[2])
    home.anthropic.script(Tool("Read", file_path=markdown[0]), "The office closes early.")
    home.run("claude", "-p", "--permission-mode=manual", "--resume", session, stdin="Go on.")
    assert pdf.MEMO in json.dumps(home.anthropic.requests[-1])
    shown = home.claude("/to-codex --open none", resume=session).text
    assert home.threads()[-1]["id"] in shown
    estimate = home.claude("/leadline:estimate gpt-5 --user-text hello --output 5 --json", resume=session)
    assert '"token_basis": "exact"' in estimate.text


def assert_command_does_the_main_job(home, command):
    def leadline(*arguments):
        done = home.run(str(command), *arguments, "--json")
        assert done.returncode == 0, done.stdout
        return done.json()

    (home.project / "memo.pdf").write_bytes(pdf.memo())
    assert [each["verdict"] for each in leadline("convert", "memo.pdf")] == ["text"]
    assert leadline("convert", "memo.pdf", "--engine", "markitdown")[0]["verdict"] == "text"
    home.claude("Sound the channel.")
    assert leadline("to-codex", "--open", "none")["thread_id"] == home.threads()[-1]["id"]
    estimate = leadline("estimate", "gpt-5", "--user-text", "hello", "--output", "5")
    assert (estimate["token_basis"], float(estimate["total_usd"]) > 0) == ("exact", True)
    assert leadline("usage")["total_usd"] == leadline("audit", "--all", "--html", "audit.html")["total_usd"] != "0"
    assert leadline("doctor")["outcome"] == "healthy"


def test_the_plugin_is_valid_and_has_the_packages_version(home, clone):
    for manifest in "plugin.json", "marketplace.json":
        done = home.run("claude", "plugin", "validate", "--strict", str(clone.path / ".claude-plugin" / manifest))
        assert done.returncode == 0, done.stdout
    assert json.loads((ROOT / ".claude-plugin/plugin.json").read_text())["version"] == __version__


def test_the_plugin_adds_under_150_tokens_to_a_conversation_that_does_not_use_it(home):
    home.claude("Hello")
    without = tokens(home.anthropic.requests[-1])
    home.install_plugin()
    home.claude("Hello")
    assert "leadline" in json.dumps(home.anthropic.requests[-1])
    assert (tokens(home.anthropic.requests[-1]) - without) * 4 / 3 < 150  # Claude takes about 3 characters to a token


def test_the_plugin_works_from_a_git_url_and_an_upgrade_keeps_settings_and_history(newcomer, clone):
    home = newcomer
    home.install_plugin(clone.url)
    assert_plugin_does_the_main_job(home)

    (runtime,) = home.path.rglob("leadline/runtime")
    (old_environment,) = runtime.glob("env-*")
    config = next(line for line in home.claude("/leadline:doctor").text.splitlines() if "Config: " in line)
    files.write(home.path / re.search(r"/home/(.*leadline)", config)[1] / "settings.json", '{"cache_mb": 77}')
    spent = re.search(r'"total_usd": "[\d.]+"', home.claude("/leadline:usage --json").text)[0]
    shutil.rmtree(home.path / ".claude/projects")

    manifest, lock = clone.path / ".claude-plugin/plugin.json", clone.path / "bridge/runtime/requirements.lock"
    manifest.write_text(manifest.read_text().replace(__version__, "99.0.0"))
    lock.write_text(lock.read_text() + "# the next release\n")
    clone.commit()
    assert home.run("claude", "plugin", "marketplace", "update", "leadline").returncode == 0
    assert "99.0.0" in home.run("claude", "plugin", "update", "leadline@leadline").stdout

    assert spent in home.claude("/leadline:usage --json").text
    assert re.search(r"cache_mb +77", home.claude("/leadline:doctor").text)
    assert (old_environment.exists(), len(list(runtime.glob("env-*")))) == (False, 1)


def test_the_plugin_works_from_a_folder_by_the_readmes_commands(home, clone):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    *commands, _ = re.search(r"```sh\n([^`]*)", readme)[1].splitlines()
    config = home.path / ".codex/config.toml"
    config.write_text(config.read_text().replace("\nplugins = false", ""))
    done = home.run("sh", "-ec", "\n".join(['cd "$0"', *commands[:-1]]), str(clone.path))
    assert (done.returncode, "leadline@leadline" in config.read_text()) == (0, True), done
    done = home.run("sh", "-c", f'cd "$0"\n{commands[-1]}', str(clone.path))
    assert ("enabled in Claude Code" in done.stdout, "trust" in done.stdout) == (True, True), done
    assert_plugin_does_the_main_job(home)


def test_the_command_works_from_a_wheel_and_from_a_git_url(newcomer, clone):
    home, venv = newcomer, newcomer.root / "venv"

    def pip(*arguments):
        done = home.run(str(venv / "bin/pip"), *map(str, arguments))
        assert done.returncode == 0, done.stderr

    home.run("python3", "-m", "venv", str(venv))
    pip("wheel", "--no-deps", "--wheel-dir", home.root / "dist", clone.path)
    pip("install", "--no-compile", *home.root.glob("dist/*.whl"))
    assert_command_does_the_main_job(home, venv / "bin/leadline")
    pip("uninstall", "--yes", "leadline")
    pip("install", f"git+{clone.path.as_uri()}")
    shutil.rmtree(clone.path)
    assert_command_does_the_main_job(home, venv / "bin/leadline")
