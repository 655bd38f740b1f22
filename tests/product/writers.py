"""Each command and hook that writes, with what it needs beforehand and a way to tell whether it came out right."""

import json
import re
import shutil
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.documents.samples import office, pdf
from tests.handoff.samples import Talk
from tests.transcripts.samples import Claude, Codex, OpenCode, Pi


class Writer:
    """`outcome` is the same after any run that went well, whatever came before it."""

    words = ""

    def __init__(self, home, product):
        self.home, self.product = home, product
        self.command, self.stdin = self.leadline(*self.words.split(), "--json"), ""
        self.prepare()
        self._start = shutil.copytree(home.root, home.root / "start", symlinks=True)

    def prepare(self):
        pass

    def reset(self):
        for path in self.home.root.iterdir():
            if path != self._start:
                shutil.rmtree(path, ignore_errors=True)
        shutil.copytree(self._start, self.home.root, symlinks=True, dirs_exist_ok=True)

    def leadline(self, *arguments):
        return [str(self.product / "scripts/leadline"), *map(str, arguments)]

    def hook(self, event, **fields):
        line, stdin = self.home.hook_call(event, **fields)
        return ["env", f"CLAUDE_PLUGIN_ROOT={self.product}", "sh", "-c", line], stdin

    def run(self, *before):
        return self.home.run(*before, *self.command, stdin=self.stdin)

    def outcome(self, done):
        raise NotImplementedError

    def claims_success(self, done):
        return done.returncode == 0


class Convert(Writer):
    words = "convert report.pdf bundle.zip -o out"

    def prepare(self):
        (self.home.project / "report.pdf").write_bytes(pdf.mixed())
        with zipfile.ZipFile(self.home.project / "bundle.zip", "w") as bundle:
            bundle.writestr("memo.pdf", pdf.memo())
            bundle.writestr("contract.docx", office.contract(self.home.project / "contract.docx").read_bytes())

    def outcome(self, done):
        saved = {path.name: path.read_bytes() for path in (self.home.project / "out").glob("[!.]*")}
        return [(each["verdict"], each["engine"], each["notes"]) for each in done.json()], saved


class Prompt(Convert):
    def prepare(self):
        super().prepare()
        self.home.env["LEADLINE_WAIT_SECONDS"] = "100"
        self.command, self.stdin = self.hook("UserPromptSubmit", prompt="Read report.pdf and bundle.zip")

    def outcome(self, done):
        context = done.json()["hookSpecificOutput"]["additionalContext"]
        paths = re.findall(re.escape(str(self.home.root)) + r".*?/(?:document\.md|page-\d+\.png)", context)
        return [Path(path).read_bytes() for path in paths]

    def claims_success(self, done):
        return "failed" not in done.stdout and "could not" not in done.stdout


class Clean(Prompt):
    def prepare(self):
        super().prepare()
        self._prompt = self.command, self.stdin
        self.run()
        self.command, self.stdin = self.leadline("clean"), ""

    def outcome(self, done):
        left = [path.name for path in self.home.root.rglob("document.md") if "start" not in path.parts]
        return left, super().outcome(self.home.run(*self._prompt[0], stdin=self._prompt[1]))

    claims_success = Writer.claims_success


class ToCodex(Writer):
    words = "to-codex --open none"

    def prepare(self):
        self.talk = Talk.at(self.home)
        self.talk.exchange("Raise the limit.", "It is raised.")

    def outcome(self, done):
        rollouts = {row["id"]: Path(row["rollout_path"]).read_text() for row in self.home.threads()}
        staged = list(self.home.path.glob(".claude/projects/.leadline/*"))
        return len(rollouts), "It is raised." in rollouts[done.json()["thread_id"]], staged


class FromCodex(Writer):
    words = "from-codex"

    def prepare(self):
        self.thread = self.home.codex_exec("Sound the channel.").session_id

    def outcome(self, done):
        return "Sound the channel." in self.home.transcript(done.json()["session_id"]).read_text()


class Letter(ToCodex):
    """/from-codex while its own earlier letter still waits, and then the prompt that takes the letter."""

    def prepare(self):
        super().prepare()
        self.home.codex_resume(self.run().json()["thread_id"], "Sound the channel.")
        self.conversation = {"session_id": self.talk.path.stem, "transcript_path": self.talk.path}
        self.command, self.stdin = self.hook(
            "UserPromptExpansion", command_name="leadline:from-codex", **self.conversation
        )
        self.run()

    def outcome(self, done):
        command, stdin = self.hook("UserPromptSubmit", prompt="Go on.", **self.conversation)
        return self.home.run(*command, stdin=stdin).stdout.count("<from-codex ")

    def claims_success(self, done):
        return "joins this conversation" in done.stdout


class Sync(Writer):
    words = "sync --apply"

    def prepare(self):
        (self.home.project / "CLAUDE.md").write_text("Be brief.")
        (self.home.project / "AGENTS.md").write_text("The user's own words.\n")
        self._skill = self.home.path / ".claude/skills/charts/SKILL.md"
        self._skill.parent.mkdir(parents=True)
        self._skill.write_text("---\nname: charts\ndescription: Reads charts.\n---\nRead them.\n")

    def outcome(self, done):
        record = Path(self.home.env["LEADLINE_HOME"], "data/sync.json")
        links = {str(path) for path in self.home.path.glob(".agents/skills/*")}
        on_record = set(json.loads(record.read_text())["placed"]) if record.exists() else set()
        return (self.home.project / "AGENTS.md").read_text(), links, on_record


class Audit(Writer):
    words = "audit --all"

    def prepare(self):
        for agent in Claude, Codex, OpenCode, Pi:
            self.chat(agent)

    def chat(self, agent):
        chat = agent(self.home.path, self.home.project).prompt("Look.")
        return chat.call("Read", {"file_path": "a.py"}, "x = 1\n" * 300).reply("Done.").save()

    def outcome(self, done):
        return {key: value for key, value in done.json().items() if key not in ("notes", "price_data")}


class Usage(Audit):
    """The history holds a transcript that is gone, and so cannot be made again."""

    words = "usage"

    def prepare(self):
        deleted = self.chat(Claude)
        self.run()
        deleted.unlink()
        super().prepare()


class Refresh(Writer):
    """It needs `mirror` to be running."""

    words = "prices refresh"

    def prepare(self):
        self.command += ["--rates-url", self.home.env["MIRROR"]]

    def outcome(self, done):
        estimate = self.home.run(*self.leadline("estimate", "gpt-5", "--user", 1000, "--output", 1000))
        return estimate.stdout.partition("\n")[0], "fetched" in estimate.stdout


class _Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.server.feed)

    def log_message(self, *arguments):
        pass


@contextmanager
def mirror(feed):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Mirror) as server:
        server.feed = feed
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


EVERY = (Convert, Prompt, Clean, ToCodex, FromCodex, Letter, Sync, Audit, Usage, Refresh)
