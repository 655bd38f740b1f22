"""Reading order, paragraphs, headings, lists and code."""

import random
import re
import textwrap

import pytest

from tests.documents.samples.pdf import Page, build, glyphs, paragraph, prose, text

pytestmark = pytest.mark.libraries


@pytest.mark.parametrize("seed", range(12))
def test_columns_are_read_in_order_however_they_are_drawn_and_turned(read, seed):
    choose = random.Random(seed)
    count, size = choose.randint(1, 3), choose.choice([8, 9, 10])
    parts, lines = [prose(40, seed)], paragraph(prose(40, seed), 50, 740, 100, size=size).splitlines(True)
    for column in range(count):
        parts.append(prose(choose.randrange(60, 130, 10), f"{seed} {column}"))
        letters = int((510 / count - 20) / (0.53 * size))
        lines += paragraph(parts[-1], 50 + 510 // count * column, 660, letters, size=size).splitlines(True)
    parts.append(prose(40, -seed - 1))
    lines += paragraph(parts[-1], 50, 120, 100, size=size).splitlines(True)
    if seed % 3 == 1:
        lines.sort(key=lambda line: -int(line.split()[7]))
    elif seed % 3 == 2:
        choose.shuffle(lines)
    turn = choose.choice(["1 0 0 1 0 0", "0 1 -1 0 792 0", "-1 0 0 -1 612 792", "0 -1 1 0 0 612"])
    page = Page(f"{turn} cm " + "".join(lines), entries=f"/MediaBox[0 0 800 800]/Rotate {90 * choose.randrange(4)}")
    conversion, markdown = read(build([page]))
    assert (markdown.split()[4:], conversion.doubtful_pages) == (" ".join(parts).split(), ())


def test_wrapped_lines_are_joined_and_ended_lines_are_not(read):
    address = "".join(text(line, y=740 - 14 * at) for at, line in enumerate(["Ada Byron", "4 Mill Lane", "Whitby"]))
    _, markdown = read(build([Page(address + paragraph(prose(60, 1), y=660) + paragraph(prose(50, 2), y=560))]))
    assert markdown.strip().split("\n\n")[1:] == ["Ada Byron\n4 Mill Lane\nWhitby", prose(60, 1), prose(50, 2)]


@pytest.mark.parametrize(
    ("head", "tail", "whole"), [("navi-", "gation", "navigation"), ("well-", "known", "well-known")]
)
def test_a_word_that_is_broken_at_the_end_of_a_line_is_whole(read, head, tail, whole):
    lines = [f"The pilots of the estuary keep a careful record of the {head}", f"{tail} hazards that they meet."]
    assert f"the {whole} hazards" in read(build([Page(text(lines[0]) + text(lines[1], y=706))]))[1]


def test_lists_keep_their_numbers_and_their_depth(read):
    items = [(72, "1.", "Cast off"), (96, "•", "Bow line"), (96, "•", "Stern line"), (72, "2.", "Steer north")]
    content = "".join(text(f"{sign} {words}", x, 700 - 14 * at) for at, (x, sign, words) in enumerate(items))
    assert "1. Cast off\n   - Bow line\n   - Stern line\n2. Steer north" in read(build([Page(content)]))[1]


def test_code_keeps_its_lines_and_indentation(read):
    code = ["def depth(chart):", "    # in metres", "    return chart.soundings[0]"]
    content = "".join(
        text(line.strip(), 72 + 6 * (len(line) - len(line.strip())), 500 - 12 * at, 10, "C")
        for at, line in enumerate(code)
    )
    assert "```\n{}\n```".format("\n".join(code)) in read(build([Page(paragraph(prose(80)) + content)]))[1]


def test_numbers_and_latin_words_keep_their_direction_in_hebrew(read):
    seen, alphabet = ".2024 תנשב PDF 1,250.50 ריחמה", " .,01245PDFבהחימנרשת"
    content = glyphs([alphabet.index(letter) + 1 for letter in seen])
    assert "המחיר PDF 1,250.50 בשנת 2024." in read(build([Page(content)], alphabet=alphabet))[1]


def titles(markdown):
    return re.findall(r"(?m)^( *)- line \d+: (.*?) \(page", markdown.partition("end of outline")[0])


def test_the_outline_of_a_report_has_its_items_and_statements_and_no_page_numbers(read):
    def page(number):
        heads = {1: "PART I", 2: "Item 1. Business", 20: "Item 8. Financial Statements", 22: "BALANCE SHEETS"}
        content = text(heads[number], y=740, font="B") if number in heads else ""
        for at, top in enumerate((700, 500, 300)):
            content += text(f"Topic {number}{'abc'[at]} in brief", y=top, font="B")
            content += paragraph(prose(60, f"{number} {at}"), y=top - 24)
        return Page(content + text(str(number), 300, 40, 14, "B"))

    found = [title for _, title in titles(read(build(map(page, range(1, 41))))[1])]
    assert [title for title in found if "Topic" not in title] == [
        "PART I",
        "Item 1. Business",
        "Item 8. Financial Statements",
        "BALANCE SHEETS",
    ]


def test_bookmarks_come_first_whether_or_not_their_titles_are_printed(read, tmp_path):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(tmp_path / "marked.pdf"))
    for number, (title, level) in enumerate([("Tides", 0), ("Neaps", 1), ("Not printed", 1), ("Winds", 0)]):
        canvas.bookmarkPage(title)
        canvas.addOutlineEntry(title, title, level)
        canvas.drawString(72, 800, f"{number + 1} {title}" * (title != "Not printed"))
        for row, line in enumerate(textwrap.wrap(prose(900, number), 150)):
            canvas.setFontSize(7)
            canvas.drawString(72, 770 - 9 * row, line)
        canvas.showPage()
    canvas.save()
    found = titles(read((tmp_path / "marked.pdf").read_bytes())[1])
    assert found == [("", "1 Tides"), ("  ", "2 Neaps"), ("  ", "Not printed"), ("", "4 Winds")]


@pytest.mark.parametrize(("step", "lift"), [(14, 0), (24, 3)])
def test_the_values_of_a_printed_form_stay_with_their_labels(read, step, lift):
    pairs = [("Full name", "Ada Byron"), ("Home town", "Whitby"), ("Employer", "Tern Ltd")]
    labels = "".join(text(label, 72, 700 - step * at) for at, (label, _) in enumerate(pairs))
    values = "".join(text(value, 200, 700 + lift - step * at, font="T") for at, (_, value) in enumerate(pairs))
    _, markdown = read(build([Page(labels + values)]))
    assert all(re.search(f"{label}[ |]+{value}", markdown) for label, value in pairs)


def test_a_large_initial_starts_its_word(read):
    content = text("T", 72, 662, 48) + paragraph(f"he {prose(40)}", 104, width=70)
    assert f"\nThe {prose(40)[:50]}" in read(build([Page(content)]))[1]


@pytest.mark.parametrize(("printed", "step"), [("SOURCE", 9), ("A B C D", 6)])
def test_letters_that_are_placed_one_by_one_are_parted_only_by_spaces(read, printed, step):
    content = "".join(text(letter, 72 + step * at, size=10, font="C") for at, letter in enumerate(printed))
    assert f"\n{printed}\n" in read(build([Page(content)]))[1]
