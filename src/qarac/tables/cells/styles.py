"""Writes a computed number as its column writes numbers."""

from dataclasses import dataclass
from decimal import Decimal

from qarac.text.numbers import EXACT, decimal_places


@dataclass(frozen=True, slots=True)
class Style:
    """How a column writes its numbers. A result always has a point as its decimal mark."""

    before: str = ""
    after: str = ""
    places: int = 0
    is_grouped: bool = False
    clock_fields: int = 0

    def write(self, number: Decimal) -> str:
        sign, size = "-" * (number < 0), number.copy_abs()
        if self.clock_fields:
            return sign + self._clock(size)
        places = max(self.places, decimal_places(size.normalize(EXACT)))
        return f"{sign}{self.before}{size:{',' * self.is_grouped}.{places}f}{self.after}"

    def _clock(self, size: Decimal) -> str:
        whole, fraction = EXACT.divmod(size, 1)
        fields = [int(whole)]
        while len(fields) < self.clock_fields:
            fields[:1] = divmod(fields[0], 60)
        tail = f"{fraction.normalize():f}"[1:]
        return ":".join([str(fields[0]), *(f"{field:02}" for field in fields[1:])]) + tail


def quotient(dividend: Decimal, divisor: Decimal | int) -> Decimal:
    """Divide to two decimal places, or to three significant digits if that is more exact."""
    exact = EXACT.divide(dividend, divisor)
    return EXACT.quantize(exact, Decimal(1).scaleb(min(-2, exact.adjusted() - 2)))
