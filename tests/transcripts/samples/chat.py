"""What the four agents share: a clock, ids, and a provider that bills a token for every four characters."""

import copy
import itertools
import json
from datetime import datetime, timezone
from pathlib import Path
from typing import NamedTuple

START = datetime(2026, 9, 1, 9, tzinfo=timezone.utc).timestamp()
MARK = "c0ffee"  # in every id, so that replacing it makes a transcript of other requests
PREFIX = 12_000  # tokens of system prompt and tools
_numbers = itertools.count(1)


class Usage(NamedTuple):
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0
    reasoning: int = 0


def total(usages):
    return Usage(*map(sum, zip(*usages)))


def line(record):
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"


class Chat:
    """Each step returns the chat. A request's `usage` follows from the context, unless it is given."""

    agent = model = ""
    writes_cache = False

    def __init__(self, home, project="/work/app", model=None, start=START):
        self.home, self.project, self.model, self.now = Path(home), str(project), model or self.model, start
        self.id, self.parent = self.uuid(), None
        self.records = []
        self.billed = []  # the usage of the requests that this chat made itself
        self.context, self.cached = PREFIX, 0
        self._open()

    def prompt(self, text):
        self.wait(5)
        self.context += len(text) // 4
        self._prompt(text)
        return self

    def reply(self, text="Done.", usage=None, **options):
        self._reply(text, [], self._bill(len(text), usage), **options)
        return self

    def call(self, tool, arguments, result, usage=None, **options):
        return self.calls([(tool, arguments, result)], usage=usage, **options)

    def calls(self, calls, text="", usage=None, **options):
        """One reply with parallel calls, each a tool, its arguments and its result."""
        said = len(text) + sum(len(json.dumps(arguments)) for _, arguments, _ in calls)
        self._reply(text, [(self.name("call"), *call) for call in calls], self._bill(said, usage), **options)
        self.context += sum(len(result) // 4 for *_, result in calls)
        return self

    def compact(self, summary="What happened so far.", **options):
        self._compact(summary, self._bill(len(summary), None), **options)
        self.context, self.cached = PREFIX + len(summary) // 4, PREFIX
        return self

    def fork(self):
        """A new conversation that begins with a copy of this one."""
        fork = copy.deepcopy(self).wait(60)
        fork.id, fork.billed = fork.uuid(), []
        fork._fork(self)
        return fork

    def subagent(self):
        child = type(self)(self.home, self.project, self.model, self.wait(1).now + 0.25)
        child.parent, child.records = self, []
        child._open()
        return child

    def wait(self, seconds):
        self.now += seconds
        self.cached *= seconds < 300
        return self

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes("".join(map(line, self.records)).encode("utf-8", "backslashreplace"))
        return self.path

    @property
    def stamp(self):
        return datetime.fromtimestamp(self.now, timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def uuid(self):
        time = f"{int(self.now * 1000):012x}"
        return f"{time[:8]}-{time[8:]}-7000-8000-{MARK}{next(_numbers):06x}"

    def name(self, kind):
        return f"{kind}_{next(_numbers):018x}{MARK}"

    def _bill(self, characters, usage):
        self.wait(3)
        fresh, output = self.context - self.cached, characters // 4 + 1
        written = max(0, fresh - 2) * self.writes_cache
        usage = usage or Usage(fresh - written, output, self.cached, written)
        self.cached = usage.input + usage.cache_read + usage.cache_write
        self.context = self.cached + usage.output
        self.billed.append(usage)
        return usage

    def _open(self):
        pass
