"""When a table's answer is the expected one, after the official WikiTableQuestions evaluator."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from qarac.text.dates import DATE, date
from qarac.text.numbers import figure

_PUNCTUATION = str.maketrans("‘’´`“”‐‑‒–—−", "''''\"\"------")
_TRAILING = re.compile(r"(?:(?<!^)\[[^\]]*\]|[•♦†‡*#+]|(?<!^) \([^)]*\))+$")


def matches(given: Sequence[str], expected: Sequence[str]) -> bool:
    """Whether they are the same set, as texts, as numbers or as dates."""
    if not 0 < len(given) <= len(expected):
        return False
    ours, theirs = ([_forms(value) for value in values] for values in (given, expected))
    return all(
        any(one & other for other in b) for a, b in ((ours, theirs), (theirs, ours)) for one in a
    )


@lru_cache(maxsize=50_000)
def _forms(value: str) -> frozenset[object]:
    letters = (
        c
        for c in unicodedata.normalize("NFKD", value.translate(_PUNCTUATION))
        if not unicodedata.combining(c)
    )
    text = _TRAILING.sub("", " ".join("".join(letters).split())).strip()
    forms: set[object] = {re.sub(r'^"([^"]*)"$', r"\1", text).removesuffix(".").lower()}
    if DATE.fullmatch(text) and (day := date(text)):
        forms.add(day.read(day_first=False)[:3])
    elif (number := figure(text)) and number.is_alone and _is_bare(text, number.after):
        forms.add(number.value("." if number.is_ambiguous else number.mark or "."))
    return frozenset(forms)


def _is_bare(text: str, unit: str) -> bool:
    """Whether a text is a number and at most its unit, as "3 years" is and "3 Doors Down" isn't."""
    return bool(re.fullmatch(r"\D{0,4}[\d.,' ]+(?:st|nd|rd|th|\))?", text.removesuffix(unit)))
