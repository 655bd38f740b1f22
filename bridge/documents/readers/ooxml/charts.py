"""A chart as the table of its data, from the copy of the values that the chart keeps."""

from __future__ import annotations

from contextlib import suppress
from itertools import groupby
from xml.etree.ElementTree import Element

from ..containers.elements import integer
from ..markdown import markup
from ..workbooks.number_formats import formatter

Points = dict[int, str]


def chart(root: Element) -> str:
    title = _text(root.find("chart/title"))
    kinds = dict.fromkeys(each.tag.removesuffix("Chart") for each in root.iter() if each.tag.endswith("Chart"))
    axes = [text for each in root.iterfind("chart/plotArea/*/title") if (text := _text(each))]
    named = f" ({', '.join(kinds)})" if kinds else ""
    label = f"**Chart{named}{': ' if title else ''}{title}**"
    series = [*_series(root), *_newer_series(root)]
    tables = [_table(labels, [each[1:] for each in same]) for labels, same in groupby(series, lambda each: each[0])]
    # A custom label on a point is text of its own.
    remarks = dict.fromkeys(_text(each) for each in root.iter("dLbl") if each.find(".//fld") is None)
    return markup.join([label, f"Axes: {'; '.join(axes)}" if axes else "", *tables, *map(markup.paragraph, remarks)])


def _series(root: Element) -> list[tuple[Points, str, Points]]:
    found = []
    for series in root.iter("ser"):
        parts = {child.tag: child for child in series}
        labels = _points(parts.get("cat", parts.get("xVal")))
        name = " ".join(_points(parts.get("tx")).values()) or _text(parts.get("tx"))
        found.append((labels, name, _points(parts.get("val", parts.get("yVal")))))
        if "bubbleSize" in parts:
            found.append((labels, f"{name} (size)", _points(parts["bubbleSize"])))
    return found


def _newer_series(root: Element) -> list[tuple[Points, str, Points]]:
    """Waterfalls, tree maps and others since Office 2016 keep their data apart from the series."""
    names = {integer(series.find("dataId"), "val"): _text(series.find("tx")) for series in root.iter("series")}
    return [
        (_points(data.find("strDim")), names.get(integer(data, "id"), ""), _points(data.find("numDim")))
        for data in root.iterfind("chartData/data")
    ]


def _points(source: Element | None) -> Points:
    """The values by position. Where the chart keeps no copy, the cells that it names."""
    if source is None:
        return {}
    code = source.findtext(".//formatCode")
    points: Points = {}
    for point in source.iter("pt"):
        text = point.findtext("v") or point.text or ""
        if code:
            with suppress(ValueError):
                text = formatter(code)(float(text))
        at = integer(point, "idx")
        points[at] = f"{text} / {points[at]}" if at in points else text  # categories may have several levels
    reference = source.findtext(".//f")
    return points or ({0: f"={reference}"} if reference else {})


def _table(labels: Points, series: list[tuple[str, Points]]) -> str:
    positions = sorted({*labels, *(at for _, values in series for at in values)})
    rows = [[labels.get(at, str(at + 1)), *(values.get(at, "") for _, values in series)] for at in positions]
    return markup.table([["", *(name or f"Series {number}" for number, (name, _) in enumerate(series, 1))], *rows])


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    lines = ["".join(run.text or "" for run in paragraph.iter("t")) for paragraph in element.iter("p")]
    return markup.one_line(" ".join(lines)) or markup.one_line(element.findtext(".//v") or "")
