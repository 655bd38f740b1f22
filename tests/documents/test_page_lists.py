import random

from bridge.documents import page_lists


def test_any_set_of_pages_is_read_back_as_it_was_written():
    chance = random.Random(1)
    for _ in range(300):
        pages = tuple(sorted(chance.sample(range(1, 60), chance.randint(1, 40))))
        assert page_lists.parse(page_lists.ranges(pages, most=60)) == pages


def test_a_long_list_counts_what_it_leaves_out():
    assert page_lists.ranges([9, 1, 2, 3, 5, 10, 12], most=2) == "1-3, 5 and 3 more"
