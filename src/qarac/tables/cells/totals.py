"""The rows that only sum up others, and so must not be counted again."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from qarac.documents.cells import is_figure
from qarac.tables.cells.columns import Column, Kind

_WORD = r"(?:(?:grand|sub|overall|net)[ -]?)?(?:totals?|totale|totaal|sum|summe|summa|gesamt)"
TOTAL = re.compile(rf"(?i)\W*{_WORD}\W*")
LIKE_A_TOTAL = re.compile(rf"(?i)\W*(?:{_WORD}|overall|all|ytd|full year)\b.*|.*\b{_WORD}\W*")
MEAN = re.compile(r"(?i)\W*(?:average|mean|avg)\W*")
_SURELY_A_TOTAL = re.compile(
    r"(?i).*\b(?:sub-? ?|grand )totals?\b.*|totals? (?:\(|for |of |all ).*"
)


class _Tally:
    """A column's sum so far, over all the rows of data and over those since the last summary."""

    def __init__(self, column: Column) -> None:
        self._column = column
        self._whole = self._block = Decimal()
        self._count = 0

    def add(self, row: int) -> None:
        if (key := self._column.keys[row]) is not None:
            self._whole, self._block = self._whole + key, self._block + key
            self._count += 1

    def end_block(self) -> None:
        self._block = Decimal()

    def is_sum(self, row: int) -> bool:
        """Whether a row sums those above it, or a first row those below, allowing for floating point."""
        sums = (self._whole, self._block) if row else (sum(self._column.known[1:]),)
        key = self._column.keys[row]
        return bool(key and any(abs(total - key) <= abs(key) / 10**9 for total in sums))

    def is_mean(self, row: int) -> bool:
        key = self._column.keys[row]
        if not key or self._count < 2:
            return False
        return abs(self._whole / self._count - key) < abs(key) / 20


def summaries(columns: Sequence[Column]) -> set[int]:
    """Find the rows of totals and averages. The label "Total" is proof enough. "North total", "Average"
    or an unlabelled last row must also add up, since "Total Fitness" may be a customer.
    """
    tallies = [_Tally(column) for column in columns if column.is_amount]
    labels = sum(column.kind is Kind.TEXT for column in columns)
    uses = Counter(text for column in columns if not column.is_amount for text in column.texts)
    last = len(columns[0].texts) - 1
    found: set[int] = set()
    for row, texts in enumerate(zip(*(column.texts for column in columns), strict=True)):
        words = [text for text in texts if text and not is_figure(text)]
        first = words[0] if words else ""
        # A column of kinds, as with "Total" and "Partial" eclipses, has other words beside it.
        stands_apart = len(set(words)) == 1 or len(words) < labels or row == last
        is_named = any(
            TOTAL.fullmatch(word) or (uses[word] < 2 and LIKE_A_TOTAL.fullmatch(word))
            for word in words[:2]
        )
        is_bare = row == last > 1 and not words and (labels or not texts[0])
        is_late_mean = row >= last - 2 and MEAN.fullmatch(first)
        if (
            (stands_apart and (TOTAL.fullmatch(first) or _SURELY_A_TOTAL.fullmatch(first)))
            or ((is_named or is_bare) and any(tally.is_sum(row) for tally in tallies))
            or (is_late_mean and any(tally.is_mean(row) for tally in tallies))
        ):
            found.add(row)
        for tally in tallies:
            if row in found:
                tally.end_block()
            else:
                tally.add(row)
    return found if len(found) <= last else set()
