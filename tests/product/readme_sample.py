"""Writes docs/sample.pdf, whose second page is a scan: `python -m tests.product.readme_sample`."""

import pypdfium2

from tests.documents.samples import pdf
from tests.rig import ROOT

SUMMARY = (
    "The approach channel was sounded at low water. Three of the four stations agree with the chart. At the east "
    "buoy the channel has silted up, and is 1.4 m shallower than the chart shows. The surveyor's note is overleaf."
)
SOUNDINGS = [
    ["Station", "Chart", "Sounded"],
    ["Outer mark", "9.0 m", "9.1 m"],
    ["West buoy", "7.5 m", "7.4 m"],
    ["East buoy", "7.5 m", "6.1 m"],
    ["Quay", "6.0 m", "6.0 m"],
]
NOTE = (
    "Until the east side is dredged, a vessel that draws more than 5.5 m must keep west of the centre line, and "
    "must not enter within two hours of low water. Sound the channel again after the winter storms."
)


def scanned(page):
    bitmap = pypdfium2.PdfDocument(pdf.build([page]))[0].render(scale=1.5, grayscale=True).to_pil()
    return pdf.Page(pdf.picture(), (*bitmap.size, bitmap.tobytes()))


if __name__ == "__main__":
    first = pdf.text("Channel survey", size=20, font="B") + pdf.paragraph(SUMMARY) + pdf.grid(SOUNDINGS)
    second = pdf.text("Surveyor's note", size=20, font="B") + pdf.paragraph(NOTE, font="C", width=70)
    (ROOT / "docs/sample.pdf").write_bytes(pdf.build([pdf.Page(first), scanned(pdf.Page(second))]))
