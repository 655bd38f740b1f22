"""Takes a conversation's documents through the rules, the cache and the converter, in the time that a hook has."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ...hosts.conversation import Conversation
from ...runtime import environment
from ...system import files
from ...system.errors import LeadlineError, explain
from .. import intake
from ..mentions.prompt import Mention
from ..model import Document, Job, Outcome, Pending, failure
from ..options import PICTURES_ONLY, WAIT_SECONDS, configured
from ..pointer import Change, Notice
from . import access, tracking, watch
from .access import Request
from .tracking import Tracked

MOST_DOCUMENTS = 20
SETUP_SECONDS = 90  # once, when the first document comes before the libraries do
_SECONDS_FOR_EARLIER = 2  # a prompt that is about something else is not held up for them
_PAGES_AT_ONCE = 8


class Delivery:
    """A subagent's delivery leaves the record of a changed document as it is, so that the main model is told too."""

    def __init__(self, conversation: Conversation, *, is_subagent: bool = False) -> None:
        self._conversation, self._is_subagent = conversation, is_subagent
        self._known = tracking.load(conversation.id)
        self.doubt = conversation.permissions.doubt
        self.left_out = 0  # the documents that were past the limit

    def for_prompt(self, named: Sequence[Mention]) -> list[Notice]:
        """The documents that a prompt names, then the earlier ones that the model must hear of again."""
        rule_stamps = {path: watch.stamp(path) for path in self._conversation.permissions.sources}
        asked = {path: self.request(path, attached=attached) for path, attached in named[:MOST_DOCUMENTS]}
        earlier = (self.request(path) for path in reversed(self._known) if path not in asked)
        outdated = [each for each in earlier if not each.is_current()]
        is_awaited = bool(named) or any(self._known[each.source].stamp != tracking.UNSETTLED for each in outdated)
        notices = self.give([*asked.values(), *outdated], patient=is_awaited)
        self.left_out += len(named[MOST_DOCUMENTS:])
        if not self._is_subagent:
            tracking.settle(self._conversation.id, rule_stamps)
        return [notice for notice in notices if notice.source in asked or notice.change is not Change.NONE]

    def again(self) -> list[Notice]:
        """The latest documents, for a model that has lost their pointers or never had them."""
        latest = list(reversed(self._known))
        notices = self.give([self.request(path) for path in latest[:MOST_DOCUMENTS]], patient=False)
        self.left_out += len(latest[MOST_DOCUMENTS:])
        return notices

    def request(self, source: Path, *, attached: bool = False, pages: tuple[int, ...] = ()) -> Request:
        options = configured()._replace(pages=pages)
        return access.request(self._conversation, source, options, self._known.get(source), attached=attached)

    def give(self, requests: Sequence[Request], *, patient: bool = True) -> list[Notice]:
        """Those past the limit lose their old copies now, and are converted for the next prompt."""
        outcomes = self.convert(requests[:MOST_DOCUMENTS], patient=patient)
        outcomes += [each.refusal or Pending("is waiting for its turn") for each in requests[MOST_DOCUMENTS:]]
        notices: list[Notice] = []
        changes: dict[Path, Tracked | None] = {}
        for asked, made in zip(requests, outcomes):
            outcome, entry = access.hand_over(self._conversation, asked, made)
            if not (asked.earlier and self._is_subagent):
                changes[asked.source] = entry
            doubt = "" if asked.attached else self.doubt
            notices.append(Notice(asked.source, outcome, _change(asked, outcome, entry), doubt))
        tracking.update(self._conversation.id, dict(reversed(changes.items())))
        return notices

    def convert(self, requests: Sequence[Request], *, patient: bool = True) -> list[Outcome]:
        """The results in the cache, which the model has not been given."""
        admitted = [each.refusal or intake.admit(each.source, each.options) for each in requests]
        jobs = [item for item in admitted if isinstance(item, Job)]
        waiting = {path for path, entry in self._known.items() if entry.stamp == tracking.UNSETTLED}
        made = _run(jobs, waiting, patient=patient) if jobs else {}
        return [made[item.key] if isinstance(item, Job) else item for item in admitted]

    def add_picture(self, source: Path, page: int, target: Path) -> Outcome:
        """Make a page's picture in a copy's folder, with the next few, since pages are mostly read in order."""
        asked = self.request(source, pages=tuple(range(page, page + _PAGES_AT_ONCE)))
        (outcome,) = self.convert([asked._replace(options=asked.options._replace(engine=PICTURES_ONLY))])
        if isinstance(outcome, Document) and outcome.page_images:
            for number, picture in outcome.page_images.items():
                # Both hosts tell a picture's format from its content, so the ending may be the one that was asked for.
                files.write(target.with_name(f"page-{number}{target.suffix}"), picture.read_bytes())
            if entry := self._known.get(source):
                tracking.update(
                    self._conversation.id, {source: entry._replace(keys=[outcome.folder.name, *entry.keys])}
                )
        return outcome


def _change(asked: Request, outcome: Outcome, entry: Tracked | None) -> Change:
    if not (earlier := asked.earlier):
        return Change.NEW
    if not entry:
        return Change.REPLACED
    is_same_failure = isinstance(outcome, Document) and entry.stamp == earlier.stamp
    if entry.folder == earlier.folder and (entry.folder or is_same_failure):
        return Change.NONE
    if earlier.keys and asked.stamp != earlier.stamp and not (entry.folder and entry.keys[-1] == earlier.keys[-1]):
        return Change.EDITED
    return Change.REPLACED if earlier.folder else Change.NEW


def _run(jobs: Sequence[Job], resumed: set[Path], *, patient: bool) -> dict[str, Outcome]:
    from ..workers import background

    seconds = WAIT_SECONDS.value() if patient else min(WAIT_SECONDS.value(), _SECONDS_FOR_EARLIER)
    try:
        libraries = environment.ensure(wait=SETUP_SECONDS if patient and seconds else seconds)
        for job in jobs:
            if job.source not in resumed:
                background.forget(job)
        ready = background.collect(jobs, libraries, seconds)
    except (LeadlineError, OSError) as error:
        from ...runtime.build import StillBuildingError

        if isinstance(error, StillBuildingError):
            return {job.key: Pending("is waiting for Leadline's libraries to install") for job in jobs}
        return {job.key: Document(job.source, failure(explain(error))) for job in jobs}
    return {job.key: ready.get(job.key) or Pending("is still converting") for job in jobs}
