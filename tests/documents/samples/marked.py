"""A text, a workbook and slides whose formatting changes what they say."""

import io

from tests.documents.samples.office import docx, paragraph, png, rewrite, run, table, xlsx

POINT = 12_700
BLACK_SHAPE = '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:solidFill><a:srgbClr val="000000"/></a:solidFill>'

WHITE = '<w:color w:val="FFFFFF"/>'
WATERMARK = (
    '<w:r><w:pict xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office">'
    '<v:shapetype id="_x0000_t136" coordsize="21600,21600" o:spt="136" path="m@7,l@8,m@5,21600l@6,21600e">'
    '<v:path textpathok="t"/><v:textpath on="t" fitshape="t"/></v:shapetype>'
    '<v:shape id="PowerPlusWaterMarkObject1" type="#_x0000_t136" fillcolor="silver" stroked="f" '
    'style="position:absolute;width:400pt;height:90pt;rotation:315;z-index:-251657216">'
    '<v:textpath style="font-family:Arial;font-size:1pt" string="DRAFT"/></v:shape></w:pict></w:r>'
)


def shaded(colour):
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{colour}"/>'


def cell(text="", settings="", look=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{paragraph(run(text, look))}</w:tc>"


def protocol(path):
    return docx(
        path,
        paragraph("Dose 50 ", run("m", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'), "g"),
        paragraph("Count 10", run("6", '<w:vertAlign w:val="superscript"/>')),
        paragraph("Within ", run("30", "<w:strike/>"), "45 days"),
        paragraph("Seen ", run("white", WHITE), " and ", run("small", '<w:sz w:val="2"/>')),
        paragraph(run("Banner", WHITE), settings=shaded("000080")),
        paragraph("Patient ", run("Jane Roe", '<w:color w:val="000000"/><w:highlight w:val="black"/>')),
        table(
            [cell(text, shaded("000080"), WHITE) for text in ("Site", "Arm", "State")],
            [cell("North", '<w:vMerge w:val="restart"/>'), "A", cell(settings=shaded("FF0000"))],
            [cell(settings="<w:vMerge/>"), "B", cell()],
        ),
        "End",
        header=paragraph(WATERMARK),
    )


def budget(path):
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont
    from openpyxl.styles import Font, PatternFill
    from openpyxl.workbook.defined_name import DefinedName

    def change(book):
        sheet = book.active
        sheet.title = "Plan"
        for each in sheet[1]:
            each.font, each.fill = Font(color="FFFFFF"), PatternFill("solid", fgColor="000080")
        sheet.merge_cells("A2:A3")
        sheet["B2"] = CellRichText(TextBlock(InlineFont(strike=True), "30"), "45 days")
        sheet["B3"] = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "6"))
        sheet["B4"] = CellRichText("50 ", TextBlock(InlineFont(rFont="Symbol"), "m"), "g")
        sheet["C2"].fill = PatternFill("solid", fgColor="FF0000")
        sheet["C3"].font, sheet["C4"].font = Font(strike=True), Font(color="FFFFFF")
        sheet["A4"].font, sheet["A4"].fill = Font(color="000000"), PatternFill("solid", fgColor="000000")
        rates = book.create_sheet("Rates")
        for row in ["Debt", 0.4, "=B1*2"], ["Cost", 0.05, "=B2*2"], ["WACC", "=B1*B2", "=SUM(C1:C2)+Plan!$C$3"]:
            rates.append(row)
        book.defined_names["Gearing"] = DefinedName("Gearing", attr_text="Rates!$B$1")

    return xlsx(path, [["Site", "Term", "State"], ["North"], [None, None, 300], ["Jane Roe", None, 400]], change)


def process(path):
    from pptx import Presentation
    from pptx.dml.color import RGBColor
    from pptx.util import Inches

    presentation = Presentation()
    shapes = presentation.slides.add_slide(presentation.slide_layouts[6]).shapes

    def paint(fill, colour):
        fill.solid()
        fill.fore_color.rgb = RGBColor.from_string(colour)

    def box(left, top, *texts, fill=None):
        place = [Inches(each) for each in (left, top, 2, 0.5)]
        shape = shapes.add_shape(1, *place) if fill else shapes.add_textbox(*place)
        shape.text_frame.word_wrap = True
        if fill:
            paint(shape.fill, fill)
        for text in texts:
            shape.text_frame.paragraphs[0].add_run().text = text
        return shape

    def fonts(shape):
        return [each.font for each in shape.text_frame.paragraphs[0].runs]

    _, micro, _, power = fonts(box(0, 0, "50 ", "m", "g 10", "6"))
    micro.name = "Symbol"
    power._element.set("baseline", "30000")
    fonts(box(3, 0, "30", "45 days"))[0]._element.set("strike", "sngStrike")
    order, ship = box(0, 2, "Order", fill="000080"), box(4, 2, "Ship", fill="000080")
    for shape in box(6, 0, "white"), order:
        paint(fonts(shape)[0].fill, "FFFFFF")
    box(12, 0, "off the slide")
    box(0, 1, "Jane Roe")
    shapes.add_shape(1, 0, Inches(0.9), Inches(2.5), Inches(0.8))
    paint(shapes[-1].fill, "000000")
    line = shapes.add_connector(1, 0, 0, 0, 0)
    line.begin_connect(order, 3)
    line.end_connect(ship, 1)
    outline = line.line._get_or_add_ln()
    outline.append(outline.makeelement(outline.tag.replace("}ln", "}tailEnd"), type="triangle"))
    grid = shapes.add_table(3, 3, 0, Inches(4), Inches(6), Inches(1.5)).table
    for row, texts in enumerate([["Site", "Arm", "State"], ["North", "A", ""], ["", "B", "open"]]):
        for column, text in enumerate(texts):
            grid.cell(row, column).text = text
    grid.cell(1, 0).merge(grid.cell(2, 0))
    paint(grid.cell(1, 2).fill, "FF0000")
    presentation.save(path)
    return path


def redacted(path):
    """Black boxes hide Jane Roe, and a part of a screenshot. On the last two slides they are decoration."""
    from pptx import Presentation
    from pptx.dml.color import RGBColor
    from pptx.util import Inches

    presentation = Presentation()

    def slide(title, body=None):
        shapes = presentation.slides.add_slide(presentation.slide_layouts[1 if body else 5]).shapes
        shapes.title.text = title
        if body:
            shapes.placeholders[1].text = body
        return shapes

    def black(shapes, *place, text=""):
        shape = shapes.add_shape(1, *map(Inches, place))
        shape.fill.solid()
        shape.fill.fore_color.rgb = RGBColor(0, 0, 0)
        shape.text = text

    def write(shapes, text, *place):
        frame = shapes.add_textbox(*map(Inches, place)).text_frame
        frame.word_wrap, frame.text = True, text

    black(slide("Placeholder", "Paid to Jane Roe"), 2.2, 1.8, 2, 0.5)
    write(shapes := slide("Labelled"), "Paid to Jane Roe", 1, 3, 6, 0.5)
    black(shapes, 1.9, 3, 1.5, 0.4, text="Withheld")
    group = (shapes := slide("Group")).add_group_shape()
    write(group.shapes, "Paid to Jane Roe", 1, 2, 6, 0.5)
    write(group.shapes, "In May", 1, 3, 6, 0.5)
    group.top = Inches(5)
    black(shapes, 1.9, 5, 1.5, 0.4)
    grid = (shapes := slide("Table")).add_table(1, 2, *map(Inches, (1, 3, 6, 0.5))).table
    grid.cell(0, 0).text, grid.cell(0, 1).text = "Paid to", "Jane Roe"
    black(shapes, 4.1, 3.05, 1.5, 0.35)
    for title, place in ("Screenshot", (2, 3, 1.5, 0.3)), ("Caption", (1, 5.5, 4, 0.5)):
        (shapes := slide(title)).add_picture(io.BytesIO(png(len(title), 16)), *map(Inches, (1, 2, 4, 4)))
        black(shapes, *place)
    black(shapes := slide("Decoration", "Run this"), 0.5, 1.4, 9, 0.05)
    black(shapes, 1, 4, 8, 2, text="make all")
    presentation.save(path)
    return path


def statement(path):
    """Black boxes are drawn over Jane Roe and John Doe. The others are a rule and a background."""

    def box(top, height, behind=0):
        size = f'cx="{60 * POINT}" cy="{height * POINT}"'
        shapes = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
        return (
            f'<w:r><mc:AlternateContent xmlns:wps="{shapes}"><mc:Choice Requires="wps"><w:drawing>'
            f'<wp:anchor behindDoc="{behind}" simplePos="0" relativeHeight="2" locked="0" layoutInCell="1" '
            'allowOverlap="1"><wp:simplePos x="0" y="0"/>'
            f'<wp:positionH relativeFrom="column"><wp:posOffset>{36 * POINT}</wp:posOffset></wp:positionH>'
            f'<wp:positionV relativeFrom="paragraph"><wp:posOffset>{top * POINT}</wp:posOffset></wp:positionV>'
            f'<wp:extent {size}/><wp:wrapNone/><wp:docPr id="{height}" name="Box {height}"/>'
            f'<a:graphic><a:graphicData uri="{shapes}"><wps:wsp><wps:cNvSpPr/><wps:spPr>'
            f'<a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>{BLACK_SHAPE}</wps:spPr><wps:bodyPr/></wps:wsp>'
            "</a:graphicData></a:graphic></wp:anchor></w:drawing></mc:Choice></mc:AlternateContent></w:r>"
        )

    return docx(
        path,
        paragraph(box(12, 2), "Statement"),
        paragraph("Paid to Jane Roe", box(-1, 14)),
        "In May",
        paragraph(box(11, 15)),
        "Seen by John Doe",
        paragraph(box(0, 16, behind=1), "End"),
    )


def payroll(path):
    """Each black box is its first column and row and its last, each followed by an offset in points."""
    from openpyxl.chart import BarChart

    rows = [["Name", "Pay", "Site"], ["Ada", 900, "North"], ["Bo", 800, "South"], ["Approved by Jane Roe"]]
    a_little_past_b2, over_b4, rule = (1, 0, 0, 13, 2, 2, 2, 2), (1, 5, 3, 0, 2, 0, 4, 0), (0, 0, 2, 5, 3, 0, 2, 7)

    def change(book):
        book.active.add_chart(BarChart())  # so that the sheet has a drawing

    def anchor(numbers):
        names = ("col", "colOff", "row", "rowOff") * 2
        tags = [f"<{name}>{value * POINT if 'Off' in name else value}</{name}>" for name, value in zip(names, numbers)]
        places = f"<from>{''.join(tags[:4])}</from><to>{''.join(tags[4:])}</to>"
        return f"<twoCellAnchor>{places}<sp><spPr>{BLACK_SHAPE}</spPr></sp><clientData/></twoCellAnchor>"

    anchors, schemas = (
        "".join(map(anchor, (a_little_past_b2, over_b4, rule))),
        "http://schemas.openxmlformats.org/drawingml/2006",
    )
    drawing = f'<wsDr xmlns="{schemas}/spreadsheetDrawing" xmlns:a="{schemas}/main">{anchors}</wsDr>'
    xlsx(path, rows, change)
    return rewrite(path, lambda parts: parts.update({"xl/drawings/drawing1.xml": drawing}))
