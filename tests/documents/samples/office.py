"""Generated Office files, mail and archives. Each function writes one at `path` and returns the path.

`docx`, `epub`, `eml`, `archive` and `png` need only the standard library.
"""

import io
import random
import struct
import zipfile
import zlib
from email.message import EmailMessage

from tests.documents.samples.compound import compound

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    f'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:r="{RELATIONS}"'
)
INCH = 914_400


def png(seed=0, side=120):
    """Noise, so that it is too large to be taken for an icon."""
    noise = random.Random(seed)
    rows = b"".join(b"\0" + noise.randbytes(side) for _ in range(side))
    chunks = [
        (b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)),
        (b"IDAT", zlib.compress(rows)),
        (b"IEND", b""),
    ]
    packed = (
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data)) for kind, data in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(packed)


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return path


def rewrite(path, change):
    """Passes a zipped file's parts, by name, to `change`, and saves what it made of them."""
    with zipfile.ZipFile(path) as packed:
        parts = {name: packed.read(name) for name in packed.namelist()}
    change(parts)
    return archive(path, parts)


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, settings=""):
    """Of texts, or of XML."""
    inside = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{settings}</w:pPr>{inside}</w:p>"


def table(*rows):
    cells = (
        "".join(text if text.startswith("<") else f"<w:tc>{paragraph(text)}</w:tc>" for text in row) for row in rows
    )
    grid = '<w:gridCol w:w="2000"/>' * max(map(len, rows))
    return f"<w:tbl><w:tblGrid>{grid}</w:tblGrid>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def picture(width=6.0, height=8.0, description=""):
    """A run that shows the document's picture at that many inches."""
    size = f'cx="{int(width * INCH)}" cy="{int(height * INCH)}"'
    return (
        f'<w:r><w:drawing><wp:inline><wp:extent {size}/><wp:docPr id="1" name="p" descr="{description}"/><a:graphic>'
        '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic><pic:blipFill>'
        f'<a:blip r:embed="image"/></pic:blipFill><pic:spPr><a:xfrm><a:ext {size}/></a:xfrm></pic:spPr></pic:pic>'
        "</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )


def docx(path, *blocks, files=(), **parts):
    """Blocks are texts or XML. `parts` are the insides of comments, footnotes, header, footer, numbering or styles.

    `files` maps a relationship's kind, which is also its id, to the name and content of another part.
    """
    body = "".join(block if block.startswith("<") else paragraph(block) for block in blocks)
    margins = "".join(
        f'<w:{kind}Reference w:type="default" r:id="{kind}"/>' for kind in ("header", "footer") if kind in parts
    )
    linked = {"image": ("media/image.png", png())} if 'r:embed="image"' in body else {}
    for kind, inside in parts.items():
        tag = {"header": "hdr", "footer": "ftr"}.get(kind, kind)
        linked[kind] = f"{kind}.xml", f"<w:{tag} {NAMESPACES}>{inside}</w:{tag}>"
    linked.update(files)
    document = f"<w:document {NAMESPACES}><w:body>{body}<w:sectPr>{margins}</w:sectPr></w:body></w:document>"
    word = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = {"document": "document.main", **{kind: kind for kind in parts}}
    return archive(
        path,
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="png" ContentType="image/png"/>'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            + "".join(
                f'<Override PartName="/word/{name}.xml" ContentType="{word}.{kind}+xml"/>'
                for name, kind in types.items()
            )
            + "</Types>",
            "_rels/.rels": _relationships({"officeDocument": "word/document.xml"}),
            "word/document.xml": document,
            "word/_rels/document.xml.rels": _relationships({kind: name for kind, (name, _) in linked.items()}),
            **{f"word/{name}": content for name, content in linked.values()},
        },
    )


def _relationships(targets):
    links = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{name}"/>' for kind, name in targets.items()
    )
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{links}</Relationships>'
    )


def contract(path):
    """A Word document with all that converters tend to drop."""
    by = 'w:author="Ada" w:date="2026-01-01T00:00:00Z"'
    clause = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr>'.format
    level = '<w:lvl w:ilvl="{}"><w:start w:val="1"/><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/></w:lvl>'.format
    box = f'<v:shape style="width:200pt;height:40pt"><v:textbox><w:txbxContent>{paragraph("Boxed warning")}'
    return docx(
        path,
        paragraph("Supply terms", settings='<w:pStyle w:val="Heading1"/>'),
        paragraph(
            "Payment is due in ",
            f'<w:del w:id="1" {by}><w:r><w:delText>thirty</w:delText></w:r></w:del>',
            f'<w:ins w:id="2" {by}>{run("ninety")}</w:ins>',
            " days.",
        ),
        paragraph(
            '<w:commentRangeStart w:id="0"/>',
            "The price is fixed.",
            '<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>',
        ),
        paragraph("Delivery is free.", '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        paragraph("Scope", settings=clause(0)),
        paragraph("Goods", settings=clause(1)),
        paragraph("Services", settings=clause(1)),
        paragraph("Term", settings=clause(0)),
        table(["Item", "Count"], ["Anchor", "2"], ["Rope", ""]),
        paragraph("Signed in Zürich, Αθήνα and 東京. ", run("Floor price 40", "<w:vanish/>")),
        paragraph("See the box.", f"<w:r><w:pict>{box}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>"),
        paragraph(picture(3, 3)),
        comments=f'<w:comment w:id="0" {by}>{paragraph("Is that wise?")}</w:comment>',
        footnotes=f'<w:footnote w:id="2">{paragraph("Within the harbour.")}</w:footnote>',
        header=paragraph("Draft, in confidence"),
        footer=paragraph("Harbour Supplies Ltd"),
        numbering=f'<w:abstractNum w:abstractNumId="0">{level(0, "decimal", "%1.")}{level(1, "lowerLetter", "%1(%2)")}'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
        styles='<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/>'
        '<w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>',
    )


def xlsx(path, rows=(), change=lambda book: None):
    """A cell is a value, or a value and its number format. `change` gets the openpyxl workbook."""
    import openpyxl

    book = openpyxl.Workbook()
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells, 1):
            value, code = cell if isinstance(cell, tuple) else (cell, "General")
            book.active.cell(row, column, value).number_format = code
    change(book)
    book.save(path)
    return path


def add_scan(sheet):
    from openpyxl.drawing.image import Image

    image = Image(io.BytesIO(png()))
    image.width, image.height = 600, 800
    sheet.add_image(image, "A3")


def ledger(path):
    """A workbook with all that converters tend to drop or mangle."""
    from openpyxl.comments import Comment

    def change(book):
        sheet = book.active
        sheet.title = "Stock"
        sheet["B4"].comment = Comment("List price", "Ada")
        sheet.row_dimensions[6].hidden = True
        sheet.oddHeader.center.text = "Internal use"
        secret = book.create_sheet("Margins")
        secret.append(["Markup", "high"])
        secret.sheet_state = "hidden"
        add_scan(book.create_sheet("Scan"))

    rows = [["Stock in March"], [], ["Item", "Price", "Code", "Share", "Since"]]
    rows += [["NA", (1199, '"$"#,##0.00'), (123, "00000"), (0.256, "0.0%"), (46023, "d mmm yyyy")]]
    return xlsx(path, [*rows, ["NULL", 0.5, "00456"], ["Old stock", 3]], change)


def pptx(path, *slides):
    """A slide is its title, or a function that gets the python-pptx slide and fills it."""
    from pptx import Presentation

    deck = Presentation()
    for each in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        if callable(each):
            each(slide)
        else:
            slide.shapes.title.text = each
    deck.save(path)
    return path


def scanned_slide(slide, seed=0):
    slide.shapes.add_picture(io.BytesIO(png(seed)), 0, 0, 10 * INCH, int(7.5 * INCH))


def briefing(path):
    """A deck with notes, a table, a hidden slide and a slide that is only a picture."""

    def first(slide):
        slide.shapes.title.text = "Soundings"
        slide.notes_slide.notes_text_frame.text = "Mention the tide."
        cells = slide.shapes.add_table(2, 2, INCH, 2 * INCH, 6 * INCH, 2 * INCH).table.iter_cells()
        for cell, text in zip(cells, ["Berth", "Depth", "North", "12"]):
            cell.text = text

    def hidden(slide):
        slide.shapes.title.text = "Fallback plan"
        slide.element.set("show", "0")

    return pptx(path, first, hidden, scanned_slide)


def epub(path, *chapters, files=()):
    """Chapters are the insides of XHTML bodies. The archive holds them in reverse, so order comes from the spine."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{at}" href="c{at}.xhtml" media-type="application/xhtml+xml"/>' for at in numbers[::-1])
    spine = "".join(f'<itemref idref="c{at}"/>' for at in numbers)
    return archive(
        path,
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/book.opf"/>'
            "</rootfiles></container>",
            "book/book.opf": f"<package><metadata><title>Tides</title></metadata><manifest>{items}</manifest>"
            f"<spine>{spine}</spine></package>",
            **{f"book/c{at}.xhtml": f"<html><body>{chapters[at]}</body></html>" for at in numbers[::-1]},
            **dict(files),
        },
    )


def eml(path, body="See you at noon.", attachments=(), html=None, subject="Lunch"):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "ada@example.com", "bo@example.com", subject
    message.set_content(body)
    if html:
        message.add_alternative(html, subtype="html")
    for name, content in dict(attachments).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    path.write_bytes(bytes(message))
    return path


def message_storage(subject, body, attachments=(), head=32):
    """An attachment is its bytes, or another message's storage."""

    def properties(texts, head):
        streams = {f"__substg1.0_{tag}001F": text.encode("utf-16-le") for tag, text in texts.items()}
        return {**streams, "__properties_version1.0": bytes(head) + struct.pack("<HHIq", 3, 0x0C15, 0, 1)}

    storage = properties({"0037": subject, "1000": body, "0C1A": "Ada", "5D01": "ada@example.com"}, head)
    storage["__recip_version1.0_#00000000"] = properties({"3001": "Bo", "39FE": "bo@example.com"}, 8)
    for number, (name, content) in enumerate(dict(attachments).items()):
        data = {f"__substg1.0_3701{'0102' if isinstance(content, bytes) else '000D'}": content}
        storage[f"__attach_version1.0_#{number:08X}"] = properties({"3707": name}, 8) | data
    return storage


def msg(path, body="See you at noon.", attachments=()):
    path.write_bytes(compound(message_storage("Lunch", body, attachments)))
    return path


def locked(path):
    """The shell in which Office keeps an encrypted DOCX, XLSX or PPTX."""
    path.write_bytes(compound({"EncryptionInfo": b"\x04\0\x04\0", "EncryptedPackage": png()}))
    return path
