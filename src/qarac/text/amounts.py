"""Numbers with their units, as people write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from qarac.aliases import Span
from qarac.text.numbers import numbers
from qarac.text.units import WRITTEN, converted, unit_named

_HEDGES = {
    "about": "about|around|approximately|approx\\.|roughly|nearly|almost|some|circa|an estimated|~",
    "over": "over|more than|greater than|above|in excess of",
    "under": "under|less than|fewer than|below",
}
_CURRENCIES = {"$": "USD", "US$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR"}
_HEDGE_GROUPS = "|".join(f"(?P<{name}>{words})" for name, words in _HEDGES.items())
_HEDGE = re.compile(rf"(?i)(?<!\w)(?<!no )(?<!not )(?:{_HEDGE_GROUPS}) ?$")
_MAX_HEDGE_LENGTH = 16  # Characters.
# Part of a code, a fraction, a time or a decade, or "one" as a pronoun.
_NOT_AN_AMOUNT = re.compile(
    r"(?i)(?<=/)|(?<=[^\d\s]-)|[\d.,]+[:/]\d|\d{3}0s\b|once|twice"
    r"|one (?:of|another|or|and|that|which|who|is|can|may|must)\b"
)
_HEDGE_TOLERANCE = 0.1  # The tolerances are shares of the larger amount.
_CONVERSION_TOLERANCE = 0.02  # As 350 °F stands for 180 °C.
_ROUNDING_TOLERANCE = 0.05


@dataclass(frozen=True, slots=True)
class Amount:
    """A number in a text.

    Attributes:
        unit: As written, or a currency's code, or "" for a count.
        step: The value of the last digit written: 100,000 for "1.2 million".
        hedge: "about", "over", "under" or "".
    """

    span: Span
    value: float
    unit: str
    step: float
    hedge: str

    def measures_as(self, other: object) -> bool:
        return isinstance(other, Amount) and self._in_my_unit(other.value, other) is not None

    def agrees(self, other: object) -> bool:
        """Whether both can describe one quantity."""
        return self.implies(other) or (isinstance(other, Amount) and other.implies(self))

    def implies(self, other: object) -> bool:
        """Whether the other amount is true if this one is, allowing for hedges, rounding and units."""
        if isinstance(other, Amount) and bool(self.unit) != bool(other.unit):
            return self.value == other.value  # A missing unit is no contradiction.
        if not isinstance(other, Amount) or (value := self._in_my_unit(other.value, other)) is None:
            return False
        gap = self.value - value
        if {self.hedge, other.hedge} == {"over", "under"}:
            return False
        if other.hedge in ("over", "under") and other.hedge != self.hedge:
            return gap > 0 if other.hedge == "over" else gap < 0
        size = max(abs(self.value), abs(value))
        if other.hedge == "about":
            return abs(gap) <= _HEDGE_TOLERANCE * size
        step = abs((self._in_my_unit(other.value + other.step, other) or 0) - value)
        half_step = max(step, self.step) / 2 if step != self.step else 0
        rounding = min(half_step, _ROUNDING_TOLERANCE * size)
        is_converted = abs(value - other.value) > 1e-9 * size and not self._is_money(other)
        return abs(gap) <= max(rounding, (_CONVERSION_TOLERANCE if is_converted else 1e-9) * size)

    def restate(self, other: object) -> str | None:
        """Write the other amount in this one's unit, if it is in another and makes at least one."""
        if not isinstance(other, Amount) or (value := self._in_my_unit(other.value, other)) is None:
            return None
        number = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
        is_clearer = value != other.value and abs(value) >= 1
        return f"{other.hedge} {number} {self.unit}".strip() if is_clearer else None

    def _is_money(self, other: "Amount") -> bool:
        return not {self.unit, other.unit}.isdisjoint(_CURRENCIES.values())

    def _in_my_unit(self, value: float, other: "Amount") -> float | None:
        return converted(value, other.unit, self.unit)


def amounts(text: str) -> Iterator[Amount]:
    """Find the counts, measurements and sums of money in a text."""
    for (start, end), value, is_ordinal, currency in numbers(text):
        if is_ordinal or _NOT_AN_AMOUNT.match(text, start):
            continue
        unit, suffix = _CURRENCIES.get(currency, currency), WRITTEN.match(text, end)
        if not unit and suffix and (unit := unit_named(suffix[1])):
            end = suffix.end()
        hedge = _HEDGE.search(text, max(0, start - _MAX_HEDGE_LENGTH), start)
        step = 10.0 ** int(value.as_tuple().exponent)
        span = hedge.start() if hedge else start, end
        yield Amount(span, float(value), unit, step, (hedge and hedge.lastgroup) or "")
