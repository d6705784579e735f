"""Joins an amount that a financial statement sets in several cells, such as "$", "(1,204" and ")"."""

import re
from itertools import pairwise

from qarac.documents.cells import Covered, Formatted, Value, is_figure, show
from qarac.documents.grid.rows import Line

_CURRENCIES = ("$", "US$", "C$", "A$", "€", "£", "¥", "₹")
_OPENERS = frozenset(
    ["(", *(form.format(sign) for sign in _CURRENCIES for form in ("{}", "({}", "{}(", "{} ("))]
)
_CLOSERS = frozenset([")", "%", "%)", ")%", ") %"])
_SYMBOLS = _OPENERS | _CLOSERS
_NIL = re.compile(r"[-–—−]+")


def with_whole_amounts(lines: list[Line]) -> list[Line]:
    """Fold each column of symbols into the column of their numbers.

    Two columns that each have a name, as "Currency" and "Amount" do, stay apart. A closing bracket
    joins its number even then, since the sign depends on it.
    """
    seams = {
        column
        for line in lines
        if not _SYMBOLS.isdisjoint(line.texts)
        for column, pair in enumerate(pairwise(line.texts), 1)
        if _is_one_amount(*pair)
    }
    if not seams:
        return lines
    folded = seams - {column for line in lines for column in _clashes(line)}
    return [_folded(line, folded) for line in lines]


def _is_one_amount(left: str, right: str) -> bool:
    return (left in _OPENERS and is_figure(right)) or (right in _CLOSERS and is_figure(left))


def _clashes(line: Line) -> list[int]:
    """Return the columns whose cell can't be joined to the one on its left."""
    texts = line.texts
    return [
        right
        for left, right in pairwise(line.starts)
        if right == left + 1
        and texts[left] != texts[right]
        and texts[left] not in _OPENERS
        and not (texts[right] in _CLOSERS and _is_amount(texts[left]))
    ]


def _is_amount(text: str) -> bool:
    return is_figure(text) or bool(_NIL.fullmatch(text))


def _folded(line: Line, folded: set[int]) -> Line:
    cells: list[Value] = []
    for column, (cell, text) in enumerate(zip(line.cells, line.texts, strict=True)):
        if column in folded:
            cells[-1] = _joined(cells[-1], cell)
        elif cells and text in _CLOSERS and ")" in text and "(" in line.texts[column - 1]:
            cells[-1:] = _joined(cells[-1], cell), None
        else:
            cells.append(cell)
    return line.holding(cells)


def _joined(left: Value, right: Value) -> Value:
    before, after = show(left), show(right)
    if not after:
        return left if before or isinstance(left, Covered) else right
    if not before or before == after or _NIL.fullmatch(after):
        return right
    if _NIL.fullmatch(before):
        return left
    text, number = before + after, right if before in _OPENERS else left
    if isinstance(number, Formatted) and isinstance(number.value, int | float):
        return Formatted(text, -abs(number.value) if "(" in text else number.value)
    return text
