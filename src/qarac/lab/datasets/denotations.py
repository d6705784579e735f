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
    """Whether two answers are the same set of values, compared as texts, numbers or dates."""
    if not 0 < len(given) <= len(expected):
        return False
    ours, theirs = list(map(_forms, given)), list(map(_forms, expected))
    shared = frozenset().union(*ours) & frozenset().union(*theirs)
    return all(forms & shared for forms in (*ours, *theirs))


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
