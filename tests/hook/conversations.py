"""What the tests of the document hooks share."""

import json
import re
from pathlib import Path

from tests.documents.samples import pdf
from tests.rig import Tool

WORDS = "The harbour dues rise in March."


def save(path, content=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pdf.memo(WORDS) if content is None else content)
    return path


def rules(home, **permissions):
    save(home.path / ".claude/settings.json", json.dumps({"permissions": permissions}).encode())


def paths_in(text):
    return [Path(found) for found in re.findall(r"`(/[^`]+\.(?:md|png|csv))`", text)]


def markdown_anywhere(home, words=WORDS):
    return [path for path in home.root.rglob("*.md") if words in path.read_text()]


def then_read(ask, sent, *flags):
    return ask("Go on.", "--continue", *flags, calls=[Tool("Read", file_path=str(paths_in(sent)[-1]))])
