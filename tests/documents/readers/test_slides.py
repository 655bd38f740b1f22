"""Presentations: PPTX, PPT and ODP."""

import io

import pytest

from tests.documents.samples import office
from tests.documents.samples.office import INCH, pptx, scanned_slide
from tests.documents.samples.saved import sample

pytestmark = pytest.mark.libraries


@pytest.mark.parametrize("kind", ["pptx", "ppt", "odp"])
def test_every_format_keeps_the_whole_briefing(convert, tmp_path, kind):
    result = convert(sample(tmp_path / f"briefing.{kind}"))
    assert result.lines == [
        "<!-- slide 1 -->",
        "## Slide 1: Soundings",
        "| Berth | Depth |",
        "| --- | --- |",
        "| North | 12 |",
        "> **Speaker notes:** Mention the tide.",
        "<!-- slide 2 -->",
        "## Slide 2 (hidden): Fallback plan",
        "<!-- slide 3 -->",
        "## Slide 3",
        "[Picture]",
    ]
    assert (result.verdict, result.conversion.pages, result.conversion.unreadable_pages) == ("partial", 3, (3,))
    assert result.pictures[3].startswith(b"\x89PNG")


def test_a_deck_of_pictures_is_unreadable_even_if_they_are_all_the_same(convert, tmp_path):
    result = convert(pptx(tmp_path / "a.pptx", scanned_slide, scanned_slide, scanned_slide))
    assert (result.verdict, result.conversion.unreadable_pages) == ("unreadable", (1, 2, 3))
    assert result.pictures == dict.fromkeys([1, 2, 3], office.png())


def titled_picture(slide):
    slide.shapes.title.text = "Results"
    scanned_slide(slide)


def test_a_title_over_a_large_picture_is_doubtful_unless_it_is_the_decks_background(convert, tmp_path):
    assert convert(pptx(tmp_path / "a.pptx", "Intro", titled_picture)).conversion.doubtful_pages == (2,)
    result = convert(pptx(tmp_path / "b.pptx", *[titled_picture] * 3))
    assert (result.verdict, result.conversion.doubtful_pages, result.pictures) == ("text", (), {})


def test_all_pictures_of_a_slide_are_in_its_one_image(convert, tmp_path):
    from PIL import Image

    def two(slide):
        scanned_slide(slide, 1)
        scanned_slide(slide, 2)

    assert Image.open(io.BytesIO(convert(pptx(tmp_path / "a.pptx", two)).pictures[1])).size == (120, 240)


def test_an_empty_slide_is_not_unreadable(convert, tmp_path):
    assert convert(pptx(tmp_path / "a.pptx", "")).verdict == "blank"
    assert convert(pptx(tmp_path / "b.pptx", "One", "")).verdict == "text"


def test_chart_data_and_grouped_text_are_kept(convert, tmp_path):
    from pptx.chart.data import CategoryChartData
    from pptx.enum.chart import XL_CHART_TYPE

    def fill(slide):
        data = CategoryChartData(number_format="0%")
        data.categories = ["May", "June"]
        data.add_series("Full", [0.25, None])
        slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, INCH, INCH, data)
        slide.shapes.add_group_shape().shapes.add_group_shape().shapes.add_textbox(0, 0, INCH, INCH).text = "Deep"

    lines = convert(pptx(tmp_path / "a.pptx", fill)).lines
    assert lines[2:] == ["**Chart (bar)**", "|  | Full |", "| --- | --- |", "| May | 25% |", "| June |  |", "Deep"]


def with_part(path, kind, xml, shape=""):
    """Links one more part to the first slide."""

    def change(parts):
        link = f'<Relationship Id="more" Type="{office.RELATIONS}/{kind}" Target="../more.xml"/></Relationships>'
        links, slide = "ppt/slides/_rels/slide1.xml.rels", "ppt/slides/slide1.xml"
        parts[links] = parts[links].replace(b"</Relationships>", link.encode())
        parts[slide] = parts[slide].replace(b"</p:spTree>", f"{shape}</p:spTree>".encode())
        parts["ppt/more.xml"] = xml

    return office.rewrite(path, change)


def test_comments_and_replies_are_kept(convert, tmp_path):
    body = "<txBody><p><r><t>{}</t></r></p></txBody>".format
    thread = f"<cm><replyLst><reply>{body('Agreed')}</reply></replyLst>{body('Too deep')}</cm>"
    path = with_part(pptx(tmp_path / "a.pptx", "One"), "comments", f"<cmLst>{thread}<cm><text>Old</text></cm></cmLst>")
    assert convert(path).lines[2:] == ["> **Comment:** Too deep", "> **Reply:** Agreed", "> **Comment:** Old"]


def test_a_diagram_becomes_a_nested_list(convert, tmp_path):
    points = "".join(f'<pt modelId="{name}"><t><p><r><t>{name}</t></r></p></t></pt>' for name in ("Mate", "Captain"))
    edges = '<cxn srcId="top" destId="Captain"/><cxn srcId="Captain" destId="Mate"/>'
    xml = f'<dataModel><ptLst><pt modelId="top" type="doc"/>{points}</ptLst><cxnLst>{edges}</cxnLst></dataModel>'
    path = with_part(
        pptx(tmp_path / "a.pptx", "Crew"), "diagramData", xml, '<p:graphicFrame><relIds dm="more"/></p:graphicFrame>'
    )
    assert convert(path).lines[2:] == ["**Diagram**", "- Captain", "   - Mate"]


def test_a_missing_slide_is_named_and_the_rest_are_read(convert, tmp_path):
    path = office.rewrite(pptx(tmp_path / "a.pptx", "One", "Two"), lambda parts: parts.pop("ppt/slides/slide1.xml"))
    result = convert(path)
    assert (result.verdict, result.conversion.unreadable_pages, result.lines[-1]) == (
        "partial",
        (1,),
        "## Slide 2: Two",
    )
