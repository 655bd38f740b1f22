"""What features ask of the private environment: its libraries, built first if need be."""

from __future__ import annotations

from ..system.errors import LeadlineError
from .installed import Environment, came_with_libraries, current, folder, was_started_for_libraries

__all__ = ["Environment", "OtherPythonError", "came_with_libraries", "current", "ensure", "folder", "require"]


class OtherPythonError(Exception):
    """The command must start again in the environment's interpreter. The entry points see to that."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment


def ensure(wait: float | None = None) -> Environment:
    """The environment, built first if need be.

    With `wait`, the build runs in the background and goes on after that many seconds, when this raises.
    """
    if found := current():
        return found
    from . import build

    return build.in_foreground() if wait is None else build.in_background(wait)


def require() -> None:
    """Call this before importing the second layer, and before printing anything or reading stdin."""
    if (found := ensure()).activate():
        return
    if not was_started_for_libraries():
        raise OtherPythonError(found)
    from . import build

    # This is the recorded interpreter, so an update has changed it in place. Starting it again would never end.
    if not build.in_foreground(again=True).activate():
        raise LeadlineError("Python was updated, so Leadline has set up its libraries anew. Run the command again.")
