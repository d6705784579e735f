"""Finds what a table is called, the period that it covers and the unit of its figures."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qarac.documents.cells import Value, show
from qarac.documents.grid.headers import names_year, years_in
from qarac.documents.grid.records import Note
from qarac.documents.grid.rows import Line

_MAX_NAME_CHARS = 120
_MAX_NAMES = 4
_MONEY = r"(?:(?:US)?[$€£¥]|(?-i:[A-Z]{3})|(?:U\.?S\.? )?dollars|euros|pounds)"
_SCALE = r"(?:thousands|millions|billions|'?000'?s)"
_IN_SCALE = rf"""(?:unaudited[,;]?\ )?(?:all\ )?
    (?:(?:{_MONEY}|amounts|figures|values)(?:\ and\ shares?(?:\ amounts)?|\ amounts)?\ )?
    (?:(?:are|expressed|stated|shown)\ )*in\ (?:{_MONEY}\ ?)?{_SCALE}\b"""
_UNIT = re.compile(
    rf"\(?(?:{_IN_SCALE}.{{0,100}}|(?:in\ )?{_MONEY}\ ?(?:{_SCALE}|['’]?000|mn?|bn|[mb]illion)\)?)",
    re.IGNORECASE | re.VERBOSE,
)
_UNIT_IN_BRACKETS = re.compile(rf"\([^()]{{0,60}}?\bin {_SCALE}\b[^()]{{0,100}}\)", re.IGNORECASE)


class Title(NamedTuple):
    """The lines that name a table, outermost first, and its period and unit where they stand apart."""

    names: tuple[str, ...] = ()
    period: str = ""
    unit: str = ""

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(filter(None, (*self.names, self.period, self.unit)))

    def admits(self, name: str) -> bool:
        """Return whether an outer name can be the table's too: "Report 2023" can't, over 2022's block."""
        own, other = years_in(" ".join(self.lines)), years_in(name)
        return not own or not other or not own.isdisjoint(other)

    def after(self, first: "Title", *, is_dated: bool, is_alike: bool) -> "Title":
        """Add what the grid's first title says of this table too. Its own names replace the innermost.

        Args:
            is_dated: The table's header names a year.
            is_alike: The two tables have the same header.
        """
        is_dated = is_dated or any(map(names_year, self.lines))
        outer = first.names[: max(0, len(first.names) - len(self.names))]
        names = (name for name in outer if not (is_dated and names_year(name)))
        return Title((*names, *self.names), self.period, self.unit or first.unit * is_alike)


def unit_in(text: str) -> str:
    """Return the unit that some text above a table gives its figures, such as "(in thousands)", or ""."""
    found = _UNIT.fullmatch(text) or _UNIT_IN_BRACKETS.search(text)
    return found[0] if found else ""


def without_units(lines: Sequence[Line]) -> tuple[list[Line], list[Note]]:
    """Take out each unit that is a line of its own, or that stands above the rows' labels."""
    kept, units = [], []
    for line in lines:
        text = line.filled[0] if line.is_banner else line.texts[0]
        if _UNIT.fullmatch(text):
            units.append(Note(text, line.place, is_title=True))
            cells: list[Value] = [
                None if other == text else cell
                for cell, other in zip(line.cells, line.texts, strict=True)
            ]
            line = line.holding(cells)
        if line.starts:
            kept.append(line)
    return kept, units


def is_period(header: Sequence[Line]) -> bool:
    """Return whether a header's first line only gives the period of all the columns below it."""
    if len(header) < 2 or not header[0].is_banner or header[0].has_span:
        return False
    below = (text for line in header[1:] for text in line.texts)
    return names_year(header[0].filled[0]) and not any(map(names_year, below))


def preamble(lines: Sequence[Line]) -> Iterator[Note]:
    """Yield the lines above a header. A short one is a title, unless it is a later field or sentence."""
    for index, line in enumerate(lines):
        text = " ".join(dict.fromkeys(show(line.cells[at]) for at in line.starts))
        is_remark = text.endswith(".") or ": " in text
        is_near = index >= len(lines) - _MAX_NAMES and not is_remark
        is_short = line.is_banner and len(text) <= _MAX_NAME_CHARS
        yield Note(text, line.place, is_title=is_short and (is_near or line.number == 0))
