"""Which requests a report is about: those of a span of time, of some agents, and of a project."""

from __future__ import annotations

import time
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import PurePath
from typing import NamedTuple

from . import periods

END_OF_TIME = 32_504_000_000  # early in the year 3000, the last that Windows can show


class Selection(NamedTuple):
    since: int = 0  # seconds since 1970
    until: int = END_OF_TIME  # the first second that no longer counts
    agents: Sequence[str] = ()
    project: PurePath | None = None  # a folder's path or just its name, with the folders inside it

    @property
    def is_dated(self) -> bool:
        return (self.since, self.until) != (0, END_OF_TIME)

    def has_time(self, seconds: int) -> bool:
        return self.since <= seconds < self.until

    def has_agent(self, name: str) -> bool:
        return not self.agents or name in self.agents

    def has_project(self, folder: str) -> bool:
        if not self.project:
            return True
        path = PurePath(folder)
        return path.is_relative_to(self.project) or str(self.project) in path.parts

    def before(self) -> Selection | None:
        """The same selection in the span that ends where this one begins, and is as long as this one has been."""
        length = min(self.until, int(time.time())) - self.since
        if not self.since or length <= 0:
            return None
        if not isinstance(self.first, datetime):  # whole days, of which today is one, however long each is
            start = periods.start_of(self.first - (date.fromtimestamp(self.since + length - 1) - self.first), -1)
            return self._replace(since=max(1, start), until=self.since)
        return self._replace(since=max(1, self.since - length), until=self.since)

    @property
    def first(self) -> date:
        """The first day, or the moment if the span does not begin at midnight."""
        return periods.day_or_moment(self.since, self.since)

    @property
    def last(self) -> date:
        return periods.day_or_moment(self.until, self.until - 1)

    def period(self) -> str:
        """The span in words: "from 2026-07-01 to 2026-07-31", "since 2026-07-22 09:30", or "" for all of time."""
        first, last = (str(end)[: len("YYYY-MM-DD HH:MM")] for end in (self.first, self.last))
        if self.until == END_OF_TIME:
            return f"since {first}" if self.since else ""
        return f"until {last}" if not self.since else f"on {first}" if first == last else f"from {first} to {last}"
