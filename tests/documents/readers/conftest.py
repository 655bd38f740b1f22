from pathlib import Path
from typing import NamedTuple

import pytest

from bridge.documents.model import Conversion, Options


class Result(NamedTuple):
    conversion: Conversion
    folder: Path

    @property
    def verdict(self):
        return self.conversion.verdict.value

    @property
    def text(self):
        name = self.conversion.markdown
        return (self.folder / name).read_text(encoding="utf-8") if name else ""

    @property
    def lines(self):
        return [line for line in self.text.splitlines() if line]

    @property
    def cells(self):
        return (self.folder / self.conversion.cells).read_text(encoding="utf-8")

    @property
    def notes(self):
        return " ".join(self.conversion.notes)

    @property
    def pictures(self):
        return {number: (self.folder / name).read_bytes() for number, name in self.conversion.page_images.items()}


@pytest.fixture
def convert(tmp_path_factory):
    """Converts and grades a file as the child process does. Keywords are options."""
    from bridge.documents import pipeline

    def run(path, **options):
        folder = tmp_path_factory.mktemp("converted")
        return Result(pipeline.convert(path, folder, Options(**options)), folder)

    return run
