import json
import sqlite3
from contextlib import closing

from .chat import Chat, Usage, total

_SESSION = "id TEXT PRIMARY KEY, parent_id, directory, title, time_created, time_updated"
_TOTALS = "tokens_input, tokens_output, tokens_reasoning, tokens_cache_read, tokens_cache_write"
_ROW = "id TEXT PRIMARY KEY, session_id TEXT, time_created, time_updated, data"


def tokens_of(usage):
    cache = {"read": usage.cache_read, "write": usage.cache_write}
    return {
        "input": usage.input,
        "output": usage.output - usage.reasoning,
        "reasoning": usage.reasoning,
        "cache": cache,
    }


class OpenCode(Chat):
    """Version 1. Each record is a message's id, its data and its parts."""

    agent, model = "opencode", "gpt-5.4"
    schema = f"""
        CREATE TABLE IF NOT EXISTS session ({_SESSION});
        CREATE TABLE IF NOT EXISTS message ({_ROW});
        CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, data);
    """

    @property
    def path(self):
        return self.home / ".local/share/opencode/opencode.db"

    def add(self, role, parts=(), **data):
        self.records.append((self.name("msg"), {"role": role, "time": {"created": self._ms}, **data}, list(parts)))
        return self

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path)) as database, database:
            database.executescript(
                f"PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS credential (secret); {self.schema}"
            )
            self._store(
                database, (self.id, self.parent and self.parent.id, self.project, "A title", self.created, self._ms)
            )
        return self.path

    @property
    def _ms(self):
        return int(self.now * 1000)

    def _open(self):
        self.created = self._ms

    def _store(self, database, session):
        database.execute("REPLACE INTO session VALUES (?, ?, ?, ?, ?, ?)", session)
        for key, data, parts in self.records:
            time = data["time"]["created"]
            database.execute(
                "REPLACE INTO message VALUES (?, ?, ?, ?, ?)", (key, self.id, time, time, json.dumps(data))
            )
            rows = [(f"{key}.{number:03}", key, self.id, json.dumps(part)) for number, part in enumerate(parts)]
            database.executemany("REPLACE INTO part VALUES (?, ?, ?, ?)", rows)

    def _prompt(self, text):
        self.add("user", [{"type": "text", "text": text}])

    def _reply(self, text, calls, usage, **data):
        tokens = {**tokens_of(usage), "total": sum(usage[:4])}
        parts = [{"type": "text", "text": text}] * bool(text)
        for key, tool, given, result in calls:
            state = {"status": "completed", "input": given, "output": result, "metadata": {"preview": result}}
            parts.append({"type": "tool", "tool": tool, "callID": key, "state": state})
        parts.append({"type": "step-finish", "tokens": tokens})
        self.add("assistant", parts, modelID=self.model, providerID="openai", tokens=tokens, **data)

    def _compact(self, summary, usage, keep_from=None):
        self.add("user", [{"type": "compaction", "tail_start_id": keep_from}])
        self._reply(summary, [], usage, summary=True, mode="compaction")

    def _fork(self, original):
        self.created = self._ms
        self.records = [(self.name("msg"), *rest) for _, *rest in self.records]


class OpenCode2(OpenCode):
    schema = f"""
        CREATE TABLE IF NOT EXISTS session_v2 ({_SESSION}, {_TOTALS});
        CREATE TABLE IF NOT EXISTS session_message ({_ROW}, type, seq);
    """

    def name_itself(self, usage):
        """A request that only the session's totals record."""
        self.billed.append(usage)
        return self

    def _store(self, database, session):
        spent = total([Usage(), *self.billed])
        totals = spent.input, spent.output - spent.reasoning, spent.reasoning, spent.cache_read, spent.cache_write
        database.execute("REPLACE INTO session_v2 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*session, *totals))
        database.execute("DELETE FROM session_message WHERE session_id = ?", (self.id,))
        for number, (key, data, _) in enumerate(self.records):
            time, text = data["time"]["created"], json.dumps({name: data[name] for name in data if name != "role"})
            row = key, self.id, time, time, text, data["role"], number
            database.execute("INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def _prompt(self, text):
        self.add("user", text=text)

    def _reply(self, text, calls, usage):
        content = [{"type": "text", "text": text}] * bool(text)
        for key, tool, given, result in calls:
            state = {"status": "completed", "input": given, "content": [{"type": "text", "text": result}]}
            content.append({"type": "tool", "id": key, "name": tool, "state": state})
        self.add(
            "assistant", model={"id": self.model, "providerID": "openai"}, content=content, tokens=tokens_of(usage)
        )

    def _compact(self, summary, usage, keep_from=None):
        billed = {"model": {"id": self.model, "providerID": "openai"}, "tokens": tokens_of(usage)}
        self.add("compaction", status="completed", summary=summary, metadata={"keepID": keep_from}, **billed)


class OpenCodeFiles(OpenCode):
    """Before the database."""

    version = "1.1.40"

    @property
    def path(self):
        return self.home / ".local/share/opencode/storage"

    def as_of(self, version):
        """Early versions have no total, and leave the reasoning in the output."""
        self.version = version
        for _, data, _ in self.records:
            if tokens := data.get("tokens"):
                del tokens["total"]
                tokens["output"] += tokens["reasoning"]
        return self

    def save(self):
        session = {
            "parentID": self.parent and self.parent.id,
            "directory": self.project,
            "version": self.version,
            "time": {"created": self.created},
        }
        files = {f"session/project/{self.id}": session}
        for key, data, parts in self.records:
            files[f"message/{self.id}/{key}"] = {"id": key, **data}
            files.update({f"part/{key}/prt_{number:03}": part for number, part in enumerate(parts)})
        for name, record in files.items():
            (path := self.path / f"{name}.json").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(record, indent=2))
        return self.path
