"""The half of a program that chooses rows. Each piece gives its SQL, and describes itself in words."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from qarac.tables.cells.columns import Kind
from qarac.tables.cells.frame import Frame

_MAX_LISTED = 3
_THAN = {">": "is above", "<": "is below", "=": "equals"}
_IN_TIME = {">": "is after", "<": "is before", "=": "equals"}


class Sql(NamedTuple):
    text: str
    values: tuple[Any, ...] = ()


def listed(numbers: Iterable[int]) -> Sql:
    return Sql("(SELECT value FROM json_each(?))", (json.dumps(list(numbers)),))


@dataclass(frozen=True, slots=True)
class Is:
    """The condition that a cell is one of some values or, given none, that it is blank."""

    column: int
    codes: frozenset[int]
    negated: bool = False

    def sql(self) -> Sql:
        codes = listed(self.codes or [-1])
        test = f"coalesce(code{self.column}, -1) {'NOT ' * self.negated}IN {codes.text}"
        return Sql(test, codes.values)

    def words(self, frame: Frame) -> str:
        texts = [frame.columns[self.column].texts[code] for code in sorted(self.codes)] or ["blank"]
        if len(texts) > _MAX_LISTED + 1:
            texts[_MAX_LISTED:] = [f"{len(texts) - _MAX_LISTED:,} others"]
        return f"{frame.name(self.column)} is {'not ' * self.negated}{' or '.join(texts)}"


@dataclass(frozen=True, slots=True)
class Between:
    """The condition that a cell is in a range, ends included. `any_year` ignores a date's year."""

    column: int
    low: float
    high: float
    wording: str
    any_year: bool = False

    def sql(self) -> Sql:
        key = f"key{self.column}{' % 10000' * self.any_year}"
        return Sql(f"{key} BETWEEN ? AND ?", (self.low, self.high))

    def words(self, frame: Frame) -> str:
        return f"{frame.name(self.column)} is {self.wording}"


@dataclass(frozen=True, slots=True)
class Versus:
    """The condition that a cell is above or below another cell of its row."""

    column: int
    sign: str
    other: int

    def sql(self) -> Sql:
        return Sql(f"key{self.column} {self.sign} key{self.other}")

    def words(self, frame: Frame) -> str:
        return f"{frame.name(self.column)} {_THAN[self.sign]} {frame.name(self.other)}"


@dataclass(frozen=True, slots=True)
class Beside:
    """A condition that compares a row with the `anchor`'s rows: in a column or, with None, by position."""

    column: int | None
    sign: str
    anchor: Is | Between

    def sql(self) -> Sql:
        test, values = self.anchor.sql()
        if self.sign == "=":
            code = f"code{self.column}"
            return Sql(f"{code} IN (SELECT {code} FROM t WHERE {test}) AND NOT {test}", values * 2)
        key, edge = _key(self.column), "max" if self.sign == ">" else "min"
        return Sql(f"{key} {self.sign} (SELECT {edge}({key}) FROM t WHERE {test})", values)

    def words(self, frame: Frame) -> str:
        anchor = f"the row where {self.anchor.words(frame)}"
        if self.column is None:
            return f"the row {_IN_TIME[self.sign]} {anchor}"
        relation = (_IN_TIME if _is_time(frame, self.column) else _THAN)[self.sign]
        return f"{frame.name(self.column)} {relation} that of {anchor}"


@dataclass(frozen=True, slots=True)
class Among:
    """The condition that a row is one of some that were chosen by other means."""

    rows: frozenset[int]
    wording: str
    column: None = None

    def sql(self) -> Sql:
        rows = listed(self.rows)
        return Sql(f"id IN {rows.text}", rows.values)

    def words(self, frame: Frame) -> str:
        return self.wording


Condition = Is | Between | Versus | Beside | Among


@dataclass(frozen=True, slots=True)
class Ranks:
    """Places in an order, counting from 1. Ties share a place, and are all kept."""

    descending: bool
    first: int = 1
    last: int = 1

    def sql(self, key: str, source: str) -> str:
        """Wrap a query to give its `item`s in these places. Bind `first` and `last` after its own values."""
        rank = "rank" if self.first == 1 else "dense_rank"
        place = f"{rank}() OVER (ORDER BY {key} {'DESC' * self.descending}) AS place"
        return (
            f"SELECT item FROM (SELECT item, {place} FROM ({source}) WHERE {key} IS NOT NULL) "
            "WHERE place BETWEEN ? AND ? ORDER BY place, item"
        )

    def words(self, lowest: str, highest: str) -> str:
        end = highest if self.descending else lowest
        if self.first > 1:
            suffix = {2: "nd", 3: "rd"}.get(self.first, "th")
            return f"{self.first}{suffix} {end}"
        return end if self.last == 1 else f"{self.last} {end}"


@dataclass(frozen=True, slots=True)
class Pick:
    """The leading rows by a column or, with None, by their place in the table."""

    column: int | None
    ranks: Ranks

    def words(self, frame: Frame) -> str:
        if self.column is None:
            rows = "rows" if self.ranks.last > self.ranks.first else "row"
            return f"in the {self.ranks.words('first', 'last')} {rows}"
        ends = ("earliest", "latest") if _is_time(frame, self.column) else ("lowest", "highest")
        return f"at the {self.ranks.words(*ends)} {frame.name(self.column)}"


@dataclass(frozen=True, slots=True)
class Selection:
    conditions: tuple[Condition, ...] = ()
    pick: Pick | None = None

    def rows(self, frame: Frame) -> list[int]:
        test, values = self._test(frame)
        if self.pick is None:
            return [row for (row,) in frame.query(f"SELECT id FROM t WHERE {test}", values)]
        ranks = self.pick.ranks
        source = f"SELECT id AS item, {_key(self.pick.column)} AS size FROM t WHERE {test}"
        found = frame.query(ranks.sql("size", source), (*values, ranks.first, ranks.last))
        return [row for (row,) in found]

    def size(self, frame: Frame) -> int:
        """Count the rows that meet the conditions."""
        test, values = self._test(frame)
        return int(frame.query(f"SELECT count(*) FROM t WHERE {test}", values)[0][0])

    def words(self, frame: Frame) -> str:
        tests = " and ".join(condition.words(frame) for condition in dict.fromkeys(self.conditions))
        picked = self.pick.words(frame) if self.pick else ""
        return f"{picked} {tests and 'where'} {tests}".strip()

    @property
    def order(self) -> int | None:
        """The column by which rows are picked."""
        return self.pick.column if self.pick else None

    def _test(self, frame: Frame) -> Sql:
        names_summary = any(_names_summary(frame, condition) for condition in self.conditions)
        tests = [condition.sql() for condition in self.conditions]
        return Sql(
            " AND ".join(["is_summary = ?", *(f"({test.text})" for test in tests)]),
            (names_summary, *(value for test in tests for value in test.values)),
        )


def _names_summary(frame: Frame, condition: Condition) -> bool:
    """Whether a condition names total rows. A value's code is its first row, and totals follow the data."""
    if not isinstance(condition, Is) or condition.negated:
        return False
    return bool(condition.codes) and condition.codes <= frame.summaries


def _key(column: int | None) -> str:
    return "id" if column is None else f"key{column}"


def _is_time(frame: Frame, column: int) -> bool:
    return frame.columns[column].kind in (Kind.DATE, Kind.YEAR)
