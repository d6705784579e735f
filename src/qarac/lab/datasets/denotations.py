"""When a table's answer is the expected one, after the official WikiTableQuestions evaluator."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from qarac.text.dates import DATE, date
from qarac.text.numbers import figure
from qarac.text.words import terms

_PUNCTUATION = str.maketrans("‘’´`“”‐‑‒–—−", "''''\"\"------")
_ROUNDING = Decimal("0.0051")
_MAX_EXTRA_WORDS = 3
_TRAILING = re.compile(r"(?:(?<!^)\[[^\]]*\]|[•♦†‡*#+]|(?<!^) \([^)]*\))+$")


def matches(given: Sequence[str], expected: Sequence[str]) -> bool:
    """Whether two answers are the same set of values, compared as texts, numbers or dates."""
    if not 0 < len(given) <= len(expected):
        return False
    ours, theirs = list(map(_forms, given)), list(map(_forms, expected))
    shared = frozenset().union(*ours) & frozenset().union(*theirs)
    return all(forms & shared for forms in (*ours, *theirs))


def states(given: Sequence[str], expected: Sequence[str], *, signed: bool = True) -> bool:
    """Like `matches`, but a number may be rounded, and a label may have a few more words around it."""

    def is_same(ours: str, theirs: str) -> bool:
        value, wanted = number_in(ours), number_in(theirs)
        if value is not None and wanted is not None:
            value, wanted = (value, wanted) if signed else (abs(value), abs(wanted))
            return rounds_to(value, wanted, "%" in ours)
        words, needed = terms(ours), terms(theirs)
        is_close = 0 < len(needed) <= len(words) <= len(needed) + _MAX_EXTRA_WORDS
        return matches([ours], [theirs]) or (is_close and set(needed) <= set(words))

    return (
        len(given) == len(expected) > 0
        and all(any(is_same(ours, theirs) for ours in given) for theirs in expected)
        and all(any(is_same(ours, theirs) for theirs in expected) for ours in given)
    )


@lru_cache(maxsize=50_000)
def number_in(text: str) -> Decimal | None:
    return next((form for form in _forms(text) if isinstance(form, Decimal)), None)


def rounds_to(value: Decimal, wanted: Decimal, is_percentage: bool) -> bool:
    """Whether two numbers agree to two decimal places. A percentage may be given as a fraction."""
    scales = (1, 100) if is_percentage and abs(wanted) < 10 and wanted % 1 else (1,)
    return any(abs(value - wanted * scale) <= _ROUNDING for scale in scales)


@lru_cache(maxsize=50_000)
def _forms(value: str) -> frozenset[object]:
    decomposed = unicodedata.normalize("NFKD", value.translate(_PUNCTUATION))
    letters = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    text = _TRAILING.sub("", " ".join(letters.split())).strip()
    forms: set[object] = {re.sub(r'^"([^"]*)"$', r"\1", text).removesuffix(".").lower()}
    if DATE.fullmatch(text) and (day := date(text)):
        forms.add(day.read(day_first=False)[:3])
    elif (number := figure(text)) and number.is_alone and _is_bare(text, number.after):
        forms.add(number.value("." if number.is_ambiguous else number.mark or "."))
    return frozenset(forms)


def _is_bare(text: str, unit: str) -> bool:
    """Whether a text is a number and at most its unit, as "3 years" is and "3 Doors Down" isn't."""
    return bool(re.fullmatch(r"\D{0,4}[\d.,' ]+(?:st|nd|rd|th|\))?", text.removesuffix(unit)))
