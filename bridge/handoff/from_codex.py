"""The way back: Codex's work into a running conversation, or into a new one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from ..hosts.codex import models, program, state
from ..hosts.codex.server import Server
from ..system import files, paths, processes, shell
from ..system.errors import LeadlineError, UsageError
from ..transcripts.agents import CODEX
from . import changed_files, launching, records
from .claude import conversation, returned_work, writing
from .codex import work
from .records import History
from .snapshot import messages as snapshots
from .snapshot import notes
from .snapshot import steps as forms
from .snapshot.messages import Snapshot
from .snapshot.steps import Step
from .snapshot.whole import Whole

USUAL_BUDGET = 100_000  # half of the smallest window among Claude's models: which will read it is not known
_OFFERED = 15
_VARIABLES = ("CLAUDE_CONFIG_DIR",)
_MODEL = "claude"
_SUFFIX = " (from Codex)"

Outcome = Literal["created", "queued", "printed", "unchanged"]


class Request(NamedTuple):
    thread: str = ""  # an id, its start or end, or a link
    budget: int | None = None
    masking: bool = True
    note: str = ""


class Return(NamedTuple):
    outcome: Outcome
    thread_id: str
    title: str
    transcript: Path
    folder: Path
    resume_command: str
    in_place: bool
    tokens: int = 0
    prompts: int = 0
    masked: int = 0
    left_out: Sequence[str] = ()
    printed: str = ""  # the work itself, when it is not posted


def into_conversation(request: Request, transcript: Path, *, post: bool = True) -> Return:
    """Post what this conversation does not have yet for its next prompt, or else return it for the caller to print."""
    index, past, waiting = _index(), records.load(transcript), returned_work.waiting(transcript.stem)
    talk = conversation.read(transcript) if transcript.is_file() else None
    # The record also counts work that still waits, which this call replaces.
    positions = talk.positions(past.brought | waiting) if talk else {}
    sent_to = [sent.thread_id for sent in reversed(past.sent)]
    known = () if request.thread else dict.fromkeys([*sent_to, *reversed(past.brought)])
    threads = list(filter(None, map(index.thread, known))) or [_thread(index, request.thread)]
    for thread in threads:
        found = work.read(thread.rollout, after := positions.get(thread.id, 0))
        # What a hand-off gave the thread is news only if it came from another conversation.
        from_here = after or thread.id in sent_to or (talk and _shares(talk.steps, found.given))
        if steps := found.done if from_here else found.given + found.done:
            break
    else:
        return _return("unchanged", threads[0], transcript, Path.cwd(), request, in_place=True)
    if waiting.keys() - {thread.id}:  # the work of two threads would be more than the host adds to a prompt
        raise LeadlineError("Another thread's work is waiting for your next prompt. Send that, then run this again.")
    whole, briefing = Whole(steps, masking=request.masking), _briefing(steps, thread, found, request)
    full = brief = _prepare(whole, briefing, request.budget or USUAL_BUDGET)
    while (length := returned_work.length(brief.messages)) > returned_work.LONGEST:
        brief = _prepare(whole, briefing, int(0.95 * brief.tokens * returned_work.LONGEST / length))
    if brief.tight:
        whole.save()
    block = returned_work.write(transcript, thread.id, (after, found.position), full.messages, brief.messages)
    if post:
        returned_work.post(transcript.stem, thread.id, block)
    else:
        returned_work.withdraw(transcript.stem, thread.id)
    records.save(past._replace(brought={**past.brought, thread.id: found.position}))
    back = _return("queued" if post else "printed", thread, transcript, Path.cwd(), request, in_place=True)
    return _sized(back, full, found)._replace(title=_title(thread, whole), printed="" if post else block)


def as_new_conversation(request: Request) -> Return:
    thread = _thread(_index(), request.thread)
    with ExitStack() as lock:
        with suppress(OSError):  # with nowhere to keep a record, there is none to wait for
            lock.enter_context(files.locked(paths.data() / "from-codex.lock", wait=60))
        return _write_once(request, thread)


def _write_once(request: Request, thread: state.Thread) -> Return:
    found = work.read(thread.rollout)
    folder = thread.folder if thread.folder.is_dir() else Path.cwd()
    brought = {thread.id: found.position}
    for past in records.every():
        written = past.written and past.brought.get(thread.id) == found.position and request == Request(request.thread)
        untouched = not (found.done or request.note) and any(sent.thread_id == thread.id for sent in past.sent)
        if (written or untouched) and past.transcript.exists():
            return _return("unchanged", thread, past.transcript, folder, request, in_place=False)
    if not (steps := found.given + found.done):
        raise LeadlineError(f"Codex thread {thread.id} has no messages, so there is nothing to bring. Name another.")
    whole = Whole(steps, masking=request.masking)
    snapshot = _prepare(whole, _briefing(steps, thread, found, request), request.budget or USUAL_BUDGET)
    if snapshot.tight:
        whole.save()
    prompts = [next((step.body for step in part if step.kind == "user"), "") for part in (found.given, found.done)]
    if prompts[0] and thread.title == prompts[1]:  # Codex renames an imported thread after its next prompt, "Go on"
        thread = thread._replace(title=prompts[0])
    title = _title(thread, whole)
    transcript = writing.write(folder, title.removesuffix(_SUFFIX) + _SUFFIX, snapshot.messages, brought)
    with suppress(OSError):  # the conversation exists, and the record only saves making it again
        records.save(History(transcript, [], brought, written=request == Request(request.thread)))
    back = _return("created", thread, transcript, folder, request, in_place=False)
    return _sized(back, snapshot, found)._replace(title=title)


def may_name_a_thread(word: str) -> bool:
    """Whether the first word is a link or a part of an id, and not the start of a note such as "add a test"."""
    return bool(re.fullmatch(r"(?i)(?:codex|vscode)://\S+|(?=.*[\d-])[\da-f-]{4,36}|[a-f]{8,}", word))


def resuming(back: Return) -> launching.Command:
    if not (claude := processes.find_program("claude")):
        raise LeadlineError("claude is not on PATH")
    return launching.Command("claude", [claude, "--resume", back.transcript.stem], back.folder, _VARIABLES)


def offered() -> list[state.Thread]:
    """This folder's threads, latest first, with their titles masked. If it has none, those of all folders."""
    index = _index()
    if not (threads := index.nearby() or index.recent()):
        raise LeadlineError("Codex has no threads yet, so there is nothing to bring back.")
    return [thread._replace(title=_title(thread, Whole([], masking=True))) for thread in threads[:_OFFERED]]


def _index() -> state.Index:
    with Server(program.require()) as server:
        return state.Index(models.config(server, Path.cwd()))


def _thread(index: state.Index, named: str) -> state.Thread:
    if not named:
        if threads := index.nearby():
            return threads[0]
        raise LeadlineError(f"Codex has no thread in {Path.cwd()}. Go to its project's folder, or use --pick.")
    part = re.split("[?#]", named)[0].rstrip("/").rpartition("/")[2].lower()
    if not re.fullmatch("[0-9a-f-]{4,36}", part):
        raise UsageError(f"{named!r} is no thread id. Give the id that `codex resume` takes, or the thread's link.")
    found = index.matching(part)
    if len(found) > 1:
        raise UsageError(f"{len(found)} of Codex's threads match {part}. Give more of the id; --pick lists them.")
    if not found:
        raise LeadlineError(f"Codex has no thread {part} in {index.path}. Check the id, and CODEX_HOME.")
    return found[0]


def _shares(ours: Sequence[Step], given: Sequence[Step]) -> bool:
    """Whether most of the words are ours, as when the conversation or the thread is a fork."""
    known = set(ours)
    words = [step in known for step in given if step.kind in ("user", "said")]
    return 2 * sum(words) > len(words)


def _briefing(steps: Sequence[Step], thread: state.Thread, found: work.Work, request: Request) -> notes.Briefing:
    last = next((step for step in reversed(found.done) if step.head != forms.HOOK), None)
    facts = [f"Codex worked in: {thread.folder}"] + ["Codex stopped at a usage limit."] * (
        last == ("noted", forms.LIMIT, "")
    )
    files = changed_files.lists(steps, thread.folder, found.began)
    return notes.Briefing(CODEX.title, facts, request.note, bool(last and last.kind == "said"), files)


def _prepare(whole: Whole, briefing: notes.Briefing, limit: int) -> Snapshot:
    return snapshots.prepare(whole, briefing, limit=limit, model=_MODEL)


def _title(thread: state.Thread, whole: Whole) -> str:
    return snapshots.title(thread.title, whole) or thread.id


def _return(
    outcome: Outcome,
    thread: state.Thread,
    transcript: Path,
    folder: Path,
    request: Request,
    *,
    in_place: bool,
) -> Return:
    elsewhere = None if state.same_path(str(folder), str(Path.cwd())) else folder
    command = shell.command(["claude", "--resume", transcript.stem], _VARIABLES, elsewhere)
    title = _title(thread, Whole([], masking=request.masking))
    return Return(outcome, thread.id, title, transcript, folder, command, in_place)


def _sized(back: Return, snapshot: Snapshot, found: work.Work) -> Return:
    return back._replace(
        tokens=snapshot.tokens,
        prompts=sum(step.kind == "user" for step in found.done),
        masked=snapshot.masked,
        left_out=snapshots.left_out(snapshot.losses, snapshot.masked) + found.left_out,
    )
