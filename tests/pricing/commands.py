"""Runs a command line in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from bridge.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        """All that was printed, however it was wrapped."""
        return " ".join((self.out + self.err).split())


def leadline(line, *more):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main.run([*line.split(), *map(str, more)])
    return Run(status, out.getvalue(), err.getvalue())
