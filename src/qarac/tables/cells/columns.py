"""A column's type, and each cell's value under it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

from qarac.documents.cells import exact, is_date, shown
from qarac.documents.document import Entry
from qarac.tables.cells.styles import Style, affixes_of
from qarac.text.dates import MONTHS, Date, date, serial_date
from qarac.text.lexicon import word_set
from qarac.text.numbers import Figure, Mark, decimal_places, duration, figure

T = TypeVar("T")

YES, NO = word_set("table_yes"), word_set("table_no")

_BLANK = frozenset(["", "-", "--", "–", "—", "−", "?", "n/a", "n.a.", "#n/a", "null", "nan"])
_MIN_TYPED_SHARE = 0.6  # The share of a column's filled cells that decides its type.
_YEAR = re.compile(r"(?:1\d|20)\d\d(?![\d.,])")
_PHONE_NUMBER = re.compile(r"(?:[0+]|\(\d{3}\) |\d{3}-\d{3}-)\d[\d ()-]{2,}\d(?<=.{9})")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")


class Kind(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    YEAR = "year"
    DATE = "date"
    DURATION = "duration"


class Doubt(NamedTuple):
    """Why a column can be read in two ways. `is_even` if neither is the likelier."""

    cause: str
    is_even: bool


@dataclass(frozen=True)
class Column:
    """A typed column. Its sequences have an item for each row.

    Attributes:
        keys: Each cell's value, for sorting and adding, or None if it isn't of the column's kind.
        units: The currency or unit that each cell names, if any does.
        repeats: The rows that show a merged amount, which is counted in another row.
        part_of: For a derived column, such as of months or currencies, the column that it comes from.
    """

    name: str
    kind: Kind
    texts: Sequence[str]
    keys: Sequence[Decimal | None]
    style: Style = field(default_factory=Style)
    units: Sequence[str] = ()
    doubt: Doubt | None = None
    day_first: bool = False
    repeats: frozenset[int] = frozenset()
    part_of: int | None = None

    @cached_property
    def codes(self) -> list[int | None]:
        """Each cell's code: the first row with the same text, ignoring letter case. None for a blank."""
        first: dict[str, int] = {}
        return [
            None if (folded := text.casefold()) in _BLANK else first.setdefault(folded, row)
            for row, text in enumerate(self.texts)
        ]

    @cached_property
    def values(self) -> dict[int, str]:
        """The column's distinct texts, by code."""
        return {code: self.texts[code] for code in self.codes if code is not None}

    @cached_property
    def known(self) -> list[Decimal]:
        return [key for key in self.keys if key is not None]

    @cached_property
    def trend(self) -> str:
        """How the values run: "counting", as ranks and serial numbers do, "rising", "falling" or "none"."""
        steps = Counter(after - before for before, after in pairwise(self.known))
        threshold = 0.85 * steps.total()
        if steps[Decimal(1)] > threshold > 1:
            return "counting"
        if sum(count for step, count in steps.items() if step >= 0) > threshold:
            return "rising"
        falls = sum(count for step, count in steps.items() if step <= 0)
        return "falling" if falls > threshold else "none"

    @cached_property
    def is_flag(self) -> bool:
        return bool(self.values) and all(text.lower() in YES | NO for text in self.values.values())

    @cached_property
    def grain(self) -> str:
        """The column's kind, with numbers split into "whole", "money" and "fraction"."""
        if self.kind is not Kind.NUMBER:
            return self.kind
        if self.style.before or self.style.places:
            return "money"
        return "whole" if all(key == key.to_integral() for key in self.known) else "fraction"

    @property
    def is_amount(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.DURATION)


def calendar(columns: Sequence[Column]) -> Iterator[Column]:
    """Derive months, quarters and years, by which rows can be grouped, from the first date column."""
    for at, column in enumerate(columns):
        if column.kind is Kind.DATE:
            days = [divmod(int(key or 0) // 100, 100) for key in column.keys]
            years = [str(year or "") for year, _ in days]
            months = [MONTHS[month - 1].title() if month else "" for _, month in days]
            quarters = [f"Q{(month + 2) // 3}" if month else "" for _, month in days]
            texts = {"Month": months, "Quarter": quarters}
            if len(set(years) - {""}) > 1:
                texts = {
                    name: [" ".join(pair).strip() for pair in zip(parts, years, strict=True)]
                    for name, parts in texts.items()
                } | {"Year": years}
            keys = [None] * len(days)
            for name in sorted(texts.keys() - {column.name.title() for column in columns}):
                yield Column(name, Kind.TEXT, texts[name], keys, doubt=column.doubt, part_of=at)
            return


class Notation(NamedTuple):
    """How a whole table writes numbers and dates, for the columns that don't show it themselves.

    Attributes:
        commas_likely: The file is of a kind that is saved where a comma is the decimal mark.
        contrary: Take the other reading of every column that is in doubt.
    """

    mark: Mark | None = None
    day_first: bool | None = None
    commas_likely: bool = False
    contrary: bool = False


class Cells:
    """A column before its type is settled. Each different text is parsed once."""

    def __init__(self, name: str, entries: Sequence[Entry]) -> None:
        self.name = name
        self.texts = [shown(entry) for entry in entries]
        values = [exact(entry) for entry in entries]
        self._formatted = dict.fromkeys(
            shown(entry) for entry in entries if isinstance(entry, str) and exact(entry)
        )
        self._repeats = frozenset(row for row, value in enumerate(values) if value == "")
        self._exact = {
            row: Decimal(value) for row, value in enumerate(values) if value and not is_date(value)
        }
        # A formatted date is read from its ISO form, which is never ambiguous or cut short.
        self._forms = [
            value if value and is_date(value) else text
            for text, value in zip(self.texts, values, strict=True)
        ]
        self._counts = Counter(text for text in self._forms if text.casefold() not in _BLANK)
        self._numbers = {self.texts[row] for row in self._exact} & self._counts.keys()
        typed = [text for text in self._counts if text not in self._numbers]
        self._dates: dict[str, Date] = {}
        self._durations: dict[str, Decimal] = {}
        self._figures: dict[str, Figure] = {}
        for text in typed:
            if day := date(text):
                self._dates[text] = day
            elif (length := duration(text)) is not None:
                self._durations[text] = length
            if text not in self._durations and (number := figure(text)):
                self._figures[text] = number
        if re.search(r"(?i)\bdate$|^date\b", name):
            self._dates |= {text: day for text in self._counts if (day := serial_date(text))}
        if not self._mostly(*self._dates) or all(map(_is_season, self._dates)):
            self._dates = {}
        self.kind = self._kind()

    @property
    def marks(self) -> set[Mark]:
        figures = self._figures.values() if self.kind is Kind.NUMBER else ()
        return {mark for number in figures if number.is_alone and (mark := number.mark)}

    @property
    def orders(self) -> set[bool]:
        formatted = map(date, self._formatted) if self._dates else ()
        days = (*self._dates.values(), *formatted)
        return {day.day_first for day in days if day and day.day_first is not None}

    def column(self, table: Notation) -> Column:
        if self.kind is Kind.DATE:
            return self._as_dates(table)
        if self.kind is Kind.DURATION:
            values = {text: number.value(".") for text, number in self._figures.items()}
            fields = 1 + max(text.split()[0].count(":") for text in self._durations)
            return replace(self._with(values | self._durations), style=Style(clock_fields=fields))
        return self._with({}) if self.kind is Kind.TEXT else self._as_numbers(table)

    def _kind(self) -> Kind:
        if self._dates:
            return Kind.DATE
        if self._mostly(*filter(_PHONE_NUMBER.fullmatch, self._counts)):
            return Kind.TEXT
        if self._durations and self._mostly(*self._durations, *self._figures):
            return Kind.DURATION
        numbers = [*self._figures, *self._numbers]
        if not self._mostly(*numbers):
            return Kind.TEXT
        is_year = all(map(_YEAR.match, numbers))
        return Kind.YEAR if is_year and _is_time_like(self.name, numbers) else Kind.NUMBER

    def _as_dates(self, table: Notation) -> Column:
        order, doubt = only(self.orders) if self.orders else table.day_first, None
        example = next((text for text, day in self._dates.items() if day.is_ambiguous), None)
        if order is None and example:
            doubt = Doubt(f"{example} could have the month or the day first", is_even=True)
        day_first = table.contrary if order is None else order
        keys = {text: Decimal(day.read(day_first).key) for text, day in self._dates.items()}
        return replace(self._with(keys), doubt=doubt, day_first=day_first)

    def _as_numbers(self, table: Notation) -> Column:
        figures = self._figures
        mark, doubt = only(self.marks) if self.marks else table.mark, None
        example = next((number.digits for number in figures.values() if number.is_ambiguous), None)
        if mark is None and example:
            # Beside 950, a comma parts thousands: a decimal one would have made it 950,000.
            has_integers = any(number.digits.isdigit() for number in figures.values())
            if table.commas_likely or not ("," in example and has_integers):
                cause = f"{example} could have a decimal mark or a thousands separator"
                doubt = Doubt(cause, table.commas_likely)
        assumed: Mark = mark or ("," if doubt and table.contrary else ".")
        values = {text: number.value(assumed) for text, number in figures.items()}
        affixes = {text: (number.before, number.after) for text, number in figures.items()}
        affixes |= {text: pair for text in self._formatted if (pair := affixes_of(text))}
        counts = Counter(affixes.values())
        before, after = max(counts, key=counts.__getitem__, default=("", ""))
        column = self._with(values, self._exact)
        style = Style(
            before,
            after,
            places=2 if any(decimal_places(key) == 2 for key in column.known) else 0,
            is_grouped=assumed == "." and any("," in number.digits for number in figures.values()),
        )
        if self._formatted:
            style = style.as_shown([*self._numbers, *figures], column.known)
        units = {text: "".join(pair).strip() for text, pair in affixes.items()}
        named = [units.get(text, "") for text in self.texts] if any(units.values()) else ()
        return replace(column, style=style, units=named, doubt=doubt)

    def _with(
        self, by_text: dict[str, Decimal], by_row: dict[int, Decimal] | None = None
    ) -> Column:
        """Make the column. A merged amount has its key in one row, and a merged year or date in each."""
        keys = [by_text.get(text) for text in self._forms]
        for row, key in (by_row or {}).items():
            keys[row] = key
        column = Column(self.name, self.kind, self.texts, keys)
        counted = {self.texts[row]: key for row, key in (by_row or {}).items()} | by_text
        for row in self._repeats:
            keys[row] = None if column.is_amount else counted.get(self.texts[row])
        return replace(column, repeats=self._repeats)

    def _mostly(self, *texts: str) -> bool:
        count = sum(self._counts[text] for text in texts)
        return bool(texts) and count >= _MIN_TYPED_SHARE * self._counts.total()


def only(found: set[T]) -> T | None:
    return next(iter(found)) if len(found) == 1 else None


def _is_season(text: str) -> bool:
    found = _SEASON.fullmatch(text)
    return bool(found and int(found[2]) == int(found[1]) + 1)


def _is_time_like(name: str, numbers: Sequence[str]) -> bool:
    """Tell years from amounts, which can all lie between 1000 and 2099 too, but seldom all above 1800."""
    return min(numbers) >= "18" or bool(re.search(r"(?i)year|date|season|built|from|born", name))
