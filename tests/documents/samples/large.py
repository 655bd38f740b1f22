"""A workbook of any length, as Excel saves it. It is written as XML, since libraries take minutes over a long one."""

from tests.documents.samples.office import RELATIONS, rewrite, xlsx

HEADER = ["Order", "Customer", "Region", "Day", "Price", "Gross"]
REGIONS = ["North", "South", "East", "West"]
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def orders(path, count):
    strings = [*HEADER, *REGIONS, *(f"Customer {number} Trading Company" for number in range(count))]

    def row(number):
        at, price = number + 2, 1000 + number % 977 * 1.125
        formula = f'<f t="shared" ref="F2:F{count + 1}" si="0">E2*2</f>' if not number else '<f t="shared" si="0"/>'
        return (
            f'<row r="{at}"><c r="A{at}"><v>{number}</v></c><c r="B{at}" t="s"><v>{number + 10}</v></c>'
            f'<c r="C{at}" t="s"><v>{6 + number % 4}</v></c><c r="D{at}" s="1"><v>{46023 + number % 365}</v></c>'
            f'<c r="E{at}" s="2"><v>{price}</v></c><c r="F{at}" s="2">{formula}<v>{2 * price}</v></c></row>'
        )

    def fill(parts):
        header = "".join(f'<c t="s"><v>{number}</v></c>' for number in range(len(HEADER)))
        rows = f'<row r="1">{header}</row>' + "".join(map(row, range(count)))
        parts["xl/worksheets/sheet1.xml"] = f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>'
        texts = "".join(f"<si><t>{text}</t></si>" for text in strings)
        parts["xl/sharedStrings.xml"] = f'<sst xmlns="{MAIN}">{texts}</sst>'
        link = f'<Relationship Id="texts" Type="{RELATIONS}/sharedStrings" Target="sharedStrings.xml"/></'
        parts["xl/_rels/workbook.xml.rels"] = parts["xl/_rels/workbook.xml.rels"].replace(b"</", link.encode())
        kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
        listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></'
        parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(b"</", listed.encode())
        parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(b'fullCalcOnLoad="1"', b"")

    return rewrite(xlsx(path, [["", (1, "d mmm yyyy"), (1, '"$"#,##0.00'), "text"]]), fill)
