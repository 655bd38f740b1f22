"""One OpenCode session, from a database of either version or from the files that came before."""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, cast

from .. import decoding
from ..conversation import Details, Transcript
from . import database
from .records import BilledMessage, Message, MessagePart, SessionFile, Tokens

EARLIER_STEP = "earlier step"  # as a message's mode
_ONE_STEP_SINCE = (1, 1)  # at the latest


class Session(NamedTuple):
    created: float
    version: tuple[int, ...]  # of the OpenCode that began it, if that is recorded
    messages: Iterator[tuple[str, Message]]  # with their ids
    parts: Callable[[str], list[MessagePart]]  # of a version 1 message
    totals: Tokens | None = None  # of version 2, which count requests that have no message
    totals_hold_copies: bool = False  # as they do in a fork that version 1 made


@contextmanager
def opened(transcript: Transcript, details: Details, shape: type[BilledMessage]) -> Iterator[Session]:
    details.thread = transcript.session
    if os.path.isdir(transcript.path):
        yield _with_every_step(_from_files(Path(transcript.path), transcript.session, details, shape))
    else:
        with database.opened(transcript.path) as connection:
            yield _with_every_step(_from_database(connection, transcript.session, details, shape))


def _with_every_step(session: Session) -> Session:
    """An early message spans several requests, and has the tokens of the last alone. Each step's part has its own."""

    def messages() -> Iterator[tuple[str, Message]]:
        for key, message in session.messages:
            steps = [part for part in session.parts(key) if part.get("tokens")] if message.get("tokens") else []
            for number, step in enumerate(steps[:-1]):
                yield f"{key}.{number}", {**message, "tokens": step["tokens"], "mode": EARLIER_STEP, "summary": None}
            yield key, message

    return session._replace(messages=messages()) if () < session.version < _ONE_STEP_SINCE else session


def _version(text: object) -> tuple[int, ...]:
    """A development build calls itself "local" or 0.0.0, which says nothing of its age."""
    found = re.match(r"(\d{1,4})\.(\d{1,4})\.", str(text))
    return (int(found[1]), int(found[2])) if found and found[0] != "0.0." else ()


def _from_database(connection: sqlite3.Connection, key: str, details: Details, shape: type[BilledMessage]) -> Session:
    present = database.tables(connection)
    rows = {
        table: row
        for table, _ in database.VERSIONS
        if table in present and (row := connection.execute(_SESSION.format(table), (key,)).fetchone())
    }
    created = 0
    for parent, folder, title, time in rows.values():
        details.parent, details.project, details.title, created = parent or "", folder or "", title or "", time or 0

    def messages() -> Iterator[tuple[str, Message]]:
        seen = set()  # an upgrade copies version 1's rows under the same ids, with less detail
        for table in rows:
            for message_id, role, time, data in connection.execute(_MESSAGES[table], (key,)):
                if message_id not in seen and (message := decoding.record(data or b"", shape, details, BilledMessage)):
                    seen.add(message_id)
                    message.setdefault("role", role)
                    message.setdefault("time", {}).setdefault("created", time or 0)
                    yield message_id, cast(Message, message)

    def parts(message_id: str) -> list[MessagePart]:
        found = connection.execute(_PARTS, (message_id,)) if "part" in present else ()
        return list(filter(None, (decoding.record(data or b"", MessagePart, details) for (data,) in found)))

    totals: Tokens | None = None
    if "session_v2" in rows:
        fresh, output, reasoning, read, written = connection.execute(_TOTALS, (key,)).fetchone()
        totals = {"input": fresh, "output": output, "reasoning": reasoning, "cache": {"read": read, "write": written}}
    version = None
    with suppress(sqlite3.OperationalError):  # there is no such table or column
        version = connection.execute("SELECT max(version) FROM session WHERE id = ?", (key,)).fetchone()[0]
    return Session(created, _version(version), messages(), parts, totals, "session" in rows)


_SESSION = "SELECT parent_id, directory, title, CAST(time_created AS INTEGER) FROM {} WHERE id = ?"
_TOTALS = """SELECT tokens_input, tokens_output, tokens_reasoning, tokens_cache_read, tokens_cache_write
    FROM session_v2 WHERE id = ?"""
_MESSAGES = {
    "session": """SELECT id, '', CAST(time_created AS INTEGER), CAST(data AS BLOB)
        FROM message WHERE session_id = ? ORDER BY time_created, id""",
    "session_v2": """SELECT id, type, CAST(time_created AS INTEGER), CAST(data AS BLOB)
        FROM session_message WHERE session_id = ? ORDER BY seq""",
}
_PARTS = "SELECT CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id"


def _from_files(storage: Path, key: str, details: Details, shape: type[BilledMessage]) -> Session:
    about: SessionFile = {}
    for project in storage.glob("session/*"):
        if (path := project / f"{key}.json").is_file():
            about = decoding.record(path.read_bytes(), SessionFile, details) or {}
    details.parent, details.project = about.get("parentID") or "", about.get("directory", "")
    details.title = about.get("title", "")

    def parts(message_id: str) -> list[MessagePart]:
        paths = sorted((storage / "part" / message_id).glob("*.json"))
        return list(filter(None, (decoding.record(path.read_bytes(), MessagePart, details) for path in paths)))

    messages = [
        (path.stem, cast(Message, message))
        for path in (storage / "message" / key).glob("*.json")
        if (message := decoding.record(path.read_bytes(), shape, details, BilledMessage))
    ]
    messages.sort(key=lambda entry: (entry[1].get("time", {}).get("created", 0), entry[0]))
    return Session(about.get("time", {}).get("created", 0), _version(about.get("version")), iter(messages), parts)
