"""Dates and times of day, whole or in part."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from dateutil.parser import parse

from qarac.aliases import Span
from qarac.text.dates import dates

Parts = frozenset[tuple[str, int]]

_FIELDS = ("year", "month", "day")
_TIME = re.compile(
    r"(?i)(?<![\w.,$£€/:])(?:[01]?\d(?:[:.][0-5]\d)? ?(?:[ap]m\b|[ap]\.m\.)|[0-2]?\d:[0-5]\d\b"
    r"|noon\b|midday\b)"
)
_YEAR = re.compile(r"(?<![\w.,$£€/:])(?<![$£€] )(?:1\d|20)\d\d\b(?![.,]\d|%)")
# A month alone may be a name, "may 3" a verb and a count, 3/4 a fraction, and 4.2.10 a clause.
_DOUBTFUL = re.compile(r"\D+|[a-z]+ \d\d?|\d\d?(?:\W\d\d?)+")


@dataclass(frozen=True, slots=True)
class Moment:
    """A date or time in a text. 03/04/2025 has two `readings`."""

    span: Span
    readings: frozenset[Parts]

    @property
    def has_year(self) -> bool:
        return any("year" in dict(reading) for reading in self.readings)

    def measures_as(self, other: object) -> bool:
        return any(dict(mine).keys() & dict(theirs).keys() for mine, theirs in self._pairs(other))

    def agrees(self, other: object) -> bool:
        """Whether both can be one moment, as 3 May and May 2025 can."""
        return self.measures_as(other) and any(
            len(dict(mine | theirs)) == len(mine | theirs) for mine, theirs in self._pairs(other)
        )

    def implies(self, other: object) -> bool:
        return any(mine >= theirs for mine, theirs in self._pairs(other))

    def _pairs(self, other: object) -> list[tuple[Parts, Parts]]:
        others = other.readings if isinstance(other, Moment) else ()
        return [(mine, theirs) for mine in self.readings for theirs in others]


def moments(text: str) -> Iterator[Moment]:
    """Find the dates, times of day and years in a text."""
    taken: set[int] = set()
    for span, day in dates(text):
        if not _DOUBTFUL.fullmatch(text, *span):
            taken.update(range(*span))
            readings = (day.read(day_first)._asdict() for day_first in (False, True))
            parts = (((name, date[name]) for name in _FIELDS if date[name]) for date in readings)
            yield Moment(span, frozenset(map(frozenset, parts)))
    for year in _YEAR.finditer(text):
        if year.start() not in taken:
            yield Moment(year.span(), frozenset([frozenset([("year", int(year[0]))])]))
    for found in _TIME.finditer(text):
        plain = re.sub("noon|midday", "12:00", re.sub(r"(?<=\d)\.(?=\d)", ":", found[0].lower()))
        with suppress(ValueError):  # Such as "13 am".
            time = parse(plain, ignoretz=True)
            reading = frozenset([("hour", time.hour), ("minute", time.minute)])
            yield Moment(found.span(), frozenset([reading]))
