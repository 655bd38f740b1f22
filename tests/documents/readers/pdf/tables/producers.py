"""Sets specimens as a PDF, one to a page, with each of four programs."""

import subprocess

from tests.audit.browser import chromium

SIDES = {"l": "left", "c": "center", "r": "right"}


def scaled(specimen):
    return [width * specimen.size / 10 for width in specimen.widths]


def ruled_under(specimen, row):
    if specimen.style == "booktabs" or specimen.style == "columns":
        return row in (-1, specimen.header - 1, len(specimen.rows) - 1)
    return specimen.style in ("grid", "rows")


def borders(specimen, row, cell):
    sides = ["left", "right"] if specimen.style in ("grid", "columns") else []
    sides += ["top"] * (row == 0 and ruled_under(specimen, -1))
    return sides + ["bottom"] * ruled_under(specimen, row + cell.down - 1)


def shaded(specimen, row):
    return specimen.style == "zebra" and (row < specimen.header or (row - specimen.header) % 2 == 1)


def side(specimen, column, cell):
    return "c" if cell.across > 1 else specimen.aligns[column]


def with_reportlab(specimens, path):
    from reportlab import platypus
    from reportlab.lib.styles import ParagraphStyle

    story = []
    for each in specimens:
        fonts = (("Helvetica", "Helvetica-Bold"), ("Times-Roman", "Times-Bold"), ("Helvetica",) * 2)[each.font]

        def text(words, bold=False, align="l", each=each, fonts=fonts):
            looks = {"fontName": fonts[bold], "fontSize": each.size, "leading": 1.2 * each.size}
            return platypus.Paragraph(words, ParagraphStyle("", alignment="lcr".index(align), **looks))

        data = [[""] * len(row) for row in each.rows]
        style = [(key, (0, 0), (-1, -1), each.padding) for key in ("TOPPADDING", "BOTTOMPADDING")]
        style.append(("VALIGN", (0, 0), (-1, -1), each.valign.upper()))
        lines = {"left": "LINEBEFORE", "right": "LINEAFTER", "top": "LINEABOVE", "bottom": "LINEBELOW"}
        for row, column, cell in each.cells():
            data[row][column] = text(cell.text, row < each.header, side(each, column, cell))
            place = (column, row), (column + cell.across - 1, row + cell.down - 1)
            style += [("SPAN", *place)] + [(lines[edge], *place, 0.5, "black") for edge in borders(each, row, cell)]
            style += [("BACKGROUND", *place, "#dde4ee")] * shaded(each, row)
        gap = platypus.Spacer(1, 10)
        page = [text(each.before), gap, text(each.caption, True), gap, platypus.Table(data, scaled(each), style=style)]
        page += [gap, text(each.after)]
        story += [platypus.BalancedColumns(page)] if each.two_columns else page
        story.append(platypus.PageBreak())
    platypus.SimpleDocTemplate(str(path), leftMargin=50, rightMargin=50, topMargin=40, bottomMargin=40).build(story)


def with_chromium(specimens, path, tagged=False):
    html = "<style>@page{size:A4;margin:15mm}section{break-after:page}"
    html += "table{border-collapse:collapse;break-inside:avoid}</style>"
    for each in specimens:
        rows = [""] * len(each.rows)
        for row, column, cell in each.cells():
            style = f"padding:{each.padding}pt 4pt;vertical-align:{each.valign};"
            style += f"text-align:{SIDES[side(each, column, cell)]};"
            style += "".join(f"border-{edge}:1px solid;" for edge in borders(each, row, cell))
            style += "background:#dde4ee" * shaded(each, row)
            tag = "th" if row < each.header else "td"
            rows[row] += f'<{tag} colspan={cell.across} rowspan={cell.down} style="{style}">{cell.text}</{tag}>'
        font = f"font:{each.size}pt {('Liberation Sans', 'Liberation Serif', 'sans-serif')[each.font]}"
        widths = "".join(f'<col style="width:{width}pt">' for width in scaled(each))
        html += f'<section style="{font};{"columns:2;text-align:justify" * each.two_columns}">'
        html += f"<p>{each.before}<p><b>{each.caption}</b></p>"
        html += f'<table style="{font}">{widths}<tr>{"<tr>".join(rows)}</table><p>{each.after}</section>'
    path.with_suffix(".html").write_text(html)
    flags = ["--no-pdf-header-footer", f"--print-to-pdf={path}"] + ["--disable-pdf-tagging"] * (not tagged)
    chromium(path.with_suffix(".html"), *flags)


def with_tagging_chromium(specimens, path):
    with_chromium(specimens, path, tagged=True)


def with_latex(specimens, path):
    tex = r"\documentclass{article}\usepackage[margin=15mm,a4paper]{geometry}"
    tex += r"\usepackage{array,booktabs,multicol,colortbl}"
    tex += r"\pagestyle{plain}\hyphenpenalty=10000\sloppy\begin{document}"
    for each in specimens:
        bar = "|" * (each.style in ("grid", "columns"))
        box = {"top": "p", "middle": "m", "bottom": "b"}[each.valign]
        ragged = {"l": r"\raggedright" * bool(each.font), "c": r"\centering", "r": r"\raggedleft"}
        columns = [
            rf">{{{ragged[align]}\arraybackslash}}{box}{{{width - 12}pt}}"
            for align, width in zip(each.aligns, scaled(each))
        ]
        page = rf"\fontsize{{{each.size}}}{{{each.size * 1.2}}}\selectfont {each.before}\par\medskip"
        page += rf"\textbf{{{each.caption}}}\par\medskip"
        page += rf"\renewcommand\arraystretch{{{0.85 + 0.15 * each.padding}}}"
        page += rf"\noindent\begin{{tabular}}{{{bar}{bar.join(columns)}{bar}}}"
        page += _latex_rule(each, -1) + "".join(_latex_row(each, row, bar) for row in range(len(each.rows)))
        page += rf"\end{{tabular}}\par\bigskip {each.after}"
        tex += (rf"\begin{{multicols}}2 {page}\end{{multicols}}" if each.two_columns else page) + "\\newpage\n"
    path.with_suffix(".tex").write_text(tex + r"\end{document}")
    subprocess.run(["pdflatex", "-interaction=batchmode", path.stem], cwd=path.parent, check=True, capture_output=True)


def _latex_row(specimen, row, bar):
    cells = []
    for column, cell in enumerate(specimen.rows[row]):
        if cell and cell.across > 1:
            cells.append(rf"\multicolumn{{{cell.across}}}{{c{bar}}}{{{cell.text}}}")
        elif cell or column == 0:
            cells.append(cell.text if cell else "")
    return r"\rowcolor[gray]{.9}" * shaded(specimen, row) + " & ".join(cells) + "\\\\\n" + _latex_rule(specimen, row)


def _latex_rule(specimen, row):
    if not ruled_under(specimen, row):
        return ""
    if row + 1 < len(specimen.rows) and specimen.rows[row + 1][0] is None:
        return rf"\cline{{2-{len(specimen.widths)}}}"
    return r"\midrule " if specimen.style == "booktabs" else r"\hline "


def with_libreoffice(specimens, path):
    styles, body = {}, ""

    def style(family, properties):
        return styles.setdefault((family, properties), f"s{len(styles)}")

    def text(each, words, bold=False, align="l", extra=""):
        font = ("Liberation Sans", "Liberation Serif", "Carlito")[each.font]
        looks = f'<style:paragraph-properties fo:text-align="{SIDES[align]}" {extra}/><style:text-properties '
        looks += (
            f'fo:font-size="{each.size}pt" fo:font-family="{font}" fo:font-weight="{"bold" if bold else "normal"}"/>'
        )
        return f'<text:p text:style-name="{style("paragraph", looks)}">{words}</text:p>'

    for each in specimens:
        rows = [["<table:covered-table-cell/>"] * len(row) for row in each.rows]
        for row, column, cell in each.cells():
            looks = "".join(f'fo:border-{edge}="0.5pt solid #000000" ' for edge in borders(each, row, cell))
            looks += 'fo:background-color="#dde4ee" ' * shaded(each, row) + f'style:vertical-align="{each.valign}" '
            looks += f'fo:padding-top="{each.padding}pt" fo:padding-bottom="{each.padding}pt" '
            looks += 'fo:padding-left="4pt" fo:padding-right="4pt"'
            name = style("table-cell", f"<style:table-cell-properties {looks}/>")
            spans = f'table:number-columns-spanned="{cell.across}" table:number-rows-spanned="{cell.down}"'
            words = text(each, cell.text, row < each.header, side(each, column, cell))
            rows[row][column] = f'<table:table-cell table:style-name="{name}" {spans}>{words}</table:table-cell>'
        spaced = 'fo:margin-top="8pt" fo:margin-bottom="8pt"'
        body += text(each, each.before, extra='fo:break-before="page"') + text(each, each.caption, True, extra=spaced)
        name = style("table", f'<style:table-properties style:width="{sum(scaled(each))}pt" table:align="left"/>')
        body += f'<table:table table:style-name="{name}">'
        for width in scaled(each):
            name = style("table-column", f'<style:table-column-properties style:column-width="{width}pt"/>')
            body += f'<table:table-column table:style-name="{name}"/>'
        body += "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
        body += "</table:table>" + text(each, each.after, extra=spaced)
    spaces = {name: name for name in ("office", "style", "text", "table")} | {"fo": "xsl-fo-compatible"}
    xml = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in spaces.items())
    xml = f'<?xml version="1.0"?><office:document {xml} '
    xml += 'office:mimetype="application/vnd.oasis.opendocument.text">'
    xml += "<office:automatic-styles>"
    xml += "".join(
        f'<style:style style:name="{name}" style:family="{family}">{looks}</style:style>'
        for (family, looks), name in styles.items()
    )
    xml += f"</office:automatic-styles><office:body><office:text>{body}</office:text></office:body></office:document>"
    path.with_suffix(".fodt").write_text(xml)
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    target = 'pdf:writer_pdf_Export:{"UseTaggedPDF":{"type":"boolean","value":"false"}}'
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", target, f"{path.stem}.fodt"],
        cwd=path.parent,
        check=True,
        capture_output=True,
    )
