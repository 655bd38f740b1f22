from bridge.transcripts import copies


def counted(*transcripts):
    """Each transcript is a list of key, output and whether the record is marked as a copy."""
    ranked = [[(key, copies.rank(output, is_copy)) for key, output, is_copy in records] for records in transcripts]
    return list(copies.counted(lambda: ranked, {1, 2}))


def test_the_most_output_counts_even_in_a_copy():
    assert counted([(1, 5, False), (3, 1, True)], [(1, 6, True)]) == [[False, True], [True]]


def test_among_equals_an_original_counts_and_then_the_oldest():
    assert counted([(1, 5, True), (2, 5, False)], [(1, 5, False), (2, 5, False)]) == [[False, True], [True, False]]
