"""A scratch home and project in which the real hosts run, with an allow-listed environment."""

from __future__ import annotations

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .app_server import AppServer
from .models import FakeAnthropic, FakeOpenAI, Json
from .product import ROOT, copy_product

API_KEY = "made-up-key-for-the-loopback-server"
CLAUDE_OFFLINE = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
)
CODEX_CONFIG = """\
model_provider = "rig"
check_for_update_on_startup = false
web_search = "disabled"
sandbox_workspace_write.exclude_slash_tmp = true  # or the sandbox puts an empty .git into /tmp, for all tests to see
analytics.enabled = false
feedback.enabled = false
otel = {{ exporter = "none", trace_exporter = "none", metrics_exporter = "none" }}

[features]
api_key_model_discovery = false
apps = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
plugins = false
remote_plugin = false
unbounded_connection_retries = false

[model_providers.rig]
name = "rig"
base_url = "{url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


@dataclass
class Result:
    """A finished command. For a host, ``text`` is its last reply and ``session_id`` resumes it."""

    returncode: int
    stdout: str
    stderr: str
    seconds: float
    text: str = ""
    session_id: str = ""

    def json(self) -> Any:
        assert self.stdout, self.stderr
        return json.loads(self.stdout)

    def events(self) -> list[Json]:
        return [json.loads(line) for line in self.stdout.split("\n") if line.startswith("{")]


def _registry_env() -> dict[str, str]:
    """The caller's pip, uv and certificate settings. Config files are named, never copied."""
    prefixes = ("PIP_", "UV_", "SSL_CERT", "REQUESTS_CA_BUNDLE")
    env = {name: value for name, value in os.environ.items() if name.startswith(prefixes)}
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    legacy = Path.home() / ".pip/pip.conf"
    for tool, path in ("PIP", config / "pip/pip.conf"), ("PIP", legacy), ("UV", config / "uv/uv.toml"):
        if path.is_file():
            env.setdefault(f"{tool}_CONFIG_FILE", str(path))
    return env


REGISTRY = _registry_env()  # read before a test hides the real home


class Home:
    """A scratch home and project. Hosts see only ``env``, which a test may change."""

    timeout: float = 120  # seconds allowed for each command

    def __init__(self, anthropic: FakeAnthropic, openai: FakeOpenAI, *, registry: bool = False) -> None:
        self.anthropic, self.openai = anthropic, openai
        self.root = Path(tempfile.mkdtemp(prefix="rig-")).resolve()
        self.path, self.project = self.root / "home", self.root / "project"
        for folder in (self.path / ".codex", self.project, self.root / "tmp"):
            folder.mkdir(parents=True)
        (self.path / ".codex/config.toml").write_text(CODEX_CONFIG.format(url=openai.url))
        self.env = {
            **(REGISTRY if registry else {}),
            **dict.fromkeys(CLAUDE_OFFLINE, "1"),
            "ANTHROPIC_API_KEY": API_KEY,
            "ANTHROPIC_BASE_URL": anthropic.url,
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "HOME": str(self.path),
            "LANG": "C.UTF-8",
            "LEADLINE_HOME": str(self.root / "leadline"),
            "LEADLINE_RUNTIME": os.environ["LEADLINE_RUNTIME"],
            "PATH": os.environ["PATH"],
            "TERM": "xterm",
            "TMPDIR": str(self.root / "tmp"),
        }

    def __enter__(self) -> Home:
        return self

    def __exit__(self, *exc: object) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    @contextmanager
    def _spawn(self, *argv: str, stderr: int = subprocess.PIPE) -> Iterator[subprocess.Popen[str]]:
        """Start a command whose process group is killed on timeout or on an error here."""
        with subprocess.Popen(
            argv, cwd=self.project, env=self.env, encoding="utf-8", start_new_session=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr,
        ) as process:  # fmt: skip
            expired = threading.Event()

            def kill() -> None:
                expired.set()
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

            timer = threading.Timer(self.timeout, kill)
            timer.start()
            try:
                yield process
            finally:
                timer.cancel()
                if expired.is_set():
                    raise subprocess.TimeoutExpired(argv, self.timeout)
                if process.poll() is None:
                    kill()

    def run(self, *argv: str, stdin: str = "") -> Result:
        """Run any command in the project folder with this home's environment."""
        started = time.monotonic()
        with self._spawn(*argv) as process:
            stdout, stderr = process.communicate(stdin)
        return Result(process.returncode, stdout, stderr, time.monotonic() - started)

    def leadline(self, *arguments: object, stdin: str = "") -> Result:
        return self.run(str(ROOT / "scripts/leadline"), *map(str, arguments), stdin=stdin)

    def hook_call(self, event: str, **fields: object) -> tuple[str, str]:
        """The shell line that hooks.json gives for an event, and that event as Claude Code would send it."""
        line = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"][event][0]["hooks"][0]["command"]
        transcript = self.path / ".claude/projects/project/session.jsonl"
        given = {"session_id": "session", "transcript_path": transcript, "cwd": self.project, **fields}
        return line, json.dumps({"hook_event_name": event, **given}, default=str)

    def hook(self, event: str, **fields: object) -> Json:
        command, stdin = self.hook_call(event, **fields)
        done = self.run("env", f"CLAUDE_PLUGIN_ROOT={ROOT}", "sh", "-c", command, stdin=stdin)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def codex_hook_call(self, event: str, **fields: object) -> tuple[str, str]:
        """The shell line that codex/hooks.json gives for an event, and that event as Codex would send it."""
        line = json.loads((ROOT / "codex/hooks.json").read_text())["hooks"][event][0]["hooks"][0]["command"]
        rollout = self.path / ".codex/sessions/rollout-thread.jsonl"
        given = {"session_id": "thread", "transcript_path": rollout, "cwd": self.project, "hook_event_name": event}
        return line, json.dumps(given | fields, default=str, ensure_ascii=False, separators=(",", ":"))

    def codex_hook(self, event: str, **fields: object) -> Result:
        line, stdin = self.codex_hook_call(event, **fields)
        done = self.run("env", f"PLUGIN_ROOT={ROOT}", f"CLAUDE_PLUGIN_ROOT={ROOT}", "bash", "-c", line, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done

    def install_plugin(self, source: object = None) -> Result:
        """Install Leadline into Claude Code, by default from a copy of the working tree."""
        source = source or copy_product(self.root / "plugin")
        result = self.run("claude", "plugin", "install", "leadline", "--marketplace", str(source))
        if result.returncode:
            raise RuntimeError(f"could not install the plugin: {result.stdout}{result.stderr}")
        return result

    def install_in_codex(self, source: object = None, *, trust: bool = True) -> None:
        """Install Leadline into Codex, and trust its hooks as a user does when asked at the next start."""
        config = self.path / ".codex/config.toml"
        config.write_text(config.read_text().replace("\nplugins = false", "\nplugins = true"))
        source = source or copy_product(self.root / "codex-plugin")
        for words in ("marketplace", "add", str(source)), ("add", "leadline@leadline"):
            if (result := self.run("codex", "plugin", *words)).returncode:
                raise RuntimeError(f"could not install the plugin: {result.stdout}{result.stderr}")
        if trust:
            with self.app_server() as server:
                hooks = server.call("hooks/list", cwds=[str(self.project)])["data"][0]["hooks"]
                trusted = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
                edit = {"keyPath": "hooks.state", "mergeStrategy": "upsert", "value": trusted}
                server.call("config/batchWrite", edits=[edit])

    def subscribe(self) -> None:
        """Make Claude Code take the made-up key for a subscription's login, which alone has usage limits."""
        self.env["CLAUDE_CODE_OAUTH_TOKEN"] = self.env.pop("ANTHROPIC_API_KEY")

    def claude(self, prompt: str, *args: str, resume: str | None = None) -> Result:
        """One ``claude -p`` turn, with Read, Edit, Write and Bash allowed."""
        flags = "--output-format=stream-json --verbose --permission-mode=manual --allowedTools=Read,Edit,Write,Bash"
        again = ("--resume", resume) if resume else ()
        result = self.run("claude", "-p", *flags.split(), *again, *args, stdin=prompt)
        for event in result.events():
            if event.get("type") == "result":
                result.text, result.session_id = event.get("result", ""), event["session_id"]
        return result

    def transcript(self, session_id: str) -> Path:
        (path,) = self.path.glob(f".claude/projects/*/{session_id}.jsonl")
        return path

    def codex_exec(self, prompt: str, *args: str) -> Result:
        result = self.run("codex", "exec", *args, "--json", "--skip-git-repo-check", "-", stdin=prompt)
        for event in result.events():
            result.session_id = event.get("thread_id", result.session_id)
            if event.get("item", {}).get("type") == "agent_message":
                result.text = event["item"]["text"]
        return result

    def codex_resume(self, thread_id: str, prompt: str, *args: str) -> Result:
        return self.codex_exec(prompt, *args, "resume", thread_id)

    def threads(self) -> list[Json]:
        """The rows of Codex's thread index, oldest first."""
        database = self.path / ".codex/state_5.sqlite"
        if not database.exists():
            return []
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as db:
            db.row_factory = sqlite3.Row
            return [dict(row) for row in db.execute("SELECT * FROM threads ORDER BY rowid")]

    def raw_import(self, transcript: Path, title: str = "Raw import") -> str:
        """Give an untouched Claude transcript to Codex's importer; return the thread id."""
        session = {"path": str(transcript), "cwd": str(self.project), "title": title}
        item = {"itemType": "SESSIONS", "description": title, "details": {"sessions": [session]}}
        with self.app_server() as server:
            server.call("externalAgentConfig/import", migrationItems=[item])
            done = server.receive("method", "externalAgentConfig/import/completed")["params"]
        for outcome in done["itemTypeResults"]:
            if outcome["successes"]:
                return str(outcome["successes"][0]["target"])
        raise RuntimeError(f"Codex imported nothing: {done}")

    @contextmanager
    def app_server(self) -> Iterator[AppServer]:
        with self._spawn("codex", "app-server", stderr=subprocess.DEVNULL) as process:
            yield AppServer(process)
            process.communicate()
