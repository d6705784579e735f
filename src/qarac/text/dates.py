"""Reads dates, in a cell (`date`) and in running text (`dates`). Any part of one may be missing."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from dateutil.parser import parserinfo

from qarac.aliases import Span

_NAMES = parserinfo()
MONTHS = tuple(names[-1].lower() for names in _NAMES.MONTHS)
MONTH = rf"(?:{'|'.join(name for names in _NAMES.MONTHS for name in reversed(names))})(?![a-z])"

_DAY = r"(?:[0-2]?\d|3[01])(?![\d:])"
_YEAR = r"(?:1\d|20)\d\d(?!\d)"
DATE = re.compile(
    rf"""(?<![\w.:/])(?:
    (?P<iso_year>{_YEAR})[-/.](?P<iso_month>0?[1-9]|1[0-2])(?:[-/.](?P<iso_day>{_DAY})|(?<=[-/]\d\d)(?![\d/]))
    |(?P<one>{_DAY})(?P<between>[-/.])(?P<other>{_DAY})(?:(?P=between)(?P<last>{_YEAR}|\d\d\b)|(?<=/\d\d)(?!/))
    |(?P<of_month>0?[1-9]|1[0-2])/(?P<of_year>{_YEAR})
    |(?:(?P<day_before>{_DAY})(?:st|nd|rd|th|\.)?(?:[-–]\d\d?)?[ -]?(?:of\ )?)?(?P<month>{MONTH})\.?
      (?(day_before)|(?:\ (?P<day_after>{_DAY})(?:st|nd|rd|th)?(?:[-–]\d\d?)?)?)
      (?:\ ?,?[ -]?(?:of\ )?(?P<year>{_YEAR}|(?<=-)\d\d\b))?
    )(?:[ T](?P<hour>\d\d?):(?P<minute>\d\d))?""",
    re.VERBOSE | re.IGNORECASE,
)
_WEEKDAY = re.compile(r"(?i)(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_MAY_AS_A_VERB = re.compile(r"may (?i:i|we|you|be|have)\b")
_PIVOT_YEAR = 50  # Two-digit years below this are in the 2000s.
_DAY_ZERO = datetime(1899, 12, 30)


class Date(NamedTuple):
    """A date, with 0 for a missing part. In 03/04, `month` is the first number until `read` is called.

    Attributes:
        between: The separator of a day and a month that are both numbers, and so may be in either order.
    """

    year: int
    month: int
    day: int
    minutes: int = 0
    between: str = ""

    @property
    def day_first(self) -> bool | None:
        """Whether the day is written first, or None if this date doesn't show it."""
        if self.between and max(self.month, self.day) > 12:
            return self.month > 12
        return True if self.between == "." else None

    @property
    def is_ambiguous(self) -> bool:
        return bool(self.between) and self.day_first is None and self.month != self.day

    def read(self, day_first: bool) -> "Date":
        """Put the month and the day in order. `day_first` is assumed if the date doesn't show its order."""
        swapped = self.between and (day_first if self.day_first is None else self.day_first)
        return self._replace(month=self.day, day=self.month) if swapped else self

    @property
    def key(self) -> float:
        """A number that sorts as the dates do: 20250304.5 is noon on 4 March 2025."""
        return self.year * 10_000 + self.month * 100 + self.day + self.minutes / (24 * 60)


def _date_of(found: re.Match[str]) -> Date | None:

    def number(*names: str) -> int:
        return next((int(found[name]) for name in names if found[name]), 0)

    year = number("iso_year", "last", "of_year", "year")
    if len(found["last"] or found["year"] or "") == 2:
        year += 2000 if year < _PIVOT_YEAR else 1900
    named_month = _NAMES.month((found["month"] or "").casefold())
    month = named_month or number("iso_month", "one", "of_month")
    day = number("iso_day", "other", "day_before", "day_after")
    if found["between"] and not 1 <= min(month, day) <= 12:
        return None
    return Date(year, month, day, 60 * number("hour") + number("minute"), found["between"] or "")


def dates(text: str) -> Iterator[tuple[Span, Date]]:
    """Find the dates in running text. A span leaves out any time of day."""
    for found in DATE.finditer(text):
        if (day := _date_of(found)) and not _MAY_AS_A_VERB.match(text, found.start()):
            end = found.start("hour") - 1 if found["hour"] else found.end()
            yield (found.start(), end), day._replace(minutes=0)


def serial_date(text: str) -> Date | None:
    """Read a spreadsheet's count of days, from 1954 to 2064, which shows when a date loses its format."""
    if not re.fullmatch(r"[2-5][0-9]{4}", text):
        return None
    return Date(*(_DAY_ZERO + timedelta(int(text))).timetuple()[:3])


def date(text: str) -> Date | None:
    """Read the date with which a cell starts. A month's name alone counts only as the whole cell."""
    weekday = _WEEKDAY.match(text)
    found = DATE.match(text, weekday.end() if weekday else 0)
    if not found or (found[0].isalpha() and found.end() < len(text)):
        return None
    return _date_of(found)
