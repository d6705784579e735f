"""The conditions that come from a question's numbers and dates."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from qarac.tables.cells.columns import Kind
from qarac.tables.programs.filters import Filter, make
from qarac.tables.programs.parts import Links
from qarac.tables.programs.selections import Between
from qarac.tables.questions.parsing import Number, Period, Question

_GAP = r"(?: [a-z]+){0,3} \W?$"
# The words around a number or a date, and the signs that they can mean. "Higher" in a ranking is lower.
_BEFORE = {
    r"at least|(?:no|not) (?:less|fewer|earlier) than|minimum of|since|starting|as of": ">=",
    r"at most|(?:no|not) (?:more|later) than|maximum of|up to|until|through|within|top": "<=",
    r"(?:more|greater|larger|bigger|later)(?: \w+){0,3} than": ">",
    r"over|exceed\w*|excess of|after|past|beyond": ">",
    r"(?:less|fewer|smaller|earlier)(?: \w+){0,3} than|under|before|prior to": "<",
    r"than|above|below": "> <",
}
_AFTER = {
    r"more|greater|over|later|after|up|onwards?|longer": ">=",
    r"less|fewer|under|earlier|before|shorter": "<=",
    r"above|below|worse|\w+er": ">= <=",
}
_WORDING = {"=": "{}", ">": "over {}", "<": "under {}", ">=": "at least {}", "<=": "at most {}"}
_IN_TIME = {"=": "in {}", ">": "after {}", "<": "before {}", ">=": "from {} on", "<=": "up to {}"}
_YEAR = 10_000  # In the keys of dates.
_END_OF_DAY = 0.9999
_FEW_AMOUNTS = 3


class Stretch(NamedTuple):
    """A number or a period of the question, in the keys of one column."""

    column: int
    words: range
    text: str
    low: float
    high: float
    fit: str
    any_year: bool = False


def stretches(links: Links) -> Iterator[Stretch]:
    in_dates = {at for period in links.question.periods for at in period.words}
    for at in links.ordered:
        column = links.frame.columns[at]
        has_years = column.kind is Kind.DATE and max(column.known) > _YEAR
        for number in links.question.numbers:
            found = _of_number(at, number)
            if column.is_amount:
                yield from [found] * (number.words.start not in in_dates and not number.width)
            elif found.fit == "year" and column.kind is Kind.YEAR:
                yield found
            elif found.fit == "year" and has_years:
                yield found._replace(low=found.low * _YEAR, high=(found.high + 1) * _YEAR - 1)
        for period in links.question.periods if column.kind is Kind.DATE else ():
            yield _of_period(at, period, column.day_first, has_years)


def _of_number(column: int, number: Number) -> Stretch:
    is_year = number.text[:4].isdigit() and 1000 <= number.value < 2100
    fit = "year" if is_year else "ordinal" if number.is_ordinal else "number"
    if not number.text[0].isdigit():
        fit += " spelled" if number.text[0].isalpha() else " with unit"
    low = float(number.value)
    return Stretch(column, number.words, number.text, low, low + max(number.width - 1, 0), fit)


def _of_period(column: int, period: Period, day_first: bool, has_years: bool) -> Stretch:
    words, first, last = period.words, period.first.read(day_first), period.last.read(day_first)
    if first.year and not has_years:  # The year is then left for something else to match.
        words, first, last = words[:-1] or words, first._replace(year=0), last._replace(year=0)
    fit, high = "day" if first.day else "months", last.key + _END_OF_DAY
    return Stretch(column, words, period.text, first.key, high, fit, any_year=not first.year)


def points(links: Links, found: Sequence[Stretch]) -> list[Filter]:
    """Return a filter for each number or period that some cell equals. The table lacks any other."""
    equalities = (_compared(links, stretch, "=") for stretch in found)
    return [equality for equality in equalities if equality.matched]


def limits(links: Links, found: Sequence[Stretch]) -> Iterator[Filter]:
    for stretch in found:
        is_likely = stretch.column in links.named or len(links.amounts) <= _FEW_AMOUNTS
        for sign in signs(links.question, stretch.words).split():
            limit = _compared(links, stretch, sign)
            if is_likely or 0 < limit.matched < links.frame.height:
                yield limit


def ranges(links: Links, found: Sequence[Stretch]) -> Iterator[Filter]:
    for start, end in permutations(found, 2):
        if start.column != end.column or not _is_range(links.question, start.words, end.words):
            continue
        if start.any_year and not end.any_year:  # As in "from March to May 2025".
            year = end.low // _YEAR * _YEAR
            start = start._replace(low=start.low + year, high=start.high + year, any_year=False)
        if start.any_year == end.any_year and start.low != end.low:
            ends = min(start.low, end.low), max(start.high, end.high)
            wording = f"from {start.text} to {end.text}"
            condition = Between(start.column, *ends, wording, start.any_year)
            between = make(links, condition, "between", [*start.words, *end.words], start.fit)
            if between.matched or start.column in links.named or len(links.amounts) == 1:
                yield between


def _is_range(question: Question, first: range, second: range) -> bool:
    joint = " ".join(word.term for word in question.words[first.stop : second.start])
    is_between = joint.endswith("and") and re.search(rf"\bbetween{_GAP}", question.before(first))
    is_joined = bool(is_between) or joint in ("", "to", "through", "until")
    return first.stop <= second.start and is_joined


def _compared(links: Links, stretch: Stretch, sign: str) -> Filter:
    low, high = {
        "=": (stretch.low, stretch.high),
        ">": (math.nextafter(stretch.high, math.inf), math.inf),
        "<": (-math.inf, math.nextafter(stretch.low, -math.inf)),
        ">=": (stretch.low, math.inf),
        "<=": (-math.inf, stretch.high),
    }[sign]
    is_single = sign == "=" and (stretch.fit == "day" or low == high)
    forms = _WORDING if is_single or links.frame.columns[stretch.column].is_amount else _IN_TIME
    wording = forms[sign].format(stretch.text)
    condition = Between(stretch.column, low, high, wording, stretch.any_year)
    cue_traits = links.question.cue_traits("comparison", stretch.words) * (sign != "=")
    return make(links, condition, f"cell {sign}", stretch.words, stretch.fit, *cue_traits)


def signs(question: Question, words: range) -> str:
    """Return how a number or a period is compared, such as ">=", or several readings parted by spaces."""
    before, after = question.before(words), question.after(words)
    for pattern, meant in _AFTER.items():
        if re.match(rf"\S*(?: \w+){{0,2}} (?:or|and) (?:{pattern})\b(?! than)", after):
            return meant
    for gap in (r" \W?$", _GAP):
        for pattern, meant in _BEFORE.items():
            if re.search(rf"\b(?:{pattern}){gap}", before):
                return meant
    if after.startswith("+") or before.endswith(" from "):
        return ">="
    return "<=" * before.endswith(" by ")
