"""Reads the text and charts of DrawingML, which PowerPoint and Word share."""

import re
from collections import defaultdict
from datetime import datetime, timedelta

from qarac.documents.cells import Value
from qarac.documents.formats.office.equations import linear
from qarac.documents.formats.office.package import Element, attribute, tag_of
from qarac.documents.formats.office.runs import Style, shown

_DATE_FORMAT = re.compile(r"(?i)yy|mmm|d\\?\Wm|m\\?\Wd")
_PRIVATE_USE = re.compile("([\uf020-\uf0ff]+)")


def paragraphs(root: Element) -> list[str]:
    """Return each paragraph under an element as marked text."""
    return ["".join(map(_inline, paragraph)) for paragraph in root.iter("{*}p")]


def chart_titles(chart: Element) -> list[str]:
    return [text for title in chart.iter("{*}title") for text in paragraphs(title)]


def chart_grid(chart: Element) -> list[list[Value]]:
    """Return a header with the names of the series, and then a row for each category."""
    calendar = chart.find("{*}date1904")
    is_1904 = calendar is not None and calendar.get("val") not in ("0", "false")
    epoch = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)
    header: list[Value] = [""]
    figures: defaultdict[tuple[int, str], dict[int, Value]] = defaultdict(dict)
    for column, series in enumerate(chart.findall(".//{*}ser"), 1):
        header.append(series.findtext("{*}tx//{*}v"))
        labels = _points(series, epoch, "cat", "xVal")
        for index, value in _points(series, epoch, "val", "yVal").items():
            figures[index, labels.get(index, "")][column] = _number(value)
    return [header] + [
        [label, *map(values.get, range(1, len(header)))]
        for (_, label), values in sorted(figures.items(), key=lambda item: item[0])
    ]


def _inline(node: Element) -> str:
    match tag_of(node):
        case "br":
            return "\n"
        case "m" | "oMath" | "oMathPara":
            return linear(node)
    look = node.find("{*}rPr")
    latin, symbols = (
        attribute(node.find(f"{{*}}rPr/{{*}}{script}"), "typeface") for script in ("latin", "sym")
    )
    offset = float(attribute(look, "baseline", "0").removesuffix("%"))
    is_struck = attribute(look, "strike", "noStrike") != "noStrike"
    parts = _PRIVATE_USE.split(node.findtext("{*}t") or "")
    return "".join(
        shown(part, Style(symbols if index % 2 and symbols else latin, offset, is_struck=is_struck))
        for index, part in enumerate(parts)
    )


def _points(series: Element, epoch: datetime, *tags: str) -> dict[int, str]:
    """Return a series' labels or values by position. Nested categories join, outermost first."""
    points: dict[int, str] = {}
    for source in series.iterchildren(*(f"{{*}}{tag}" for tag in tags)):
        is_date = _DATE_FORMAT.search(source.findtext(".//{*}formatCode") or "")
        for point in source.iter("{*}pt"):
            index, text = int(point.get("idx")), point.findtext("{*}v") or ""
            if is_date and isinstance(days := _number(text), float):
                moment = epoch + timedelta(seconds=round(days * 86_400))
                text = str(moment).removesuffix(" 00:00:00")
            points[index] = f"{text} {points.get(index, '')}".strip()
    return points


def _number(text: str) -> Value:
    try:
        return float(text)
    except ValueError:
        return text
