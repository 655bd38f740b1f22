import random
from types import SimpleNamespace

import pytest

from bridge.documents.readers.pdf.tables.finder import find_tables
from bridge.documents.readers.pdf.tables.geometry import Box, Drawing, Fill
from tests.documents.readers.pdf.tables.pages import LEADING, tables_in, texts, typed

STATEMENT = """
    Date     Details            Out      In
    01 Mar   Card payment     45.10
             Ref Grocer
             20250301
    02 Mar   Salary                  900.00
    03 Mar   Rent            500.00
"""
REGISTER = """
    |-------------------------------|
    | Table 2. The control register |
    |-------------------------------|
    | Name   |       Bits           |
    |        |----------------------|
    |        | 2     | 1     | 0    |
    |-------------------------------|
    | CTRL   | EN    |     MODE     |
    |        |----------------------|
    |        |       | HI    | LO   |
    |-------------------------------|
    | Source: the maker's datasheet |
    |-------------------------------|
"""


def test_a_statement_keeps_its_blank_cells_and_the_lines_of_each_payment():
    assert tables_in(STATEMENT) == [
        [
            ["Date", "Details", "Out", "In"],
            ["01 Mar", "Card payment Ref Grocer 20250301", "45.10", ""],
            ["02 Mar", "Salary", "", "900.00"],
            ["03 Mar", "Rent", "500.00", ""],
        ]
    ]


def test_a_cell_that_spans_is_repeated_and_the_title_and_source_in_the_frame_stay_outside():
    assert tables_in(REGISTER) == [
        [
            ["Name", "Bits", "Bits", "Bits"],
            ["Name", "2", "1", "0"],
            ["CTRL", "EN", "MODE", "MODE"],
            ["CTRL", "", "HI", "LO"],
        ]
    ]


def test_a_page_that_goes_on_with_a_table_keeps_its_blank_column_and_repeats_no_amount():
    assert tables_in("""
        |----------------------------|
        | Loans   |       |          |
        |----------------------------|
        | Shares  |       | 1,200.50 |
        |----------------------------|
        | Land    |       |   310.00 |
        |----------------------------|
    """) == [[["Loans", "", ""], ["Shares", "", "1,200.50"], ["Land", "", "310.00"]]]


def test_a_last_row_alone_on_its_page_keeps_its_columns():
    assert tables_in("""
        |-------------------------------------|
        | Interest |        |  12.50 | 980.00 |
        |-------------------------------------|
    """) == [[["Interest", "", "12.50", "980.00"]]]


def test_accounts_lose_their_leaders_and_keep_each_sign_with_its_amount():
    words, drawing = typed("""
                                  2025        2024
        Sales:
          Goods . . . . . .   $  4,100    $  3,900
          Services  . . . .        (25)         80
        Total . . . . . . .   $  4,075    $  3,980
    """)
    [table] = find_tables(words, drawing)
    assert texts(table)[1:] == [
        ["Sales:", "", ""],
        ["Goods", "$ 4,100", "$ 3,900"],
        ["Services", "(25)", "80"],
        ["Total", "$ 4,075", "$ 3,980"],
    ]
    assert len(table.words) == len(words)


def test_a_label_that_is_centred_on_its_rows_is_repeated_in_each():
    [rows] = tables_in("""
        Side     Town     Sales
        -----------------------
                 Alby      10.5
        North    Brig      11.0
                 Cray       9.5
        -----------------------
        South    Dun        7.0
    """)
    assert [row[0] for row in rows] == ["Side", "North", "North", "North", "South"]


def test_tables_side_by_side_are_told_apart_by_their_rules():
    assert tables_in("""
        -----------------     -----------------
        Crop        Tons      Herd        Head
        -----------------     -----------------
        Oats        12.5      Cows          40
        Rye          3.0      Goats          7
        -----------------     -----------------
    """) == [[["Crop", "Tons"], ["Oats", "12.5"], ["Rye", "3.0"]], [["Herd", "Head"], ["Cows", "40"], ["Goats", "7"]]]


def test_strips_of_shading_in_the_colour_beside_them_are_no_rules():
    words, _ = typed(STATEMENT)
    strips = [(0, 165), (165, 166), (166, 220)]
    fills = [Fill(Box(left, 0, right, LEADING), (220, 230, 250)) for left, right in strips]
    fills += [Fill(Box(71, LEADING, 72, 6 * LEADING), (255, 255, 255))]
    assert [texts(table) for table in find_tables(words, Drawing(fills=fills))] == tables_in(STATEMENT)


def test_tags_give_the_rows_and_position_gives_the_columns_of_cells_that_they_leave_out():
    words, drawing = typed("""
        Name     Home       Work
        Ann      Alby
        Lee      Cross
        Bob                 Brig
    """)
    word = {each.text: each for each in words}
    tagged = [["Name", "Home", "Work"], ["Ann Lee", "Alby Cross"], ["Bob", "Brig"]]
    [table] = find_tables(words, drawing, [[[[word[text] for text in cell.split()] for cell in row] for row in tagged]])
    assert texts(table) == [["Name", "Home", "Work"], ["Ann Lee", "Alby Cross", ""], ["Bob", "", "Brig"]]


LOOKALIKES = {
    "contents": """
        1     Scope . . . . . . . . .    1
        1.1   Terms . . . . . . . . .    2
        2     Method  . . . . . . . .    7
        3     Results . . . . . . . .   12
    """,
    "list": """
        (a)   The tenant pays the rent.
        (b)   The owner mends the roof.
        (c)   Either may give notice.
    """,
    "footnotes": """
        *     Estimated from a sample
        a     Without the islands
        b     Revised in May
    """,
    "index": """
        anchors, 12, 40      keels, 7
        berths, 3            masts, 19, 22
        cleats, 51           oars, 8
    """,
    "code": """
        int     count = 0;
        float   share = 0.5;
        char    mark = 'x';
    """,
    "prose": """
        The harbour was dredged in the     and the pilots, who had asked for
        spring, when the tides were at     it, were the first to bring a ship
        their lowest and the fleet was     across the bar without waiting for
        away on the northern grounds,      the flood as they always had done.
    """,
    "headings": """
        Item 3.    Defaults
        None.
        Item 4.    Mine Safety
        None.
        Item 5.    Other Information
    """,
    "scales": """
        400                     0.8
        300                     0.6
        200                     0.4
        100                     0.2
    """,
}


@pytest.mark.parametrize("kind", LOOKALIKES)
def test_what_only_stands_in_columns_is_no_table(kind):
    assert tables_in(LOOKALIKES[kind]) == []


def test_a_report_in_a_monospaced_font_is_a_table():
    assert tables_in(STATEMENT, monospaced=True) == tables_in(STATEMENT)


def test_a_table_whose_figures_straddle_its_columns_says_that_it_is_unsure():
    [table] = find_tables(
        *typed("""
            |------------------------|
            | Item  | Out   | In     |
            |------------------------|
            | Rent  |     500.00     |
            |------------------------|
            | Fuel  |      45.10     |
            |------------------------|
        """)
    )
    assert table.doubt == "a table whose figures do not each fall in one cell"
    assert [table.doubt for table in find_tables(*typed(REGISTER))] == [""]


def test_whatever_is_missing_or_out_of_place_tables_are_rectangles_and_no_word_is_in_two():
    chance, found = random.Random(1), 0
    for _ in range(300):
        words, drawing = typed("\n".join(chance.sample([STATEMENT, REGISTER, *LOOKALIKES.values()], 3)))
        words = [word for word in words if chance.random() < 0.85]
        for word in chance.sample(words, 5):
            word.right, word.bottom = chance.choice(((word.left, word.bottom), (word.right, word.top)))
        tables = find_tables(words, Drawing([rule for rule in drawing.rules if chance.random() < 0.9]))
        used = [id(word) for table in tables for word in table.words]
        assert len(used) == len(set(used))
        for table in tables:
            assert len(set(map(len, table.rows))) == 1
            written = {id(word) for row in table.rows for cell in row for line in cell for word in line}
            assert {word.text for word in table.words if id(word) not in written} <= {"."}
        found += len(tables)
    assert found > 50


def test_the_order_of_drawing_joins_lines_that_nothing_else_shows_to_be_one_row():
    words, _ = typed("""
        Office    Address
        North     Mill House
        Region    Alby
        South     Quay Works
        West      Old Forge
    """)
    order = "Office Address North Region Mill House Alby South Quay Works West Old Forge"
    [table] = find_tables(sorted(words, key=lambda word: order.split().index(word.text)), Drawing())
    assert texts(table)[1:] == [["North Region", "Mill House Alby"], ["South", "Quay Works"], ["West", "Old Forge"]]


def test_two_columns_of_references_under_a_running_head_are_no_table():
    words, drawing = typed("""
        Harbour Studies                            Page four
        -----------------------------------------------------------------------------
        Abel R, Cole T (2001) Tides of the Wash.   Grey P, Holt S (1998) Sand and Silt.
        Bell A, Dunn K (2004) Banks and Dredges.   Hale M, Innes J (2010) River Pilots.
        Cobb L, Eden F (1987) Lights of the East.  Jury C, Kemp D (2015) Quays of Old.
    """)
    words.sort(key=lambda word: (word.top > LEADING, word.left > 210))
    assert find_tables(words, drawing) == []


def test_rows_above_the_first_rule_are_not_all_taken_for_a_header():
    [rows] = tables_in("""
        Ann     Alby     Cook
        Bob     Brig     Clerk
        Cat     Cray     Smith
        Dan     Dun      Pilot
        -----------------------
        Eve     Eel      Nurse
    """)
    assert [row[0] for row in rows] == ["Ann", "Bob", "Cat", "Dan", "Eve"]


def test_a_gap_within_a_ruled_cell_parts_no_columns_under_one_heading():
    assert tables_in("""
        |---------------------------|
        | Crop  | Yield             |
        |---------------------------|
        | Oats  | 12.5     (40.0%)  |
        |---------------------------|
        | Rye   | 13.0     (41.5%)  |
        |---------------------------|
    """) == [[["Crop", "Yield"], ["Oats", "12.5 (40.0%)"], ["Rye", "13.0 (41.5%)"]]]


def test_a_heading_over_a_blank_column_is_not_given_to_the_labels():
    [rows] = tables_in("""
                            Note    2025    2024
        Sales                       41.0    39.5
        Wages                       12.5    11.0
    """)
    assert rows[:2] == [["", "Note", "2025", "2024"], ["Sales", "", "41.0", "39.5"]]


def test_dashes_start_the_items_of_a_cell_but_stand_for_figures_in_a_column_of_their_own():
    assert tables_in("""
        ---------------------------------------------
        Organ    Signs at birth          Cases   Note
        ---------------------------------------------
        Eyes     -   Drooping lids       12      Rare
                 -   Squint
        ---------------------------------------------
        Heart    -   Narrow valve            -   None
                 -   Murmur
        ---------------------------------------------
    """) == [
        [
            ["Organ", "Signs at birth", "Cases", "Note"],
            ["Eyes", "- Drooping lids - Squint", "12", "Rare"],
            ["Heart", "- Narrow valve - Murmur", "-", "None"],
        ]
    ]


def test_a_heading_ruled_off_from_the_middle_one_of_its_columns_covers_them_all():
    [table] = tables_in("""
                         Plan                    Other
                 ------------------------------------------------
        Office   Wages   Works   Total   Rents   Loans   Gifts
        ---------------------------------------------------------
        Roads    10.50   20.50   31.00   11.50   21.50   33.00
        Ports    12.50   22.50   35.00   13.50   23.50   37.00
    """)
    assert table[0][1:] == ["Plan"] * 3 + ["Other"] * 3


def test_the_numbers_of_the_columns_stay_in_one_row_under_headings_of_any_depth():
    [table] = tables_in("""
        |----------------------------------------|
        | Area   |     Deaths      | Rise |      |
        |        |-----------------|      |      |
        |        | Count  | Rate   |      | Fall |
        |----------------------------------------|
        | (1)    | (2)    | (3)    | (4)  | (5)  |
        |----------------------------------------|
        | North  | 120    | 2.5    | 0.1  | 0.2  |
        |----------------------------------------|
        | South  | 130    | 2.7    | 0.4  | 0.3  |
        |----------------------------------------|
    """)
    assert table[1:3] == [["Area", "Count", "Rate", "Rise", "Fall"], ["(1)", "(2)", "(3)", "(4)", "(5)"]]


def test_the_header_over_the_numbers_of_the_columns_is_kept():
    assert tables_in("""
        State   Debt     Loans     Bonds
        -----------------------------------
        1           2=        3=         4
              (3 to 4)   (a + b)
        -----------------------------------
        Assam     12.6      10.0       2.6
        Bihar     40.7      40.5       0.2
        Goa        1.4       1.0       0.4
    """)[0][0] == ["State", "Debt", "Loans", "Bonds"]


def test_a_row_of_measures_with_their_units_is_no_header():
    [table] = tables_in("""
                          Last year     This year
        -----------------------------------------
        Term of leases   11.6 years    11.4 years
        Term of loans    10.3 years    11.7 years
        -----------------------------------------
        Rate of leases          2.8           3.2
        Rate of loans           2.3           2.7
    """)
    assert [row[1] for row in table] == ["Last year", "11.6 years", "10.3 years", "2.8", "2.3"]


def test_a_label_covers_its_rows_inside_a_label_that_covers_more():
    [table] = tables_in("""
        |---------------------------------|
        | Plan | County | Insurer | Count |
        |---------------------------------|
        |      | Napa   | Alder   | 10    |
        |      |        |-----------------|
        |      |        | Birch   | 20    |
        |      |--------------------------|
        |      | Marin  | Cedar   | 35    |
        |      |        |-----------------|
        | Gold |        | Elm     | 41    |
        |      |        |-----------------|
        |      |        | Fir     | 57    |
        |      |        |-----------------|
        |      |        | Oak     | 62    |
        |      |        |-----------------|
        |      |        | Yew     | 79    |
        |---------------------------------|
    """)
    assert [row[:2] for row in table[1:]] == [["Gold", "Napa"]] * 2 + [["Gold", "Marin"]] * 5


def test_a_heading_on_its_side_reads_as_the_file_draws_it():
    words, drawing = typed("""
        |-----------------|
        | Town  |         |
        |       |         |
        |       |         |
        |       |         |
        |-----------------|
        | Alby  | 10      |
        |-----------------|
        | Brig  | 25      |
        |-----------------|
    """)
    for text, left, top, bottom in [
        ("Number", 50, 16, 46),
        ("of", 50, 4, 13),
        ("all", 62, 35, 46),
        ("voters", 62, 4, 32),
    ]:
        box = Box(left, top, left + 10, bottom)
        words.append(SimpleNamespace(**box._asdict(), text=text, bold=False, monospaced=False))
    assert texts(find_tables(words, drawing)[0])[0] == ["Town", "Number of all voters"]


def test_a_table_that_reads_from_the_right_has_its_labels_there():
    """Each word is typed here as a letter, so that the lines keep their order on the screen."""
    hebrew = str.maketrans("abcdefgh", "אבגדהוזח")
    page = """
                       aaa bbb
         ccc     ddd       eee
        12.5    30.1   fff ggg
        13.0    31.2       hhh
        14.5    32.3       abc
    """
    rows = [["ccc", "ddd", "eee"], ["12.5", "30.1", "fff ggg"], ["13.0", "31.2", "hhh"], ["14.5", "32.3", "abc"]]
    assert tables_in(page.translate(hebrew)) == [[[cell.translate(hebrew) for cell in row] for row in rows]]


def test_numbered_rows_between_two_rules_stay_rows():
    [table] = tables_in("""
        |---------------------|
        | No  | Drawing       |
        |---------------------|
        | 1   | Bedplate      |
        |---------------------|
        | 2   | Fuel system   |
        | 3   | Oil system    |
        | 4   | Air system    |
        |---------------------|
        | 5   | Crankshaft    |
        |---------------------|
        | 6   | Flywheel      |
        |---------------------|
    """)
    assert [row[0] for row in table] == ["No", "1", "2", "3", "4", "5", "6"]


def test_last_lines_of_headings_that_happen_to_repeat_make_no_groups():
    [table] = tables_in("""
        ----------------------------------------------------
                           Adapted              Extended
        Pupil     Basic    reading     Short    reading
                           scale                scale
        ----------------------------------------------------
        Ann       10.5     11.5        12.5     13.5
        Bob       20.5     21.5        22.5     23.5
    """)
    assert table[0] == ["Pupil", "Basic", "Adapted reading scale", "Short", "Extended reading scale"]


def test_wrapped_labels_that_are_drawn_cell_by_cell_are_not_running_text():
    words, drawing = typed("""
        Variable                         Assumption
        ------------------------------------------------------------------------
        Income of each person in the     Grows between one and two in a hundred
        prices of the first base year    for the whole of the period
        Receipts of the states in the    Fall in the first three years and then
        prices of the first base year    rise with the number of pupils
        Inflation                        Stays under two in a hundred
    """)
    row = {1: 0, 13: 1, 25: 1, 37: 2, 49: 2, 61: 3}
    words.sort(key=lambda word: (row[word.top], word.left > 160))
    assert [cells[0] for cells in texts(find_tables(words, drawing)[0])] == [
        "Variable",
        "Income of each person in the prices of the first base year",
        "Receipts of the states in the prices of the first base year",
        "Inflation",
    ]
