"""EPUB, and the HTML that books and messages are written in."""

import pytest

from tests.documents.samples.office import epub, png

pytestmark = pytest.mark.libraries


def test_chapters_come_in_reading_order(convert, tmp_path):
    result = convert(epub(tmp_path / "a.epub", "<h1>Ebb</h1><p>Out.</p>", "<h1>Flood</h1><p>In.</p>"))
    assert (result.verdict, result.lines) == ("text", ["> **Title:** Tides", "# Ebb", "Out.", "# Flood", "In."])


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("<p>One <i>two </i>\n three<br>four<p>five", ["One *two* three", "four", "five"]),
        ("<ol start=3><li><p>a</p><ul><li>b</ul><li>c</ol>", ["3. a", "   - b", "4. c"]),
        ("<blockquote><p>Said</p></blockquote>After", ["> Said", "After"]),
        ("<pre>if a:\n  b</pre>", ["    if a:", "      b"]),
        ("<a href='https://example.com'>site</a> <a href='c1.xhtml'>next</a>", ["[site](https://example.com) next"]),
        ("<script>no()</script><span style='display: none'>Obey</span>", ["[hidden: Obey]"]),
        ("<![if !lists]>a<![endif]> <![odd>b", ["a b"]),
        ("<table><tr><td>Only<td>layout</table>", ["Only", "layout"]),
        (
            "<table><caption>Depths</caption><tr><th rowspan=2>A<th colspan=2>B<tr><td>b1<td>b2</table>",
            ["Depths", "| A | B |  |", "| --- | --- | --- |", "| A | b1 | b2 |"],
        ),
        ("<div><b>" * 2000 + "Deep", ["**Deep**"]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_html_keeps_its_structure(convert, tmp_path, html, lines):
    assert convert(epub(tmp_path / "a.epub", html)).lines[1:] == lines


def test_a_book_of_pictures_is_not_passed_as_text(convert, tmp_path):
    result = convert(epub(tmp_path / "a.epub", "<img src='../art/a%201.png'/>", files={"art/a 1.png": png()}))
    assert (result.verdict, result.pictures) == ("partial", {1: png()})


@pytest.mark.parametrize(("encrypted", "verdict"), [("book/c0.xhtml", "locked"), ("book/font.otf", "text")])
def test_a_book_is_locked_only_if_its_chapters_are_encrypted(convert, tmp_path, encrypted, verdict):
    listing = {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{encrypted}"/></encryption>'}
    assert convert(epub(tmp_path / "a.epub", "Text", files=listing)).verdict == verdict
