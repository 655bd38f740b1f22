"""Takes the documents of one prompt through the rules, the cache and the converter, in the time that a hook has."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..hosts.conversation import Conversation
from ..runtime import environment
from ..system.errors import LeadlineError, explain
from . import access, intake
from .mentions.prompt import Mention
from .model import Document, Job, Options, Outcome, Pending, Withheld, failure
from .options import WAIT_SECONDS, configured

MOST_DOCUMENTS = 20
SETUP_SECONDS = 90  # once, when the first document comes before the libraries do
_SECONDS_FOR_EARLIER = 2  # a prompt that is about something else is not held up for them


def deliver(
    conversation: Conversation, named: Sequence[Mention], earlier: Sequence[Mention], pages: tuple[int, ...] = ()
) -> dict[Mention, Outcome]:
    """`earlier` are the documents that were pending at the last prompt."""
    options = configured()._replace(pages=pages)
    attached = {mention.path for mention in (*named, *earlier) if mention.attached}
    paths = list(dict.fromkeys(mention.path for mention in (*named, *earlier)))[:MOST_DOCUMENTS]
    admitted = {(mention := Mention(path, path in attached)): _admit(conversation, mention, options) for path in paths}
    jobs = [item for item in admitted.values() if isinstance(item, Job)]
    patient = not {job.source for job in jobs}.isdisjoint(mention.path for mention in named)
    made = _convert(jobs, {mention.path for mention in earlier}, patient=patient) if jobs else {}
    outcomes: dict[Mention, Outcome] = {}
    for mention, item in admitted.items():
        outcome = made[item.key] if isinstance(item, Job) else item
        if isinstance(outcome, Document):
            outcome = access.place(conversation, outcome._replace(source=mention.path), attached=mention.attached)
        outcomes[mention] = outcome
    return outcomes


def _admit(conversation: Conversation, mention: Mention, options: Options) -> Withheld | Document | Job:
    return access.check(conversation, mention.path, attached=mention.attached) or intake.admit(mention.path, options)


def _convert(jobs: Sequence[Job], resumed: set[Path], *, patient: bool) -> dict[str, Outcome]:
    from .workers import background

    seconds = WAIT_SECONDS.value() if patient else min(WAIT_SECONDS.value(), _SECONDS_FOR_EARLIER)
    try:
        libraries = environment.ensure(wait=SETUP_SECONDS if patient and seconds else seconds)
        for job in jobs:
            if job.source not in resumed:
                background.forget(job)
        ready = background.collect(jobs, libraries, seconds)
    except (LeadlineError, OSError) as error:
        from ..runtime.build import StillBuildingError

        if isinstance(error, StillBuildingError):
            return {job.key: Pending("is waiting for Leadline's libraries to install") for job in jobs}
        return {job.key: Document(job.source, failure(explain(error))) for job in jobs}
    return {job.key: ready.get(job.key) or Pending("is still converting") for job in jobs}
