import random
import re

import pytest

from bridge.documents.outline import MOST_ENTRIES, with_outline
from tests.documents.samples.pdf import prose

FILLER = f"{prose(100)}\n\n"


def entries(markdown):
    """Each title in the outline, with the line that it points to."""
    lines = markdown.split("\n")
    listed = re.findall(r"(?m)^ *- line (\d+): (.*?)(?: \(page \d+\))?$", markdown.partition("end of outline")[0])
    return [(title, lines[int(number) - 1]) for number, title in listed]


def test_a_short_document_has_no_outline():
    assert with_outline("# One\n\n# Two\n") == "# One\n\n# Two\n"


def test_the_outline_is_nested_and_names_pages():
    body = f"<!-- page 1 -->\n# Tides\n{FILLER * 40}<!-- page 2 -->\n### Neaps\n# Winds\n"
    outline, _, rest = with_outline(body).partition("<!-- end of outline -->\n\n")
    assert outline.splitlines()[1:] == [
        "- line 8: Tides (page 1)",
        "  - line 90: Neaps (page 2)",
        "- line 91: Winds (page 2)",
    ]
    assert rest == body


def test_comments_in_code_and_running_heads_are_not_listed():
    body = f"# Start\n```sh\n# a comment\n```\n{f'# Harbour Rules{chr(10)}{FILLER * 5}' * 9}# End\n"
    assert [title for title, _ in entries(with_outline(body))] == ["Start", "End"]


def test_without_headings_it_lists_pages():
    found = entries(with_outline("".join(f"<!-- page {number} -->\n{FILLER * 20}" for number in range(1, 30))))
    assert len(found) > 3
    assert all(line == f"<!-- {title} -->" for title, line in found)


@pytest.mark.parametrize("seed", range(20))
def test_every_line_number_is_right_and_the_outline_is_short(seed):
    choose = random.Random(seed)
    between = [FILLER, "form\ffeed\n", "line\u2028separator\n", "```\n# code\n```\n", "\n\n\n"]
    sections = (
        f"{'#' * choose.randint(1, 4)} Part {number}\n{FILLER}{choose.choice(between)}"
        for number in range(choose.randint(40, 900))
    )
    found = entries(with_outline("".join(sections)))
    assert 2 <= len(found) <= MOST_ENTRIES
    assert all(line.lstrip("# ") == title for title, line in found)
