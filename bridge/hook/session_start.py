"""SessionStart: what is done when a conversation starts, resumes or has been compacted."""

from __future__ import annotations

import os

from ..documents.conversations import watch
from ..hosts import conversation, identity
from ..limits import status_command
from ..runtime import environment
from ..system import paths
from ..usage import background
from .events import Event, Output, Reply, output


def handle(event: Event) -> Output:
    background.start()
    if identity.of_event(event) is identity.Host.CLAUDE:
        status_command.make_newest(paths.PACKAGE.parent)
    return output(event, [_documents(event), _set_up()])


def _documents(event: Event) -> Reply:
    """A compaction drops the pointers, and a host that resumes a conversation may have other rules."""
    session = conversation.id_of(event.get("session_id", ""))
    if event.get("source") == "fork":
        from . import documents

        documents.inherit(event)
    if not os.path.exists(watch.list_of(session)):
        return Reply()
    from ..documents.conversations import tracking
    from . import documents

    tracking.look_again(session)
    return documents.again(event) if event.get("source") == "compact" else Reply()


def _set_up() -> Reply:
    """The private environment is begun now, so that it is ready by the first document."""
    if environment.current():
        return Reply()
    from ..runtime import build

    failure = build.last_failure()
    build.start()
    if failure:
        return Reply(to_user=f"{failure}\nLeadline is trying again in the background.")
    return Reply(to_user="Leadline is installing its libraries in the background, once.")
