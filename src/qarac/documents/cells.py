"""Formats and classifies the cells of a table, and expands merged cells into a full grid."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from math import isfinite
from typing import NamedTuple, cast

from qarac.documents.characters import tidy
from qarac.documents.document import Entry
from qarac.documents.limits import check_cells

_FIGURE = re.compile(
    r"\**[-+−–(]?(?:[A-Z]{0,2}[$€£¥₹] ?[-−–(]?)? ?\d[\d.,/:' -]*(?:[%$€£]?\)?|\) ?%)"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE = re.compile(r"\d{4}[-/]\d\d|\d\d?[-/.]\d\d?[-/.]\d{4}")


@dataclass(frozen=True, slots=True)
class Formatted:
    """A cell as its file shows it, such as "£3.33", with the number or the date behind it.

    Attributes:
        value: A number is on the scale that is shown, so 12.5 for "12.5%". It is None where the
            text repeats a merged amount that is counted in another cell.
    """

    text: str
    value: float | date | None


Value = str | int | float | bool | date | time | timedelta | Formatted | None


class Covered(str):
    """A position that a merged cell covers, other than its first. As a string it is empty.

    Attributes:
        value, text: The merged cell's value, and that value as `plain` text.
        is_beside: The position is not in the merged cell's first column.
    """

    value: Value
    text: str
    is_beside: bool

    @classmethod
    def by(cls, value: Value, *, is_beside: bool) -> "Covered":
        covered = cls()
        covered.value, covered.text, covered.is_beside = value, plain(value), is_beside
        return covered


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
        case Formatted():
            return tidy(value.text)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value)


def plain(value: Value) -> str:
    """Return the text by which a cell is classified: without its number format, or what covers it."""
    if isinstance(value, str):
        return value.text if isinstance(value, Covered) else tidy(value)
    return show(value.value if isinstance(value, Formatted) else value)


def entry(value: Value) -> Entry:
    """Convert a cell for storage: a finite number stays a number, and anything else becomes text."""
    if isinstance(value, str):
        return tidy(value)
    if isinstance(value, Formatted):
        return f"{show(value)}\t{plain(value)}"
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value)
    return cast(float, value) if is_number else show(value)


def shown(stored: Entry) -> str:
    """Return a stored cell as its file shows it."""
    return stored.partition("\t")[0] if isinstance(stored, str) else show(stored)


def exact(stored: Entry) -> str | None:
    """Return a stored cell's number or ISO date, "" if it repeats a merged amount, or None for text."""
    if not isinstance(stored, str):
        return show(stored)
    _, tab, value = stored.partition("\t")
    return value if tab else None


def is_figure(text: str) -> bool:
    """Return whether `text` is a number, an amount, a date or a time."""
    return bool(_FIGURE.fullmatch(text))


def is_date(text: str) -> bool:
    return bool(_DATE.match(text))


def is_data(text: str) -> bool:
    """Return whether `text` is a figure that is unlikely to name a column, as a year often does."""
    return is_figure(text) and not _YEAR.fullmatch(text)


class _Span(NamedTuple):
    """The columns from `left` up to `right` that a cell fills, with its text in the first."""

    left: int
    right: int
    height: int
    first: str
    rest: str


def rewritten(cell: Value, rewrite: Callable[[str], str]) -> Value:
    """Apply a function to a cell's text, or to that of the merged cell which covers it."""
    if isinstance(cell, Covered):
        return Covered.by(rewritten(cell.value, rewrite), is_beside=cell.is_beside)
    return rewrite(cell) if isinstance(cell, str) else cell


def spread(rows: Iterable[Iterable[MergedCell]]) -> Iterator[list[str]]:
    """Lay cells out in a grid, with a `Covered` in each further position of a merged one.

    A column in which no cell starts is left out, so a span costs nothing for being wide.
    """
    placed = list(_placed(rows))
    lefts = sorted({span.left for row in placed for span in row})
    count = 0
    for row in placed:
        texts: list[str] = []
        for span in row:
            start, stop = bisect_left(lefts, span.left), bisect_left(lefts, span.right)
            texts += [""] * (start - len(texts))
            texts += [span.first, *[span.rest] * (stop - start - 1)]
        check_cells(count := count + len(texts))
        yield texts


def _placed(rows: Iterable[Iterable[MergedCell]]) -> Iterator[list[_Span]]:
    """Give each cell the first free column of its row. A row with no cell of its own is empty."""
    reaching: list[tuple[int, _Span]] = []
    count = 0
    for number, row in enumerate(rows):
        if not (cells := list(row)):
            yield []
            continue
        reaching = [(top, span) for top, span in reaching if number < top + span.height]
        ahead = sorted((span for _, span in reaching), reverse=True)
        spans, column = ahead[:], 0
        for text, height, width in cells:
            while ahead and ahead[-1].left <= column:
                column = ahead.pop().right
            right = column + max(width, 1)
            right = min(right, ahead[-1].left) if ahead else right
            rest = Covered.by(text, is_beside=True) if width > 1 else ""
            spans.append(_Span(column, right, height, text, rest))
            if height > 1:
                below = Covered.by(text, is_beside=False)
                reaching.append((number, spans[-1]._replace(first=below)))
            column = right
        check_cells(count := count + len(spans))
        yield sorted(spans)
