"""Formats and classifies the cells of a table, and expands merged cells into a full grid."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from math import isfinite
from typing import NamedTuple, cast

from qarac.documents.characters import tidy
from qarac.documents.document import Entry
from qarac.documents.limits import check_cells

Value = str | int | float | bool | date | time | timedelta | None

_FIGURE = re.compile(r"\**[-+−–(]?[$€£¥]? ?\d[\d.,/:' -]*[%$€£)]?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE = re.compile(r"\d{4}[-/]\d\d|\d\d?[-/.]\d\d?[-/.]\d{4}")


class MergedCell(NamedTuple):
    text: str
    height: int
    width: int


def show(value: Value) -> str:
    """Format a cell as a person would write it: 13 for 13.0, and dates in ISO form."""
    match value:
        case str():
            return tidy(value)
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value)


def entry(value: Value) -> Entry:
    """Convert a cell for storage: a finite number stays a number, and anything else becomes text."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value)
    return cast(float, value) if is_number else show(value)


def is_figure(text: str) -> bool:
    """Return whether `text` is a number, an amount, a date or a time."""
    return bool(_FIGURE.fullmatch(text))


def is_date(text: str) -> bool:
    return bool(_DATE.match(text))


def is_data(text: str) -> bool:
    """Return whether `text` is a figure that is unlikely to name a column, as a year often does."""
    return is_figure(text) and not _YEAR.fullmatch(text)


def spread(rows: Iterable[Iterable[MergedCell]]) -> Iterator[list[str]]:
    """Expand merged cells, so that each row has a text in every column that it covers."""
    from_above: dict[int, tuple[str, int]] = {}
    count = 0
    for number, row in enumerate(rows):
        texts = {column: text for column, (text, stop) in from_above.items() if number < stop}
        column = 0
        for cell in row:
            check_cells(count + len(texts) + cell.width)
            for _ in range(cell.width):
                while column in texts:
                    column += 1
                texts[column] = cell.text
                from_above[column] = cell.text, number + cell.height
        count += len(from_above)
        yield [texts.get(column, "") for column in range(max(texts, default=-1) + 1)]
