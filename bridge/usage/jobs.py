"""The reading that the index needs, in parts that workers can do side by side."""

from __future__ import annotations

from typing import NamedTuple

from ..transcripts.conversation import Details, Transcript

PIECE = 30_000_000  # bytes


class Job(NamedTuple):
    transcript: Transcript
    size: int  # bytes to read
    earlier: Details | None = None  # from the last reading, to go on from
    start: int = 0
    stop: int | None = None


def for_transcript(transcript: Transcript, earlier: Details | None) -> list[Job]:
    if earlier and (transcript.session or "offset" in earlier.bookmark):
        return [Job(transcript, abs(transcript.size - earlier.bookmark.get("offset", 0)), earlier)]
    # Only Claude Code's requests can be read from the middle of a file, as each of them names its own model.
    if transcript.agent != "claude" or not transcript.path.endswith(".jsonl") or transcript.size < 2 * PIECE:
        return [Job(transcript, transcript.size)]
    starts = range(0, transcript.size, PIECE)
    return [Job(transcript, PIECE, None, start, stop) for start, stop in zip(starts, [*starts[1:], None])]
