import pytest

from bridge.cli import parsing
from bridge.hook import arguments

NOTE = 'check that --no-mask works,\n then git commit -m "fix  it" in C:\\a\\ b, don\'t --json'


def parsed(verb, typed):
    return parsing.parse([verb, *arguments.for_verb(verb, typed)])


@pytest.mark.parametrize("verb", ["to-codex", "from-codex"])
@pytest.mark.parametrize("before", ["", "--open none ", "--budget=5k  --open 'none' -- "])
@pytest.mark.parametrize("note", [NOTE, '"quoted" words', "- a list", "add a test", ""])
def test_a_note_arrives_as_typed_and_options_count_only_before_it(verb, before, note):
    args = parsed(verb, before + note)
    assert (args.note, args.mask, args.json, args.open) == (note, None, False, "none" if before else None)


def test_a_thread_may_stand_among_the_options_of_from_codex():
    args = parsed("from-codex", "--no-mask 7b384520 --budget 5k 12345 is the port")
    assert (args.thread, args.mask, args.budget, args.note) == ("7b384520", "off", "5k", "12345 is the port")
