"""A table in a sentence or two: what a row is, how many there are, their period and their totals."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from qarac.documents.cells import shown
from qarac.documents.document import Table
from qarac.tables.cells.columns import Column, Kind
from qarac.tables.cells.frame import Frame
from qarac.tables.cells.totals import TOTAL
from qarac.tables.crosstabs.crosstab import crosstab
from qarac.tables.working import with_scale
from qarac.text.numbers import CURRENCY

_MAX_NAMES, _MAX_TOTALS = 8, 3
_ADDITIVE = re.compile(
    r"(?i)\b(?:amounts?|total|value|spend|costs?|sales|revenue|profit|paid|debit|credit|gross|net"
    r"|hours|qty|quantity|units|money|fees?|pay|salary|budget|income|expenses?|takings|withdrawals?"
    r"|deposits?)\b"
)
_CURRENCY = re.compile(CURRENCY)
_NOT_ADDITIVE = re.compile(r"(?i)%|\b(?:unit|each|per|rate|price|balance|average|date|no|id)\b")


def described(table: Table, name: str = "") -> Iterator[str]:
    frame = Frame(table)
    rows = [at for at in range(len(frame.origins)) if at not in frame.summaries]
    own = [column for column in frame.columns if column.part_of is None and column.name]
    count = len({frame.origins[at] for at in rows})
    first = own[0] if own and own[0] is frame.columns[0] else None
    is_key = first and len({first.codes[at] for at in rows} - {None}) == count > 1
    each = f", one for each {first.name}" if first and is_key and not first.is_amount else ""
    names = list(filter(None, table.headers[bool(each) :]))
    more = [f"{len(names) - _MAX_NAMES} more"] * (len(names) > _MAX_NAMES)
    columns = f", with {_listed([*names[:_MAX_NAMES], *more])}" if names else ""
    called = f' "{name}"' * bool(name)
    yield f"The table{called} has {count:,} row{'s' * (count != 1)}{each}{columns}."
    facts = [*_period(own, rows), *(_stated_totals(table) or _totals(frame, rows))]
    if facts:
        yield with_scale(" ".join(facts).removesuffix("."), table) + "."


def statement_row(tables: Sequence[Table], names: Sequence[str]) -> tuple[int, str] | None:
    """Find the first row of a statement with one of these names. Return its offset, and it in words."""
    wanted = set(map(str.casefold, names))
    for table in tables if wanted else ():
        is_there = any(shown(row.cells[0]).casefold() in wanted for row in table.rows)
        if is_there and (grid := crosstab(table)):
            for row in (row for row in grid.rows if row.label.casefold() in wanted):
                filled = (one for one in grid.columns if (row.place, one.place) in grid.figures)
                figures = [f"{grid.text(row.place, at)} ({name})" for at, name, _ in filled if name]
                if figures:
                    text = with_scale(f"{row.label}: {_listed(figures[:2])}", table)
                    return table.rows[row.place].start, f"{text}."
    return None


def _period(columns: list[Column], rows: list[int]) -> Iterator[str]:
    for column in columns:
        dated = [(key, column.texts[at]) for at in rows if (key := column.keys[at]) is not None]
        if column.kind in (Kind.DATE, Kind.YEAR) and not column.doubt and len(set(dated)) > 1:
            yield f"{column.name} runs from {min(dated)[1]} to {max(dated)[1]}."
            return


def _stated_totals(table: Table) -> list[str]:
    """Quote a cross-tabulation's own last row of totals."""
    grid = crosstab(table)
    if not grid or not (totals := [row for row in grid.rows if TOTAL.fullmatch(row.label)]):
        return []
    row = totals[-1]
    filled = [one for one in grid.columns if (row.place, one.place) in grid.figures and one.label]
    chosen = [one for one in filled if one.is_total][:1] or filled[:_MAX_TOTALS]
    figures = [f"{grid.text(row.place, one.place)} for {one.label}" for one in chosen]
    return [f'The row "{row.label}" has {_listed(figures)}.'] * bool(figures)


def _totals(frame: Frame, rows: list[int]) -> Iterator[str]:
    """Add up the columns whose names say that a sum means something, unless their units are mixed."""
    named = (column for column in frame.columns if not column.is_amount and column.values)
    codes = (set(column.values.values()) for column in named)
    has_currencies = any(len(set(filter(_CURRENCY.fullmatch, one))) > 1 for one in codes)
    sums = []
    for at, column in enumerate(frame.columns):
        is_additive = _ADDITIVE.search(column.name) and not _NOT_ADDITIVE.search(column.name)
        units = set(column.units) - {""} | frame.currencies_in(at, rows)
        is_mixed = len(units) > 1 or has_currencies
        is_sure = not (column.doubt or is_mixed or frame.is_lengthened)
        if column.kind is Kind.NUMBER and is_additive and is_sure and len(rows) > 1:
            total = sum(filter(None, (column.keys[row] for row in rows)), Decimal())
            sums.append(f"{column.name} adds up to {column.style.write(total)}")
    if sums:
        yield f"{_listed(sums[:_MAX_TOTALS])}."


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
