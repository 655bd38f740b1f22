"""Claude Code transcripts, written record by record in the shapes that the real program uses."""

import json
import random
import re
import uuid

from bridge.hosts.claude import projects

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PIXEL}}
TOKEN = "ghp_" + "x7Qm2Lp9Z" * 4


def without_notes(as_json):
    """A take-over note quotes requests, so whatever counts repeats looks at the rest."""
    return re.sub(r'(You are taking over)(?:[^"\\]|\\.)*', r"\1", as_json)


class Talk:
    """Each method appends to the file and returns the uuid of what it wrote. `tip` is the next record's parent."""

    def __init__(self, path, cwd):
        self.path, self.cwd, self.tip = path, str(cwd), None
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()

    @classmethod
    def at(cls, home):
        folder = home.path / ".claude/projects" / projects.folder_name(str(home.project))
        return cls(folder / f"{uuid.uuid4()}.jsonl", home.project)

    def line(self, **record):
        with open(self.path, "a", encoding="utf-8") as file:
            file.write(json.dumps(record, separators=(",", ":")) + "\n")

    def record(self, kind, **fields):
        parent, self.tip = self.tip, str(uuid.uuid4())
        place = {"timestamp": "2027-01-04T10:00:00.000Z", "cwd": self.cwd, "sessionId": self.path.stem}
        chain = {"parentUuid": parent, "isSidechain": False, "type": kind}
        self.line(**{**chain, **fields, "uuid": self.tip, **place, "version": "2.1.358", "gitBranch": "fix/limits"})
        return self.tip

    def user(self, content, **fields):
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, block, reply=None, **fields):
        usage = {"input_tokens": 2, "cache_creation_input_tokens": 900, "cache_read_input_tokens": 50_000}
        message = {"id": reply or f"msg_{uuid.uuid4().hex}", "role": "assistant", "model": "claude-opus-5-6"}
        return self.record("assistant", message={**message, "content": [block], "usage": usage}, **fields)

    def say(self, text, **fields):
        return self.assistant({"type": "text", "text": text}, **fields)

    def exchange(self, prompt, reply="Done."):
        self.user(prompt)
        return self.say(reply)

    def call(self, tool, call, reply=None, /, **arguments):
        return self.assistant({"type": "tool_use", "id": call, "name": tool, "input": arguments}, reply)

    def result(self, call, content, failed=False):
        block = {"type": "tool_result", "tool_use_id": call, "content": content, "is_error": failed}
        return self.user([block], toolUseResult={"stdout": content})

    def tool(self, tool, output="ok", failed=False, /, **arguments):
        self.call(tool, call := f"toolu_{uuid.uuid4().hex}", **arguments)
        return self.result(call, output, failed)

    def attach(self, kind, **fields):
        return self.record("attachment", attachment={"type": kind, **fields})

    def compact(self, summary, **metadata):
        self.tip = None
        self.record("system", subtype="compact_boundary", compactMetadata=metadata)
        return self.user(f"This session is being continued from a previous one.\n\n{summary}", isCompactSummary=True)


def grow(talk, size, *, compact_every=None, seed=1):
    """Add working turns until the file has `size` bytes: reads, commands, edits, thinking and replies."""
    chance = random.Random(seed)
    words = [
        "the",
        "parser",
        "keeps",
        "state",
        "between",
        "calls",
        "so",
        "each",
        "request",
        "must",
        "reset",
        "its",
        "buffer",
        "before",
        "reading",
    ]

    def prose(count):
        return " ".join(chance.choices(words, k=count)).capitalize() + "."

    code = [f'    {"_".join(chance.choices(words, k=2))} = self.{chance.choice(words)}({n}, "x")' for n in range(999)]

    def source(least, most):
        return "\n".join(chance.choices(code, k=chance.randint(least, most)))

    compacted = 0
    while (now := talk.path.stat().st_size) < size:
        if compact_every and now - compacted > compact_every:
            talk.compact(prose(1500))
            compacted = now
        talk.user(prose(chance.randint(5, 80)))
        for _ in range(chance.randint(2, 6)):
            path = f"{talk.cwd}/src/{chance.choice(words)}.py"
            talk.assistant({"type": "thinking", "thinking": prose(80), "signature": "S" * 900})
            talk.tool("Read", source(20, 200), file_path=path)
            talk.say(prose(25))
            talk.tool("Edit", file_path=path, old_string=source(2, 12), new_string=source(2, 20))
            talk.tool("Bash", source(1, 60), command=f"pytest -q tests/test_{chance.choice(words)}.py")
        talk.say(prose(chance.randint(40, 250)))
