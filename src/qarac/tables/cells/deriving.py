"""A column that a question implies and its table lacks: the days between two dates, or a product."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from qarac.tables.cells.columns import Column, Kind
from qarac.tables.cells.frame import Frame
from qarac.text.words import content_stems

_ELAPSED = re.compile(r"(?i)\bhow long\b|\bdays\b")
_PRODUCT = re.compile(r"(?i)\b(?:worth|value|times|multiplied)\b")
_QUANTITY = re.compile(r"(?i)\b(?:qty|quantity|units|in stock|on hand|hours)\b")
_PRICE = re.compile(r"(?i)\b(?:price|unit cost|cost each|rate)\b")


def derived(frame: Frame, question: str) -> Frame:
    """Return the frame with the implied column added, or else as it is."""
    headers, asked = " ".join(frame.table.headers), content_stems(question)
    usable = [column for column in frame.columns if not column.doubt and not frame.is_lengthened]
    if _ELAPSED.search(question) and not _ELAPSED.search(headers):
        days = [column for column in usable if column.kind is Kind.DATE]
        if len(days) > 1 and (end := _meant(days[1:], asked)):
            name = f"Days from {days[0].name} to {end.name}"
            return _with(frame, name, list(map(_days, days[0].keys, end.keys)))
    if (word := _PRODUCT.search(question)) and not _PRODUCT.search(headers):
        amounts = [column for column in usable if column.kind is Kind.NUMBER]
        count = _meant([one for one in amounts if _QUANTITY.search(one.name)], asked)
        price = _meant([one for one in amounts if _PRICE.search(one.name)], asked)
        if count and price and count is not price and len(set(price.units) - {""}) < 2:
            pairs = zip(count.keys, price.keys, strict=True)
            cells = ["" if a is None or b is None else price.style.write(a * b) for a, b in pairs]
            is_named = word[0].lower() in ("worth", "value")
            name = f"{count.name} times {price.name}"
            return _with(frame, f"{word[0].title()} ({name})" if is_named else name, cells)
    return frame


def _meant(columns: Sequence[Column], asked: set[str]) -> Column | None:
    """Return the only column, or the only one whose name has most of the question's words."""
    shared = [len(content_stems(column.name) & asked) for column in columns]
    return columns[shared.index(max(shared))] if shared.count(max(shared or [0])) == 1 else None


def _days(*keys: object) -> str:
    try:
        start, end = (date.fromisoformat(str(key)) for key in keys)
    except ValueError:  # A cell is blank, or has only part of a date.
        return ""
    return str((end - start).days)


def _with(frame: Frame, name: str, cells: Sequence[str]) -> Frame:
    table, width = frame.table, len(frame.table.headers)
    added = {frame.origins[at]: cell for at, cell in enumerate(cells) if at not in frame.summaries}
    rows = [
        row._replace(cells=(*[*row.cells, *[""] * width][:width], added.get(at, "")))
        for at, row in enumerate(table.rows)
    ]
    return Frame(replace(table, headers=(*table.headers, name), rows=rows))
