"""Numbers with their units, as people write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from qarac.aliases import Span
from qarac.text.lexicon import word_set
from qarac.text.numbers import CURRENCY_CODES, numbers

_HEDGES = {
    "about": "about|around|approximately|approx\\.|roughly|nearly|almost|some|circa|an estimated|~",
    "over": "over|more than|above|in excess of",
    "under": "under|less than|fewer than|below",
}
_CURRENCIES = {"$": "USD", "US$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR"}
_CURRENCY_WORDS = {"dollar": "USD", "euro": "EUR", "yen": "JPY", "rupee": "INR"}
_SPELLINGS = {"c": "degC", "celsius": "degC", "f": "degF", "fahrenheit": "degF", "per cent": "%"}
_SPELLINGS |= {"percent": "%", "sq": "square", "kph": "km/h", "hrs": "hours", "mins": "minutes"}
_HEDGE_GROUPS = "|".join(f"(?P<{name}>{words})" for name, words in _HEDGES.items())
_HEDGE = re.compile(rf"(?i)(?<!\w)(?<!no )(?<!not )(?:{_HEDGE_GROUPS}) ?$")
_MAX_HEDGE_LENGTH = 16  # Characters.
# Part of a code, a fraction, a time or a decade, or "one" as a pronoun.
_NOT_AN_AMOUNT = re.compile(
    r"(?i)(?<=/)|(?<=[^\d\s]-)|[\d.,]+[:/]\d|\d{3}0s\b|once|twice"
    r"|one (?:of|another|or|and|that|which|who|is|can|may|must)\b"
)
_UNIT = re.compile(
    r"[ -]?(%|per cent|(?:° ?|degrees )(?:[CF]|Celsius|Fahrenheit)\b"
    r"|(?:(?:square|sq|cubic) )?[^\W\d]+[²³]?(?:(?:/| per )(?:hour|second|h|s)\b)?)"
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
        if not isinstance(other, Amount) or (value := self._in_my_unit(other.value, other)) is None:
            return False
        gap = self.value - value
        if other.hedge in ("over", "under") and other.hedge != self.hedge:
            return gap > 0 if other.hedge == "over" else gap < 0
        size = max(abs(self.value), abs(value))
        if other.hedge == "about":
            return abs(gap) <= _HEDGE_TOLERANCE * size
        step = abs((self._in_my_unit(other.value + other.step, other) or 0) - value)
        half_step = max(step, self.step) / 2 if step != self.step else 0
        rounding = min(half_step, _ROUNDING_TOLERANCE * size)
        is_converted = abs(value - other.value) > 1e-9 * size
        return abs(gap) <= max(rounding, (_CONVERSION_TOLERANCE if is_converted else 1e-9) * size)

    def restate(self, other: object) -> str | None:
        """Write the other amount in this one's unit, if it converts and is in a different one."""
        if not isinstance(other, Amount) or (value := self._in_my_unit(other.value, other)) is None:
            return None
        number = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
        return None if value == other.value else f"{other.hedge} {number} {self.unit}".strip()

    def _in_my_unit(self, value: float, other: "Amount") -> float | None:
        if self.unit == other.unit:
            return value
        mine, theirs = _unit(self.unit), _unit(other.unit)
        if mine is None or theirs is None or not mine.is_compatible_with(theirs):
            return None
        return float(_registry().Quantity(value, theirs).m_as(mine))


def amounts(text: str) -> Iterator[Amount]:
    """Find the counts, measurements and sums of money in a text."""
    for (start, end), value, is_ordinal, currency in numbers(text):
        if is_ordinal or _NOT_AN_AMOUNT.match(text, start):
            continue
        unit, suffix = _CURRENCIES.get(currency, currency), _UNIT.match(text, end)
        if not unit and suffix and (unit := _unit_name(suffix[1])):
            end = suffix.end()
        hedge = _HEDGE.search(text, max(0, start - _MAX_HEDGE_LENGTH), start)
        step = 10.0 ** int(value.as_tuple().exponent)
        span = hedge.start() if hedge else start, end
        yield Amount(span, float(value), unit, step, (hedge and hedge.lastgroup) or "")


def _unit_name(word: str) -> str:
    """Return the unit or currency that the word after a number names, or ""."""
    if re.fullmatch(CURRENCY_CODES, word):
        return word
    if currency := _CURRENCY_WORDS.get(word.lower().removesuffix("s")):
        return currency
    if word.lower() in ("%", "percent", "per cent"):
        return "%"
    return word if _unit(word) is not None else ""


@cache
def _unit(word: str) -> Any:
    bare = re.sub(r"^(° ?|degrees )", "", word)
    name = _SPELLINGS[bare.lower()] if bare != word else word
    name = " ".join(_SPELLINGS.get(part, part) for part in name.split())
    if not name or name.lower() in word_set("not_units") or name in _CURRENCIES.values():
        return None
    try:
        unit = _registry().Unit(name)
    except Exception:  # Pint parses an expression, and fails on other words in many ways.
        return None
    return unit if unit.dimensionality or "byte" in str(unit) or "bit" in str(unit) else None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
