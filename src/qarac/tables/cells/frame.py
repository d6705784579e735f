"""A table with its columns typed, loaded into SQLite."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

import apsw

from qarac.documents.document import Table
from qarac.tables.cells import layout
from qarac.tables.cells.columns import Cells, Column, Notation, calendar, only
from qarac.tables.cells.currencies import currency_columns, own_currencies
from qarac.tables.cells.totals import TOTAL, summaries
from qarac.text.numbers import EXACT
from qarac.text.words import terms

Posting = tuple[int, int, list[str]]
"""A column, the code of one of its values, and that value's terms."""


class Frame:
    """A typed table. Programs query it as the SQL table `t`: column 0 is `code0`, `key0` and `exact0`.

    Attributes:
        origins: The row of `table` that each row here came from.
        summaries: The rows that sum up others. They take part only when a question names them.
        currencies: For a column of amounts, the column that gives each row's currency.
        is_lengthened: Each row of `table` became a row for each of its periods.
    """

    def __init__(self, table: Table, *, contrary: bool = False) -> None:
        self.table = table
        grid = layout.grid(table)
        cells = _cells(grid)
        notation = Notation(
            only({mark for column in cells for mark in column.marks}),
            only({order for column in cells for order in column.orders}),
            commas_likely=table.separator == ";",
            contrary=contrary,
        )
        self.columns: list[Column] = [column.column(notation) for column in cells]
        self.summaries = summaries(self.columns)
        long = layout.lengthened(grid, cells, self.summaries)
        if long:
            grid, self.summaries = long
            self.columns = [column.column(notation) for column in _cells(grid)]
        self.columns += [*calendar(self.columns), *own_currencies(self.columns)]
        self.currencies = dict(currency_columns(self.columns, self.summaries))
        self.is_lengthened = long is not None
        self.origins = grid.origins
        self.height = len(self.origins) - len(self.summaries)
        self._lock = threading.Lock()

    def name(self, column: int) -> str:
        return self.columns[column].name or f"column {column + 1}"

    def currencies_in(self, column: int, rows: Sequence[int]) -> set[str]:
        """Return the currencies of some rows' amounts, if a column gives them."""
        if column not in self.currencies:
            return set()
        amounts, names = self.columns[column].keys, self.columns[self.currencies[column]].texts
        return {names[row].upper() for row in rows if amounts[row] is not None} - {""}

    def query(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        """Run a query. Anything from a document or a question must be in `values`, and never in `sql`."""
        with self._lock:
            return self._database.execute(sql, values).fetchall()

    @cached_property
    def contrary(self) -> "Frame":
        """The same table, with the other reading of each ambiguous column."""
        return Frame(self.table, contrary=True)

    @cached_property
    def postings(self) -> dict[str, list[Posting]]:
        """An inverted index from each term to the values that hold it. Plain numbers are matched by size."""
        found = defaultdict(list)
        for number, column in enumerate(self.columns):
            for code, text in column.values.items() if column.part_of is None else ():
                is_number = column.is_amount and column.keys[code] is not None
                is_total = code in self.summaries and TOTAL.fullmatch(text)
                if not is_total and not (is_number and text.strip("$€£%-.,0123456789") == ""):
                    words = terms(text)
                    for term in set(words):
                        found[term].append((number, code, words))
        return dict(found)

    @cached_property
    def _database(self) -> apsw.Connection:
        database = apsw.Connection(":memory:")
        database.create_aggregate_function("exact_sum", _ExactSum, 1)
        rows = range(len(self.origins))
        fields: dict[str, Sequence[Any]] = {
            "id INTEGER PRIMARY KEY": rows,
            "is_summary": [row in self.summaries for row in rows],
        }
        for number, column in enumerate(self.columns):
            fields[f"code{number}"] = column.codes
            if column.known:
                fields[f"key{number}"] = [key if key is None else float(key) for key in column.keys]
                fields[f"exact{number}"] = [key if key is None else str(key) for key in column.keys]
        with database:
            database.execute(f"CREATE TABLE t ({', '.join(fields)})")
            insert = f"INSERT INTO t VALUES ({', '.join('?' * len(fields))})"
            database.executemany(insert, zip(*fields.values(), strict=True))
        return database


class _ExactSum:
    """A decimal sum for SQLite, whose own `sum` adds in floating point."""

    def __init__(self) -> None:
        self._total: Decimal | None = None

    def step(self, *values: Any) -> None:
        if values[0] is not None:
            self._total = EXACT.add(self._total or 0, Decimal(values[0]))

    def final(self) -> str | None:
        return None if self._total is None else str(self._total)


def _cells(grid: layout.Grid) -> list[Cells]:
    return [Cells(*pair) for pair in zip(grid.names, grid.columns, strict=True)]
