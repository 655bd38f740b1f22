"""A hand-off to Codex: the conversation's thread is kept, added to, or replaced by a new one."""

from __future__ import annotations

import gc
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from ..hosts.codex import models, program, state
from ..hosts.codex.server import RefusedError, Server
from ..system import terminal
from ..system.errors import UsageError, explain
from . import records
from .codex import opening, staging, work
from .codex.importer import Arrival, Importer, NotArrivedError
from .draft import Draft, Request
from .records import Fingerprint, History, Sent
from .snapshot import budget
from .snapshot.messages import Snapshot
from .snapshot.steps import Message

__all__ = ["Delivery", "Request", "hand_off", "preview", "replace"]

Outcome = Literal["created", "updated", "unchanged"]


class Delivery(NamedTuple):
    outcome: Outcome
    title: str
    last_request: str
    sent: Sent
    ways: opening.Ways
    images: int
    left_out: list[str]
    remarks: list[str]


class _NewThreadError(Exception):
    """The earlier thread will not do. The text ends the sentence "The earlier thread ..."."""


def hand_off(request: Request) -> Delivery:
    gc.disable()  # a transcript's records hold no cycles, and looking for some takes a tenth of the time
    with staging.lock(), Server(program.require()) as server:
        terminal.progress("Handing over to Codex…")
        try:
            return _deliver(request, server)
        finally:
            terminal.progress()


def replace(request: Request, thread_id: str) -> Delivery:
    """Hand off again, and delete the earlier thread so that nobody goes on there, unless it has work of its own."""
    with staging.lock(), Server(program.require()) as server:
        importer = Importer(server, state.Index(models.config(server, Path.cwd())))
        sent = next((sent for sent in records.load(request.transcript).sent if sent.thread_id == thread_id), None)
        delivery = None
        try:
            return (delivery := _deliver(request, server))
        finally:  # also when nothing is left of the conversation
            is_replaced = not delivery or delivery.sent.thread_id != thread_id
            if is_replaced and sent and sent.messages == Fingerprint.of(importer.held(thread_id) or []):
                with suppress(RefusedError):
                    server.call("thread/delete", threadId=thread_id)


def preview(request: Request) -> Draft:
    """What a new thread would get. It writes nothing, and needs no Codex."""
    if not (codex := program.find()):
        return Draft(request)
    with Server(codex) as server:
        draft = Draft(request)
        draft.size_for(server)
        return draft


def _deliver(request: Request, server: Server) -> Delivery:
    staging.sweep()
    past, draft = records.load(request.transcript), Draft(request)
    if not past.sent:
        with suppress(UsageError):
            _ = draft.snapshot  # made while Codex starts
    draft.size_for(server)
    update = ThreadUpdate(draft, Importer(server, state.Index(draft.settings)))
    try:
        outcome, sent = update.follow_up(past) if past.sent else update.create()
    except _NewThreadError as reason:
        update.remarks.append(f"The earlier thread {reason}.")
        outcome, sent = update.create()
    images = _save(past, sent, draft, update)
    ways = opening.ways(server.codex, sent.thread_id, Path(sent.folder), draft.choice)
    left_out, remarks = draft.left_out(sent.losses, sent.masked), update.remarks + draft.remarks
    return Delivery(outcome, draft.title, draft.last_request(), sent, ways, images, left_out, remarks)


def _save(past: History, sent: Sent, draft: Draft, update: ThreadUpdate) -> int:
    """Save the record and the images, and count the latter. The thread exists, so a failure here is only a remark."""
    try:
        if past.sent[-1:] != [sent]:
            records.save(past.with_sent(sent))
    except OSError as error:
        update.remarks.append(f"The hand-off is not on record, so the next may start a new thread. {explain(error)}")
    try:
        if sent.tight and str(draft.whole.path) in "".join(m.text for m in update.messages if m.role == "user"):
            draft.whole.save()
        return draft.conversation.pictures.save(update.messages)
    except OSError as error:
        update.remarks.append(f"The files that the thread names could not be saved. {explain(error)}")
        return 0


class ThreadUpdate:
    def __init__(self, draft: Draft, importer: Importer) -> None:
        self.remarks: list[str] = []
        self.messages: list[Message] = []  # that the thread was seen to hold
        self._draft, self._importer = draft, importer
        self._steps = Fingerprint.of(draft.conversation.steps)
        self._note = records.digest(draft.request.note) if draft.request.note else ""

    def follow_up(self, past: History) -> tuple[Outcome, Sent]:
        """Keep the latest thread, or add to it."""
        earlier = past.sent[-1]
        held = self._importer.held(earlier.thread_id)
        if held is None or not earlier.messages.begins(held):
            raise _NewThreadError("was archived, deleted or changed in Codex")
        continued = len(held) > earlier.messages.length
        news = continued and self._has_news(earlier.thread_id, past)
        obstacle = self._obstacle(earlier)
        if not obstacle and earlier.steps == self._steps and self._note in ("", earlier.note):
            self.messages = held
            self.remarks += ["Codex has worked in it since. /from-codex brings that work back."] * news
            return "unchanged", earlier
        if news:
            advice = f"/from-codex {earlier.thread_id} brings it back"
            raise _NewThreadError(f"has work of Codex's that this conversation lacks, and so this thread. {advice}")
        if continued or obstacle:
            raise _NewThreadError(obstacle or "was continued in Codex, so nothing can be added to it")
        return self._append(earlier, held)

    def create(self) -> tuple[Outcome, Sent]:
        draft, snapshot = self._draft, self._draft.snapshot
        self.messages = snapshot.messages
        content = Fingerprint.of(snapshot.messages)
        source = records.digest(draft.request.transcript.stem, str(draft.folder), content.digest)
        if known := self._importer.earlier(source):  # as after a kill between an import and its record
            if content.begins(self._importer.held(known) or []):
                self.remarks.clear()
                return "unchanged", self._sent(Arrival(known, True), source, snapshot)
            source += "-" + os.urandom(4).hex()
        arrival = self._importer.send(source, snapshot.messages, draft.folder, draft.title)
        return "created", self._sent(arrival, source, snapshot)

    def _obstacle(self, earlier: Sent) -> str:
        draft = self._draft
        if earlier.steps != self._steps and not earlier.steps.begins(draft.conversation.steps):
            return "no longer matches the conversation, as after a compaction, a rewind or an upgrade of Leadline"
        if earlier.folder != str(draft.folder):
            return "is in another folder"
        if earlier.masking != draft.request.masking:
            return "has credentials masked" if earlier.masking else "has credentials that are not masked"
        if earlier.tokens > draft.limit or (earlier.tight and draft.limit > earlier.limit):
            return "was made for another budget"
        return ""

    def _has_news(self, thread_id: str, past: History) -> bool:
        thread = self._importer.index.thread(thread_id)
        if not thread or not thread.rollout.exists() or thread.rollout.suffix != ".jsonl":
            return thread_id not in past.brought
        talk = self._draft.conversation
        return bool(work.read(thread.rollout, talk.positions(past.brought).get(thread_id, 0)).done)

    def _append(self, earlier: Sent, held: list[Message]) -> tuple[Outcome, Sent]:
        draft, added = self._draft, None
        with suppress(UsageError):
            added = draft.since(earlier.steps.length, max(1, draft.limit - earlier.tokens))
        if not added or added.tight:
            raise _NewThreadError("has no room left in the budget")
        whole = Snapshot(
            held + added.messages,
            earlier.tokens + added.tokens,
            added.masked,
            budget.together(earlier.losses, added.losses),
            earlier.tight,
        )
        try:
            arrival = self._importer.send(earlier.source, whole.messages, draft.folder, draft.title)
        except NotArrivedError:
            raise _NewThreadError("would not take more, as when it is open in Codex") from None
        self.messages, sent = whole.messages, self._sent(arrival, earlier.source, whole)
        if arrival.thread_id == earlier.thread_id:
            return "updated", sent
        self.remarks.append("This version of Codex cannot add to the earlier thread.")
        return "created", sent

    def _sent(self, arrival: Arrival, source: str, snapshot: Snapshot) -> Sent:
        if not arrival.in_ledger:
            self.remarks.append(f"Codex did not note the import in {state.ledger()}, so it cannot add to this thread.")
        return Sent(
            thread_id=arrival.thread_id,
            source=source,
            folder=str(self._draft.folder),
            steps=self._steps,
            messages=Fingerprint.of(snapshot.messages),
            note=self._note,
            tokens=snapshot.tokens,
            limit=self._draft.limit,
            tight=snapshot.tight,
            masking=self._draft.request.masking,
            masked=snapshot.masked,
            losses=snapshot.losses,
        )
