import json
from decimal import Decimal

import pytest

from bridge.cli import main
from tests.transcripts.samples import Claude


class Report(dict):
    """The JSON of an audit."""

    def source(self, kind, name):
        (found,) = [source for source in self["sources"] if (source["kind"], source["name"]) == (kind, name)]
        return found

    def names(self, kind):
        return {source["name"] for source in self["sources"] if source["kind"] == kind}

    def findings(self, kind):
        return [finding for finding in self["findings"] if finding["kind"] == kind]

    def usd(self, *kinds):
        """Of the sources of these kinds, or of all."""
        return sum(Decimal(each["usd"] or 0) for each in self["sources"] if not kinds or each["kind"] in kinds)


@pytest.fixture
def command(capsys):
    """Runs a command line in this process, and returns its status and all that it printed."""

    def run(*argv):
        status = main.run(list(map(str, argv)))
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def audit(command):
    """Audits chats, or the whole home, and checks on the way that the sources are exactly the total."""

    def run(*chats, flags=()):
        status, printed = command("audit", *([chat.save() for chat in chats] or ["--all"]), *flags, "--json")
        assert status == 0, printed
        report = Report(json.loads(printed))
        assert report.usd() == Decimal(report["total_usd"])
        assert "dollars that were not attributed" not in report.names("unexplained")
        return report

    return run


@pytest.fixture
def chat(scratch_state):
    return Claude(scratch_state).prompt("Look at this.")
