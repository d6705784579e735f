"""One side of a clause as plain running text, in which amounts and dates can be read."""

import math
import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from qarac.aliases import Span
from qarac.checking.alignment import Quantity, quantities
from qarac.comparing.edition import Edition
from qarac.text.amounts import Amount

_MAX_PHRASE_CHARS = 60
_BRACKETED = re.compile(r"\((\d{1,3})\)")


class Wording:
    """Some rows of an edition on one line, without their layout. `spans` has each row's place in `text`."""

    def __init__(self, edition: Edition, rows: Sequence[int]) -> None:
        self.edition = edition
        self.spans: dict[int, Span] = {}
        parts: list[str] = []
        length, last = 0, None
        for row in edition.words(rows):
            gap = "" if last is None else " "
            if last == row - 1:
                between = edition.text[edition.tokens[last].end : edition.tokens[row].start]
                gap = re.sub(r"\s+", " ", between)
            parts += [gap, word := edition.written(row)]
            self.spans[row] = length + len(gap), length + len(gap) + len(word)
            length, last = self.spans[row][1], row
        self.text = "".join(parts)
        self.keys = frozenset(map(self.key, self.spans))

    def key(self, row: int) -> str:
        return self.edition.tokens[row].key if row in self.spans else ""

    def phrase(self, rows: Sequence[int]) -> str:
        """Return the text from the first row to the last, cut short if it is long."""
        words = self.text[self.spans[rows[0]][0] : self.spans[rows[-1]][1]]
        short = textwrap.shorten(words[: 2 * _MAX_PHRASE_CHARS], _MAX_PHRASE_CHARS, placeholder="…")
        return short if short != "…" else words[:_MAX_PHRASE_CHARS] + "…"

    def quantities_in(self, rows: Collection[int]) -> list[tuple[Quantity, list[int]]]:
        """Return the amounts and dates that any of the rows are part of, each with all its rows."""
        found = (self._quantities[row] for row in rows if row in self._quantities)
        return list({quantity: (quantity, held) for quantity, held in found}.values())

    @cached_property
    def _quantities(self) -> dict[int, tuple[Quantity, list[int]]]:
        found = {}
        rows, at = list(self.spans), 0
        for quantity in _quantities_of(self.text):
            while at < len(rows) and self.spans[rows[at]][1] <= quantity.span[0]:
                at += 1
            held: list[int] = []
            while at < len(rows) and self.spans[rows[at]][0] < quantity.span[1]:
                held.append(rows[at])
                found[rows[at]] = quantity, held
                at += 1
        return found


def _quantities_of(text: str) -> list[Quantity]:
    """Find a text's amounts and dates. "Thirty (30) days" is one, and "thirty (31)" equals no other."""
    found: list[Quantity] = []
    for quantity in quantities(_BRACKETED.sub(r"  \1", text)):
        last = found[-1] if found else None
        if (
            isinstance(last, Amount)
            and isinstance(quantity, Amount)
            and last.span[1] + len(" ()") == quantity.span[0]
            and _BRACKETED.match(text, last.span[1] + 1)
        ):
            value = last.value if last.value == quantity.value else math.nan
            span = last.span[0], quantity.span[1]
            found[-1] = replace(quantity, span=span, value=value, hedge=last.hedge)
        else:
            found.append(quantity)
    return found
