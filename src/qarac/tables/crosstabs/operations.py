"""What can be asked of some cells of one row or one column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from qarac.tables.cells.styles import Style, affixes_of, quotient
from qarac.tables.crosstabs.crosstab import Crosstab, Line
from qarac.text.numbers import decimal_places

Numbers = Sequence[Decimal]


class Operation(NamedTuple):
    """One thing to make of some cells.

    Attributes:
        words: Its description. `{0}` and `{1}` stand for the first two lines, and `{all}` for every one.
        gives: The "cells" or the "labels" that `chooses` picks; or what `computes` returns, as an
            "amount" in the cells' unit, a "percentage" or a plain "number".
        is_ordered: It takes two cells, and their order matters.
    """

    words: str
    gives: str
    chooses: Callable[[Numbers], Sequence[int]] = lambda numbers: range(len(numbers))
    computes: Callable[[Numbers], Decimal] | None = None
    is_ordered: bool = False


def _at(best: Callable[[Numbers], Decimal]) -> Callable[[Numbers], list[int]]:
    return lambda numbers: [at for at, number in enumerate(numbers) if number == best(numbers)]


def _of_two(words: str, gives: str, computes: Callable[[Decimal, Decimal], Decimal]) -> Operation:
    return Operation(words, gives, computes=lambda pair: computes(*pair), is_ordered=True)


def _sum(numbers: Numbers) -> Decimal:
    return sum(numbers, Decimal())


# The scorer has an output for each, in this order.
OPERATIONS = (
    Operation("{all}", "cells"),
    Operation("names of {all}", "labels"),
    Operation("highest of {all}", "labels", _at(max)),
    Operation("lowest of {all}", "labels", _at(min)),
    Operation("highest of {all}", "cells", _at(max)),
    Operation("lowest of {all}", "cells", _at(min)),
    Operation("sum of {all}", "amount", computes=_sum),
    Operation("average of {all}", "amount", computes=lambda all_: quotient(_sum(all_), len(all_))),
    _of_two("difference between {0} and {1}", "amount", lambda a, b: abs(a - b)),
    _of_two("change from {0} to {1}", "amount", lambda a, b: b - a),
    _of_two(
        "percentage change from {0} to {1}",
        "percentage",
        lambda a, b: quotient(100 * (b - a), abs(a)),
    ),
    _of_two("{0} as a percentage of {1}", "percentage", lambda a, b: quotient(100 * a, b)),
    _of_two("ratio of {0} to {1}", "number", quotient),
)


@dataclass(frozen=True)
class Cells:
    """Some cells that share the line `fixed`, and lie in `lines`. `is_across` if those are columns."""

    grid: Crosstab
    fixed: Line
    lines: tuple[Line, ...]
    is_across: bool

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        pairs = [(self.fixed.place, line.place) for line in self.lines]
        return pairs if self.is_across else [(row, column) for column, row in pairs]

    @cached_property
    def numbers(self) -> list[Decimal]:
        return [self.grid.figures[place] for place in self.places]

    @cached_property
    def labels(self) -> list[str]:
        """The part of each line's name that sets it apart, as "2023" does in "Year ended 2023"."""
        names = [line.label for line in self.lines]
        if len(set(names)) < len(names):
            names = [line.path for line in self.lines]
        elif not self.is_across:
            return names
        words = [name.split() for name in names]
        start, end = _count_shared(words), _count_shared([one[::-1] for one in words])
        parts = (" ".join(one[start : len(one) - end]).strip(" ›") for one in words)
        return [part or name for part, name in zip(parts, names, strict=True)]

    def allows(self, operation: Operation) -> bool:
        """Tell whether an operation applies. One that ignores order takes only the table's own."""
        if len(self.lines) == 1:
            return operation is OPERATIONS[0]
        if operation.is_ordered:
            return len(self.lines) == 2 and (operation.gives == "amount" or all(self.numbers))
        return self.lines[0].place < self.lines[1].place

    def values(self, operation: Operation) -> tuple[str, ...]:
        numbers, texts = self.numbers, [self.grid.text(*place) for place in self.places]
        if operation.computes:
            return (_style(operation, texts, numbers).write(operation.computes(numbers)),)
        shown = self.labels if operation.gives == "labels" else texts
        return tuple(shown[at] for at in operation.chooses(numbers))

    def words(self, operation: Operation) -> str:
        """Describe an operation on the cells, as in "Revenue: change from 2022 to 2023"."""
        names = [line.path or f"column {line.place + 1}" for line in self.lines]
        described = operation.words.format(*names, all="; ".join(names))
        return ": ".join(filter(None, [self.fixed.path, described]))


def _count_shared(names: Sequence[Sequence[str]]) -> int:
    """Count the words with which all the names begin."""
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))))


def _style(operation: Operation, texts: Sequence[str], numbers: Numbers) -> Style:
    """Write an amount as its cells are written. A statement marks the currency on only some of them."""
    style = Style(after="%" * (operation.gives == "percentage"))
    if operation.gives != "amount":
        return style
    before, after = max((affixes_of(text) or ("", "") for text in texts), key="".join)
    places = 2 * any(decimal_places(number) == 2 for number in numbers)
    style = Style(before, after, places, any("," in text for text in texts))
    return replace(style, rounding=max(2, 2 - max(numbers).adjusted()))
