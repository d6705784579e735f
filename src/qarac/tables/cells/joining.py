"""Puts tables together: one with another whose rows it refers to by a key, or one year's below another's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from qarac.documents.cells import shown
from qarac.documents.document import Row, Table
from qarac.tables.cells.frame import Frame

_KEY_COLUMNS = 2  # A table's key is among its first.
_SAMPLE_ROWS = 200
_MIN_MATCHED = 0.8


class Join(NamedTuple):
    """A table with another's columns added.

    Attributes:
        added: The names of those columns.
        partners: The other table's row, by the offset of each row that has one.
    """

    frame: Frame
    added: frozenset[str]
    partners: dict[int, Row]


def join(table: Table, other: Table) -> Join | None:
    """Join on a column whose values are nearly all keys of the other table, if there is one."""
    for key in range(min(_KEY_COLUMNS, len(other.headers))):
        keys = [_cell(row, key) for row in other.rows]
        by_key = {text: row for text, row in zip(keys, other.rows, strict=True) if text}
        is_unique = len(by_key) == sum(map(bool, keys)) > 1
        for column in range(len(table.headers)) if is_unique else ():
            values = {_cell(row, column) for row in table.rows[:_SAMPLE_ROWS]} - {""}
            is_alike = table.headers[column].casefold() == other.headers[key].casefold()
            can_be_key = is_alike or not any(
                text[-1].isdigit() and text[0].isdigit() for text in values
            )
            if can_be_key and len(values & by_key.keys()) >= max(2, _MIN_MATCHED * len(values)):
                return _joined(table, column, other, key, by_key)
    return None


def stacked(by_year: Mapping[str, Table]) -> Frame:
    """Make one table of several with the same columns, with a column for the year of each."""
    first, *_ = tables = list(by_year.values())
    title = [line for line in first.title.split("\n") if all(line in one.title for one in tables)]
    rows = [
        row._replace(cells=(year, *row.cells))
        for year, table in sorted(by_year.items())
        for row in table.rows
    ]
    headers = ("Year", *first.headers)
    return Frame(replace(first, title="\n".join(title), headers=headers, rows=rows))


def _joined(table: Table, column: int, other: Table, key: int, by_key: dict[str, Row]) -> Join:
    kept = [at for at, name in enumerate(other.headers) if at != key and name]
    owner = other.headers[key].split()[0] if other.headers[key] else "Other"
    names = [other.headers[at] for at in kept]
    names = [f"{owner} {name}" if name in table.headers else name for name in names]
    partners = {row.start: found for row in table.rows if (found := by_key.get(_cell(row, column)))}
    rows = []
    for row in table.rows:
        own = (*row.cells, *[""] * len(table.headers))[: len(table.headers)]
        theirs = partners[row.start].cells if row.start in partners else ()
        rows.append(
            row._replace(cells=(*own, *(theirs[at] if at < len(theirs) else "" for at in kept)))
        )
    joined = replace(table, headers=(*table.headers, *names), rows=rows)
    return Join(Frame(joined), frozenset(names), partners)


def _cell(row: Row, column: int) -> str:
    return shown(row.cells[column]).casefold() if column < len(row.cells) else ""
