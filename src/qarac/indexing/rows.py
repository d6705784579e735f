"""Chooses the rows that get a vector. They stand for their table, whose other rows keywords find.

A row's passage has the table's title and headers, so a few rows are enough to find it by meaning.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import zip_longest

from qarac.documents.document import Entry, Row, Table
from qarac.store.records import Content

_DISTINCT_VALUES = 100  # A column with more than this has identifiers or amounts, not categories.
_MAX_DATA_WORDS = 8


def is_prose(cell: Entry) -> bool:
    """Tell whether a cell is as long as a sentence."""
    return isinstance(cell, str) and len(cell.split()) > _MAX_DATA_WORDS


def worth_encoding(content: Content) -> list[int]:
    """Return the positions of the passages that should have a vector."""
    passed_over = sorted(row[:2] for table in content.tables for row in _passed_over(table))
    starts = [start for start, _ in passed_over]

    def is_passed_over(offset: int) -> bool:
        after = bisect_right(starts, offset)
        return after > 0 and offset < passed_over[after - 1][1]

    offsets = (passage.sentences[-1].start for passage in content.passages)
    return [position for position, offset in enumerate(offsets) if not is_passed_over(offset)]


def _passed_over(table: Table) -> Iterator[Row]:
    """Yield the rows that bring neither new prose nor one of a column's first distinct values."""
    samples = set()
    for column in zip_longest(*(row.cells for row in table.rows), fillvalue=""):
        first_rows: dict[Entry, int] = {}
        for number, cell in enumerate(column):
            first_rows.setdefault(cell, number)
        samples |= {
            number
            for rank, (cell, number) in enumerate(first_rows.items())
            if rank < _DISTINCT_VALUES or is_prose(cell)
        }
    return (row for number, row in enumerate(table.rows) if number not in samples)
