import random

import pytest

from bridge.sync import block, markdown
from bridge.system.errors import LeadlineError

PIECES = ["word", " ", "\n", "\n\n", "é", "```", "<!--", "-->", "\n<!-- leadline:end -->\n", "@a.md", "---\n", "    "]


def test_any_text_goes_in_and_comes_out_leaving_the_users_bytes():
    chance = random.Random(1)
    for _ in range(500):
        own = "".join(chance.choices(["Mine", "\n", "\r\n", "é"], k=chance.randrange(6))).encode()
        written = "Start\n" + "".join(chance.choices(PIECES, k=12))
        text = block.without_markers(markdown.read(written).text)
        content = block.split(own).with_text(text)
        assert block.split(content).with_text(text) == content
        assert block.split(content).with_text("") == own


def test_a_checkout_with_other_line_ends_is_no_edit():
    content = block.split(b"Mine\n").with_text("One\ntwo").replace(b"\n", b"\r\n")
    assert block.split(content).with_text("One\ntwo") == content


def test_a_change_of_indentation_alone_is_written():
    content = block.split(b"").with_text("- one\n- two")
    assert b"\n  - two" in block.split(content).with_text("- one\n  - two")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [(b"<!-- leadline:end -->", b"", "pair up"), (b"format=1", b"format=2", "newer"), (b"Text", b"T\0", "UTF-8")],
)
def test_a_block_that_is_not_as_written_is_refused(old, new, named):
    with pytest.raises(LeadlineError, match=named):
        block.split(block.split(b"").with_text("Text").replace(old, new))
