"""SessionStart: begins building the private environment, so that it is ready by the first document."""

from __future__ import annotations

from ..runtime import environment
from .events import Event, Output, Reply, output


def handle(event: Event) -> Output:
    if environment.current():
        return {}
    from ..runtime import build

    failure = build.last_failure()
    build.start()
    if failure:
        return output(event, [Reply(to_user=f"{failure}\nLeadline is trying again in the background.")])
    return output(event, [Reply(to_user="Leadline is installing its libraries in the background, once.")])
