"""Writes a computed number as its column writes numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from qarac.text.numbers import EXACT, decimal_places, figure

_AFFIXES = re.compile(r"[-(]?([^\d(-]*)[-(]?[\d.,' ]*\d\)?([^\d)]*)\)?")
_DECIMALS = re.compile(r"\.(\d+)")
_UNGROUPED = re.compile(r"(?<![\d.])\d{4}")


@dataclass(frozen=True, slots=True)
class Style:
    """How a column writes its numbers. A result always has a point as its decimal mark.

    Attributes:
        places: The fewest decimal places to write.
        rounding: The most, for a column whose cells hold more digits than they show.
    """

    before: str = ""
    after: str = ""
    places: int = 0
    is_grouped: bool = False
    clock_fields: int = 0
    rounding: int | None = None

    def write(self, number: Decimal) -> str:
        if self.rounding is not None:
            number = EXACT.quantize(number, Decimal(1).scaleb(-self.rounding))
        sign, size = "-" * (number < 0), number.copy_abs()
        if self.clock_fields:
            return sign + self._clock(size)
        places = max(self.places, decimal_places(size.normalize(EXACT)))
        return f"{sign}{self.before}{size:{',' * self.is_grouped}.{places}f}{self.after}"

    def as_shown(self, texts: Sequence[str], keys: Sequence[Decimal]) -> "Style":
        """Adapt to formatted cells. A result keeps the places that they show, and two or more."""
        places = {len(found[1]) for text in texts if (found := _DECIMALS.search(text))}
        largest = max((key.adjusted() for key in keys if key), default=0)
        return replace(
            self,
            places=2 if 2 in places else 0,
            is_grouped=not any(map(_UNGROUPED.search, texts)),
            rounding=max(2, 1 - largest, *places),
        )

    def _clock(self, size: Decimal) -> str:
        whole, fraction = EXACT.divmod(size, 1)
        fields = [int(whole)]
        while len(fields) < self.clock_fields:
            fields[:1] = divmod(fields[0], 60)
        tail = f"{fraction.normalize():f}"[1:]
        return ":".join([str(fields[0]), *(f"{field:02}" for field in fields[1:])]) + tail


def affixes_of(text: str) -> tuple[str, str] | None:
    """Return what a number format puts before and after a number, even if it is no known unit."""
    if number := figure(text):
        return number.before, number.after
    found = _AFFIXES.fullmatch(text)
    return (found[1], found[2]) if found else None


def quotient(dividend: Decimal, divisor: Decimal | int) -> Decimal:
    """Divide to two decimal places, or to three significant digits if that is more exact."""
    exact = EXACT.divide(dividend, divisor)
    return EXACT.quantize(exact, Decimal(1).scaleb(min(-2, exact.adjusted() - 2)))
