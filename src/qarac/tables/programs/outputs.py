"""The half of a program that turns the chosen rows into an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple

from qarac.tables.cells.columns import Kind
from qarac.tables.cells.frame import Frame
from qarac.tables.cells.styles import Style, quotient
from qarac.tables.programs.selections import Condition, Ranks, Selection, listed
from qarac.text.numbers import EXACT


class Result(NamedTuple):
    """The values of an answer, and the rows that they came from. There may be no values.

    Attributes:
        groups: Each group's label and value, if the answer has one for each of several.
    """

    values: tuple[str, ...]
    rows: Sequence[int]
    groups: tuple[tuple[str, str], ...] = ()


NOTHING = Result((), ())
YES_OR_NO = ("yes", "no")


@dataclass(frozen=True, slots=True)
class Lookup:
    column: int

    def run(self, frame: Frame, rows: Sequence[int]) -> Result:
        column = frame.columns[self.column]
        codes = dict.fromkeys(column.codes[row] for row in rows)
        currencies = () if column.units else frame.currencies_in(self.column, rows)
        unit = f" {min(currencies)}" if len(currencies) == 1 else ""
        return Result(tuple(column.texts[code] + unit for code in codes if code is not None), rows)

    def words(self, frame: Frame) -> str:
        return frame.name(self.column)


@dataclass(frozen=True, slots=True)
class Count:
    """The number of rows or, given a column, of its distinct values."""

    column: int | None = None

    def run(self, frame: Frame, rows: Sequence[int]) -> Result:
        counted = "*" if self.column is None else f"DISTINCT code{self.column}"
        return Result((str(_aggregate(frame, rows, f"count({counted})")[0]),), rows)

    def words(self, frame: Frame) -> str:
        if self.column is None:
            return "count of rows"
        return f"count of different values of {frame.name(self.column)}"


@dataclass(frozen=True, slots=True)
class Sum:
    """The sum of a column, plus that of an `other`, or the difference between the two if `is_gap`.

    Attributes:
        is_relative: The difference is the change from the column to the other, as a percentage.
    """

    column: int
    other: int | None = None
    is_gap: bool = False
    is_relative: bool = False

    def run(self, frame: Frame, rows: Sequence[int]) -> Result:
        total = _measure(frame, rows, self.column)
        other = Decimal() if self.other is None else _measure(frame, rows, self.other)
        if total is None or other is None:
            return NOTHING
        if self.is_relative:
            return _change(total, other, rows)
        total = EXACT.subtract(total, other).copy_abs() if self.is_gap else EXACT.add(total, other)
        return _amount(frame, self.column, total, rows)

    def words(self, frame: Frame) -> str:
        names = " and ".join(frame.name(at) for at in (self.column, self.other) if at is not None)
        if self.is_relative and self.other is not None:
            return f"percentage change from {frame.name(self.column)} to {frame.name(self.other)}"
        return f"{'difference between' if self.is_gap else 'sum of'} {names}"


@dataclass(frozen=True, slots=True)
class Average:
    column: int

    def run(self, frame: Frame, rows: Sequence[int]) -> Result:
        aggregates = f"exact_sum(exact{self.column}), count(key{self.column})"
        total, count = _aggregate(frame, rows, aggregates)
        if not count:
            return NOTHING
        return _amount(frame, self.column, quotient(Decimal(total), count), rows)

    def words(self, frame: Frame) -> str:
        return f"average of {frame.name(self.column)}"


@dataclass(frozen=True, slots=True)
class Spread:
    """The difference between a column's highest and lowest cells."""

    column: int

    def run(self, frame: Frame, rows: Sequence[int]) -> Result:
        exact, key = f"exact{self.column}", f"key{self.column}"
        top, highest, _ = _aggregate(frame, rows, f"id, {exact}, max({key})")
        bottom, lowest, _ = _aggregate(frame, rows, f"id, {exact}, min({key})")
        if highest is None:
            return NOTHING
        gap = EXACT.subtract(Decimal(highest), Decimal(lowest))
        return _amount(frame, self.column, gap, rows)._replace(rows=sorted({top, bottom}))

    def words(self, frame: Frame) -> str:
        return f"highest minus lowest {frame.name(self.column)}"


@dataclass(frozen=True, slots=True)
class Share:
    """The rows' percentage of the whole table: of a column's sum, or by number."""

    column: int | None

    def run(self, frame: Frame, rows: Sequence[int]) -> Result:
        part = _measure(frame, rows, self.column)
        whole = _measure(frame, Selection().rows(frame), self.column)
        if part is None or not whole:
            return NOTHING
        return Result((Style(after="%").write(quotient(100 * part, whole)),), rows)

    def words(self, frame: Frame) -> str:
        return f"share of all {'rows' if self.column is None else frame.name(self.column)}"


@dataclass(frozen=True, slots=True)
class Leaders:
    """The values of a column that lead by their rows' number, or by a sum or average over them."""

    column: int
    measure: int | None
    ranks: Ranks
    by_average: bool = False

    def run(self, frame: Frame, rows: Sequence[int]) -> Result:
        size = "count(*)"
        if self.measure is not None:
            size = f"round({'avg' if self.by_average else 'sum'}(key{self.measure}), 6)"
        chosen = listed(rows)
        groups = (
            f"SELECT code{self.column} AS item, {size} AS size FROM t "
            f"WHERE id IN {chosen.text} AND item IS NOT NULL GROUP BY item"
        )
        values = (*chosen.values, self.ranks.first, self.ranks.last)
        ranked = frame.query(self.ranks.sql("size", groups), values)
        places = {code: at for at, (code,) in enumerate(ranked)}
        column = frame.columns[self.column]
        used = [row for row in rows if column.codes[row] in places]
        used.sort(key=lambda row: places[column.codes[row]])
        return Result(tuple(column.texts[code] for code in places), used)

    def words(self, frame: Frame) -> str:
        size = "number of rows"
        if self.measure is not None:
            size = f"{'average' if self.by_average else 'sum'} of {frame.name(self.measure)}"
        return f"{frame.name(self.column)} with the {self.ranks.words('lowest', 'highest')} {size}"


@dataclass(frozen=True, slots=True)
class Contrast:
    """A comparison of two sets of rows, by a column's sum or by their number.

    Attributes:
        sign: ">", "<" or "=" to be told whether that holds, "-" for the difference, or "%" for the
            change from the first to the second.
        replies: What to say if it holds and if not, such as "more" and "less".
        by_place: Compare where they stand in the table instead.
    """

    column: int | None
    first: Condition
    sign: str
    second: Condition
    replies: tuple[str, str] = YES_OR_NO
    by_place: bool = False

    def run(self, frame: Frame, rows: Sequence[int]) -> Result:
        inside = set(rows)
        sides = [
            [row for row in Selection((side,)).rows(frame) if row in inside]
            for side in (self.first, self.second)
        ]
        first, second = (_measure(frame, side, self.column) for side in sides)
        if self.by_place and all(sides):
            first, second = (Decimal(side[0]) for side in sides)
        is_amount = self.column is None or frame.columns[self.column].is_amount
        is_comparable = is_amount or len(sides[0]) == len(sides[1]) == 1
        if first is None or second is None or not is_comparable:
            return NOTHING
        used = sides[0] + sides[1]
        if self.sign == "%":
            return _change(first, second, used)
        if self.sign == "-":
            return _amount(frame, self.column, EXACT.subtract(first, second).copy_abs(), used)
        holds = {">": first > second, "<": first < second, "=": first == second}[self.sign]
        return Result((self.replies[not holds],), used)

    def words(self, frame: Frame) -> str:
        size = "the row's number" if self.by_place else "the count of rows"
        size = size if self.column is None else frame.name(self.column)
        first, second = (f"where {side.words(frame)}" for side in (self.first, self.second))
        if self.sign == "%":
            return f"percentage change in {size} from {first} to {second}"
        if self.sign == "-":
            return f"difference between {size} {first} and {second}"
        relation = {">": "is higher", "<": "is lower", "=": "is the same"}[self.sign]
        return f"whether {size} {first} {relation} {'as' if self.sign == '=' else 'than'} {second}"


@dataclass(frozen=True, slots=True)
class Holds:
    """Whether any of the rows meets a condition."""

    condition: Condition

    @property
    def column(self) -> int | None:
        return self.condition.column

    def run(self, frame: Frame, rows: Sequence[int]) -> Result:
        meeting = sorted(set(rows).intersection(Selection((self.condition,)).rows(frame)))
        return Result(("yes" if meeting else "no",), meeting or rows) if rows else NOTHING

    def words(self, frame: Frame) -> str:
        return f"whether {self.condition.words(frame)} in any row"


Output = Lookup | Count | Sum | Average | Spread | Share | Leaders | Contrast | Holds


def _aggregate(frame: Frame, rows: Sequence[int], aggregates: str) -> tuple[Any, ...]:
    ids, values = listed(rows)
    return tuple(frame.query(f"SELECT {aggregates} FROM t WHERE id IN {ids}", values)[0])


def _measure(frame: Frame, rows: Sequence[int], column: int | None) -> Decimal | None:
    (size,) = _aggregate(frame, rows, "count(*)" if column is None else f"exact_sum(exact{column})")
    return None if size is None else Decimal(size)


def _change(base: Decimal, new: Decimal, rows: Sequence[int]) -> Result:
    if not base:
        return NOTHING
    percentage = quotient(100 * EXACT.subtract(new, base), base.copy_abs())
    return Result((Style(after="%").write(percentage),), rows)


def _amount(frame: Frame, column: int | None, number: Decimal, rows: Sequence[int]) -> Result:
    return Result((_style(frame, column, rows).write(number),), rows)


def _style(frame: Frame, column: int | None, rows: Sequence[int]) -> Style:
    """Return the column's style, adapted if these rows are in another currency or unit than most."""
    if column is None or frame.columns[column].kind is Kind.YEAR:
        return Style()
    style, units = frame.columns[column].style, frame.columns[column].units
    if not units and (currencies := frame.currencies_in(column, rows)):
        return replace(style, after=f" {min(currencies)}")
    row = next((row for row in rows if units[row]), None) if units else None
    if row is None or units[row] == (style.before + style.after).strip():
        return style
    if frame.columns[column].texts[row].lstrip("-(").startswith(units[row]):
        return replace(style, before=units[row] + " " * units[row].isalpha(), after="")
    return replace(style, before="", after=f" {units[row]}")
