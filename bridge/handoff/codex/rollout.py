"""A thread's records. The app-server cannot serve them: it shows no commands of a thread that was imported."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any, cast

from ...hosts.codex.folders import codex_home
from ...system import lines
from ...system.errors import LeadlineError
from ...transcripts.codex.records import Record
from ...transcripts.conversation import Details

_MOST_ANCESTORS = 200


def records(rollout: Path, details: Details, ancestors: int = 0) -> Iterator[Record]:
    """Oldest first. A fork, and a thread that was taken back to an earlier turn, begin in another file."""
    own = _own(rollout, details)
    if (first := next(own, None)) is None:
        return
    base = cast(Any, first).get("payload", {}).get("history_base")
    if isinstance(base, dict) and ancestors < _MOST_ANCESTORS:
        earlier = records(_named(base["thread_id"]), details, ancestors + 1)
        yield from takewhile(
            lambda record: cast(Any, record).get("ordinal", 0) < base["end_ordinal_exclusive"], earlier
        )
    yield first
    yield from own


def _own(rollout: Path, details: Details) -> Iterator[Record]:
    plain = Path(str(rollout).removesuffix(".zst"))
    if plain.exists():
        with open(plain, "rb") as file:
            for record in map(lines.decode, lines.forwards(file)):
                if record and isinstance(record.get("payload", {}), dict):
                    yield cast(Record, record)
                else:
                    details.damaged += 1
    elif (compressed := Path(f"{plain}.zst")).exists():
        from ...runtime import environment

        environment.require()  # Codex compresses old threads, and the standard library cannot open those
        from ...transcripts import decoding

        yield from cast("Iterator[Record]", decoding.lines(str(compressed), dict, details))
    else:
        raise LeadlineError(f"Codex's record of this thread is gone: {plain}. Name another thread.")


def _named(rollout_id: str) -> Path:
    home = codex_home()
    return next(home.glob(f"*sessions/**/rollout-*{rollout_id}.jsonl*"), home / "sessions" / rollout_id)
