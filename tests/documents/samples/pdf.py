"""Sample PDFs, written with the standard library alone. Each function returns the bytes of a file."""

from __future__ import annotations

import hashlib
import random
import textwrap
import zlib
from dataclasses import dataclass, field

WIDTH, HEIGHT = 612, 792
MEMO = "The harbour office closes at noon on Friday."
CERTIFICATE = "Certificate of Completion: Tide Reading"
_VOCABULARY = """anchor ballast beacon cargo channel compass current depth estuary ferry harbour island keel lantern
marker narrows passage pilot quay rudder shoal sounding survey tide vessel water the of and to in with from under"""
WORDS = _VOCABULARY.split()
FONTS = {"F": "Helvetica", "B": "Helvetica-Bold", "T": "Times-Roman", "C": "Courier"}
# Font J runs down the page, takes UTF-16, and is not embedded.
_JAPANESE = (
    "<</Type/Font/Subtype/Type0/BaseFont/Ryumin-Light/Encoding/UniJIS-UCS2-V/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/Ryumin-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>"
    "/FontDescriptor<</Type/FontDescriptor/FontName/Ryumin-Light/Flags 6/FontBBox[0 -140 1000 860]>>>>]>>"
)


@dataclass
class Page:
    content: str = ""
    image: tuple[int, int, bytes] | None = None  # width, height and grey pixels, drawn by `picture`
    annotations: list[str] = field(default_factory=list)
    entries: str = ""  # more of the page's dictionary
    switched_off: str = ""  # the content of a group in a layer that is off, drawn by "/Off Do"


def literal(words):
    return "(" + words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)") + ")"


def text(words, x=72, y=720, size=11, font="F", mode=0):
    return f"BT /{font} {size} Tf {mode} Tr {x} {y} Td {literal(words)} Tj ET\n"


def paragraph(words, x=72, y=690, width=90, **style):
    return "".join(text(line, x, y - 14 * row, **style) for row, line in enumerate(textwrap.wrap(words, width)))


def picture(x=0, y=0, width=WIDTH, height=HEIGHT):
    return f"q {width} 0 0 {height} {x} {y} cm /Im Do Q\n"


def grid(rows, x=72, y=600, width=110, ruled=True):
    cells = [(cell, x + width * c, y - 20 * r) for r, row in enumerate(rows) for c, cell in enumerate(row)]
    rules = "".join(f"{left - 4} {low - 6} {width} 20 re S\n" for _, left, low in cells) if ruled else ""
    return rules + "".join(text(cell, left, low, 10) for cell, left, low in cells if cell)


def glyphs(codes, x=72, y=700, size=14):
    """Text in the font that `build(alphabet=...)` describes: code n stands for alphabet[n - 1]."""
    return f"BT /G {size} Tf {x} {y} Td <{bytes(codes).hex()}> Tj ET\n"


def prose(count, seed=0):
    choose = random.Random(seed)
    sentences = (" ".join(choose.choices(WORDS, k=10)).capitalize() + "." for _ in range(count // 10))
    return " ".join(sentences)


def writing(width=850, height=1100, seed=0):
    """Pixels that look like lines of print."""
    choose, white, rows = random.Random(seed), b"\xff" * width, []
    strokes = (b"\0\0\xff\xff\xff\0\0\xff", b"\0\0\0\0\0\0\xff\xff", b"\xff\xff\0\0\xff\xff\xff\xff", b"\xff" * 8)
    while len(rows) < height - 80:
        for _ in range(3):
            ink = b"".join(choose.choices(strokes, k=width // 10))
            rows += [ink.center(width, b"\xff")] * 4
        rows += [white] * 12
    return width, height, b"".join([white] * 40 + rows + [white] * height)[: width * height]


def build(pages, *, alphabet="", password=None, catalog="", attachments=(), superior_two=False):
    """With `password=""` the file is encrypted, but opens without one."""
    objects = [b"", b""]

    def add(body, stream=None):
        if stream is not None:
            packed = zlib.compress(stream if isinstance(stream, bytes) else stream.encode("cp1252"), 1)
            if password is not None:
                number = (len(objects) + 1).to_bytes(3, "little")
                packed = _rc4(hashlib.md5(_key(password) + number + b"\0\0").digest()[:10], packed)
            body = f"<<{body}/Filter/FlateDecode/Length {len(packed)}>>stream\n{packed.decode('latin-1')}\nendstream"
        objects.append(body.encode("latin-1"))
        return f"{len(objects)} 0 R"

    fonts = "".join(
        f"/{key} " + add(f"<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>")
        for key, name in FONTS.items()
    )
    if superior_two:
        fonts += "/S<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[50/twosuperior]>>"
        fonts += f"/ToUnicode {add('', 'begincmap 1 beginbfchar <32><0032> endbfchar endcmap')}>>"
    fonts += f"/J {add(_JAPANESE)}"
    fonts += f"/G {_drawn_font(add, alphabet)}" if alphabet else ""
    kids, fields = [], []
    for page in pages:
        resources = f"/Font<<{fonts}>>"
        if page.image:
            width, height, pixels = page.image
            shape = f"/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8"
            resources += f"/XObject<</Im {add(shape, pixels)}>>"
        if page.switched_off:
            layer = add("<</Type/OCG/Name(Draft)>>")
            catalog += f"/OCProperties<</OCGs[{layer}]/D<</OFF[{layer}]>>>>"
            group = f"/Subtype/Form/BBox[0 0 {WIDTH} {HEIGHT}]/OC {layer}/Resources<<{resources}>>"
            resources += f"/XObject<</Off {add(group, page.switched_off)}>>"
        marks = [add(f"<</Type/Annot{annotation}>>") for annotation in page.annotations]
        fields += [mark for mark, annotation in zip(marks, page.annotations) if "/Widget" in annotation]
        entries = f"/Resources<<{resources}>>/Contents {add('', page.content)}/Annots[{' '.join(marks)}]{page.entries}"
        kids.append(add(f"<</Type/Page/Parent 2 0 R{entries}>>"))
    if fields:
        catalog += f"/AcroForm<</Fields[{' '.join(fields)}]/DA(/F 10 Tf)/DR<</Font<<{fonts}>>>>>>"
    if attachments:
        names = (f"({name})<</Type/Filespec/F({name})/EF<</F {add('', data)}>>>>" for name, data in attachments)
        catalog += f"/Names<</EmbeddedFiles<</Names[{''.join(names)}]>>>>"
    objects[0] = f"<</Type/Catalog/Pages 2 0 R{catalog}>>".encode()
    tree = f"/Count {len(kids)}/Kids[{' '.join(kids)}]/MediaBox[0 0 {WIDTH} {HEIGHT}]"
    objects[1] = f"<</Type/Pages{tree}>>".encode()
    return _file(objects, "" if password is None else f"/Encrypt {add(_encryption(password))}")


def _file(objects, trailer):
    body, offsets = bytearray(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"), ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    trailer = f"<</Size {size}/Root 1 0 R/ID[<{_ID.hex()}><{_ID.hex()}>]{trailer}>>"
    end = f"xref\n0 {size}\n0000000000 65535 f \n{offsets}trailer\n{trailer}\nstartxref\n{len(body)}\n%%EOF\n"
    return bytes(body) + end.encode()


def _drawn_font(add, alphabet):
    """A font of little boxes, in which only the Unicode map says what each one means."""
    box, blank = add("", "600 0 0 0 600 700 d1 60 0 480 700 re 180 150 240 400 re f*"), add("", "600 0 0 0 0 0 d1")
    pairs = [f"<{code:02x}><{letter.encode('utf-16-be').hex()}>" for code, letter in enumerate(alphabet, 1)]
    ranges = "1 begincodespacerange <00> <ff> endcodespacerange"
    cmap = add("", f"begincmap {ranges} {len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap")
    names = "".join("/gap" if letter == " " else "/box" for letter in alphabet)
    return add(
        f"<</Type/Font/Subtype/Type3/FontBBox[0 0 600 700]/FontMatrix[.001 0 0 .001 0 0]/ToUnicode {cmap}"
        f"/CharProcs<</box {box}/gap {blank}>>/Encoding<</Differences[1{names}]>>"
        f"/FirstChar 1/LastChar {len(alphabet)}/Widths[{'600 ' * len(alphabet)}]>>"
    )


# The standard security handler, revision 2 (ISO 32000-1, 7.6.3).
_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
_ID, _OWNER, _RIGHTS = b"leadline-samples", bytes(range(32)), -64


def _key(password):
    rights = _RIGHTS.to_bytes(4, "little", signed=True)
    return hashlib.md5((password.encode() + _PADDING)[:32] + _OWNER + rights + _ID).digest()[:5]


def _encryption(password):
    return f"<</Filter/Standard/V 1/R 2/P {_RIGHTS}/O<{_OWNER.hex()}>/U<{_rc4(_key(password), _PADDING).hex()}>>>"


def _rc4(key, data):
    box, j, out = list(range(256)), 0, bytearray()
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) % 256
        box[i], box[j] = box[j], box[i]
    j = 0
    for count, byte in enumerate(data, 1):
        i = count % 256
        j = (j + box[i]) % 256
        box[i], box[j] = box[j], box[i]
        out.append(byte ^ box[(box[i] + box[j]) % 256])
    return bytes(out)


def report_page(number, seed=0):
    """A heading, two paragraphs, and a table on every fifth page."""
    content = text(f"Section {number}", size=18, font="B")
    content += paragraph(prose(150, f"{seed} {number} a")) + paragraph(prose(120, f"{seed} {number} b"), y=490)
    if number % 5 == 0:
        rows = [[WORDS[row].title(), str(number * row + 7), f"{row * 1.5:.1f} m"] for row in range(6)]
        content += grid([["Station", "Soundings", "Depth"], *rows], y=280)
    return Page(content + text(str(number), 300, 40, 9))


def scanned_page(seed=0, over=""):
    return Page(picture() + over, writing(seed=seed))


def memo(words=MEMO):
    return build([Page(paragraph(words))])


def report(pages=3, seed=0):
    return build(report_page(number, seed) for number in range(1, pages + 1))


def accounts(pages):
    """Each page has a paragraph and a table of 20 rows, which is ruled on every other page."""

    def page(number):
        choose = random.Random(number)
        rows = [[word.title(), *(f"{choose.uniform(1, 9999):,.2f}" for _ in range(4))] for word in WORDS[:20]]
        table = grid(
            [["Account", "Opening", "Paid in", "Paid out", "Closing"], *rows], y=540, width=95, ruled=number % 2
        )
        return Page(text(f"Statement {number}", size=18, font="B") + paragraph(prose(100, number)) + table)

    return build(map(page, range(1, pages + 1)))


def scan(pages=1):
    return build(scanned_page(seed) for seed in range(pages))


def mixed():
    """Page 2 of 3 is a scan."""
    return build([report_page(1), scanned_page(), report_page(3)])


def screenshot():
    return build([Page(picture(56, 400, 500, 300), writing(1000, 600))])


def certificate():
    return build([Page(picture(40, 60, 530, 600) + text(CERTIFICATE, 110, 700, 22), writing(800, 900))])


def blank():
    return build([Page()])


def locked():
    return build([Page(text(MEMO))], password="secret")


def truncated():
    whole = report(6)
    return whole[: len(whole) // 2]
