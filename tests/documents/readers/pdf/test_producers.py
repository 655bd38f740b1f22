"""Seeded forms with ticks and marked-up words, set by four programs, read as they show."""

import random
import re
import subprocess

import pytest

from tests.audit.browser import chromium
from tests.documents.samples.pdf import WORDS
from tests.rig import needs

pytestmark = pytest.mark.libraries
READS_AS = {
    "plain": "{}",
    "underlined": "{}",
    "struck": "~~{}~~",
    "white": "[hidden: {}]",
    "blacked": "[covered]",
    "raised": "10<sup>3</sup> {}",
    "ticked": "☒ {}",
    "unticked": "☐ {}",
}


def form(seed):
    """Lines of words, each with its treatment. A plain word stands between any two others."""
    choose, lines = random.Random(seed), []
    for kinds in [["ticked", "unticked"], ["underlined", "struck", "white"], ["blacked", "raised"]] * 5:
        treated = [kind for other in choose.sample(kinds, len(kinds)) for kind in ("plain", other)]
        lines.append(
            [
                (kind, " ".join(choose.sample(WORDS[:26], 1 if kind == "plain" else choose.randint(1, 2))))
                for kind in treated
            ]
        )
    return lines


def filled(lines, forms, line_form):
    return "".join(
        line_form.format(" ".join(forms.get(kind, "{}").format(words) for kind, words in line)) for line in lines
    )


def with_chromium(lines, path):
    forms = {
        "underlined": "<u>{}</u>",
        "struck": "<s>{}</s>",
        "white": "<font color=white>{}</font>",
        "blacked": '<span style="background:black">{}</span>',
        "raised": "10<sup>3</sup> {}",
        "ticked": "<input type=radio checked> {}",
        "unticked": "<input type=checkbox> {}",
    }
    path.with_suffix(".html").write_text(filled(lines, forms, "<p>{}"))
    chromium(path.with_suffix(".html"), "--no-pdf-header-footer", f"--print-to-pdf={path}")


def with_libreoffice(lines, path):
    forms = {
        "underlined": r"{{\ul {}}}",
        "struck": r"{{\strike {}}}",
        "white": r"{{\cf2 {}}}",
        "blacked": r"{{\cf1\highlight1 {}}}",
        "raised": r"10{{\super 3}} {}",
        "ticked": r"\u9746? {}",
        "unticked": r"\u9744? {}",
    }
    head = r"{\rtf1{\fonttbl{\f0 Liberation Serif;}}"
    head += r"{\colortbl;\red0\green0\blue0;\red255\green255\blue255;}\sa160 "
    path.with_suffix(".rtf").write_text(head + filled(lines, forms, r"{}\par ") + "}")
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = [needs("soffice"), profile, "--headless", "--convert-to", "pdf", f"{path.stem}.rtf"]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True)


def with_latex(lines, path):
    forms = {
        "underlined": r"\underline{{{}}}",
        "struck": r"\struck{{{}}}",
        "white": r"\textcolor{{white}}{{{}}}",
        "blacked": r"\colorbox{{black}}{{{}}}",
        "raised": r"10\textsuperscript{{3}} {}",
        "ticked": r"\square{{$\times$}} {}",
        "unticked": r"\square{{~}} {}",
    }
    head = r"\documentclass{article}\usepackage{color}\parskip8pt\parindent0pt\textwidth16cm"
    head += r"\newcommand\struck[1]{\sbox0{#1}\rlap{\rule[.5ex]{\wd0}{.4pt}}#1}"
    head += r"\newcommand\square[1]{{\fboxsep0pt\fbox{\parbox[b][8pt][c]{8pt}{\centering#1}}}}\begin{document}"
    path.with_suffix(".tex").write_text(head + filled(lines, forms, "{}\n\n") + r"\end{document}")
    subprocess.run(
        [needs("pdflatex"), "-interaction=batchmode", path.stem], cwd=path.parent, check=True, capture_output=True
    )


def with_reportlab(lines, path):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(path))
    for row, line in enumerate(lines):
        x, y = 40, 780 - 26 * row
        for number, (kind, words) in enumerate(line):
            if kind in ("ticked", "unticked"):
                canvas.acroForm.checkbox(name=f"{row} {number}", x=x, y=y - 1, size=10, checked=kind == "ticked")
                x += 14
            elif kind == "raised":
                canvas.drawString(x, y, "10")
                canvas.setFontSize(8)
                canvas.drawString(x + 13.4, y + 4, "3")
                x += 22
            canvas.setFontSize(12)
            canvas.setFillGray(kind == "white")
            canvas.drawString(x, y, words)
            canvas.setFillGray(0)
            width = canvas.stringWidth(words)
            if bar := {"underlined": (-2, 0.5), "struck": (3.2, 0.6), "blacked": (-3, 14)}.get(kind):
                canvas.rect(x, y + bar[0], width, bar[1], stroke=0, fill=1)
            x += width + 4
    canvas.save()


@pytest.mark.parametrize("produce", [with_chromium, with_libreoffice, with_latex, with_reportlab])
def test_a_form_reads_as_it_shows(read, tmp_path, produce):
    lines = form(produce.__name__)
    produce(lines, tmp_path / "form.pdf")
    conversion, markdown = read((tmp_path / "form.pdf").read_bytes())
    written = " ".join(re.sub(r"<!--.*?-->", "", markdown).split())
    assert written.startswith(filled(lines, READS_AS, "{} ").strip())
    assert conversion.doubtful_pages == ()
