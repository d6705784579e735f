"""Groups positioned words into lines. Distances are in points; y grows down the page."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter
from statistics import median_high, mode
from typing import NamedTuple

from qarac.documents.document import Kind
from qarac.documents.entries import BULLET
from qarac.documents.pdf.amounts import is_amount, with_signs_joined

_LABEL = re.compile(r"\d{1,2}(?:\.\d{1,2})+|[A-Za-z]+ \d[\d.-]*[.:]")
_CELL_GAP_EMS = 0.8
_AMOUNT_GAP_EMS = 0.45
_MARKER_GAP_EMS = 4
_ALIGNED_POINTS = 0.3


class Word(NamedTuple):
    """A word, measured along its direction of writing, which is `turn` degrees from the page's.

    One that has a `kind` is a whole block, such as a form's entry, and so is the line made of it.
    """

    text: str
    left: float
    right: float
    baseline: float
    size: float
    emphatic: bool = False
    turn: int = 0
    monospace: bool = False
    kind: Kind | None = None


class Cell(NamedTuple):
    """A run of words with no more than a space between them."""

    text: str
    left: float
    right: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, other: "Cell") -> float:
        """Return the width that two cells share, or minus the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A line of text. `monospace` counts the cells, from the left, that are wholly in a monospace font."""

    cells: tuple[Cell, ...]
    baseline: float
    size: float
    emphatic: bool
    page: int
    turn: int
    monospace: int = 0
    kind: Kind | None = None

    @property
    def is_code(self) -> bool:
        return self.monospace == len(self.cells)

    @property
    def text(self) -> str:
        cells = self.cells
        return cells[0].text if len(cells) == 1 else " ".join(cell.text for cell in cells)

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right

    def shares_column(self, other: "Line") -> bool:
        return self.page == other.page and self.left < other.right and other.left < self.right


def lines_of(words: Iterable[Word], page: int) -> list[Line]:
    """Group words into lines in the order they were drawn, which is nearly always reading order."""
    runs = list(_runs(words))
    margins = [run[0].left for run in runs[1:]]
    return [_line(run, page, below) for run, below in zip(runs, [*margins, 0], strict=False)]


def _runs(words: Iterable[Word]) -> Iterator[list[Word]]:
    run: list[Word] = []
    for word in words:
        if run and not _follows(word, run[-1]):
            yield run
            run = []
        run.append(word)
    if run:
        yield run


def _follows(word: Word, last: Word) -> bool:
    is_level = abs(word.baseline - last.baseline) < 0.6 * max(word.size, last.size)
    is_block = word.kind or last.kind
    return is_level and word.turn == last.turn and word.left > last.left and not is_block


def _line(words: Sequence[Word], page: int, next_margin: float) -> Line:
    """Group words into cells. A monospace term is always its own cell if its description hangs below."""
    roman = min((word.left for word in words if not word.monospace), default=math.inf)
    hangs = abs(roman - next_margin) < _ALIGNED_POINTS
    size = round(_usual_size(words), 1)
    spans = words if roman == math.inf else with_signs_joined(words)
    groups = [[spans[0]]]
    for before, word in pairwise(spans):
        is_near = _is_near(groups, word, word.left - before.right, size)
        if is_near and not (hangs and word.left == roman):
            groups[-1].append(word)
        else:
            groups.append([word])
    cells = [Cell(_joined(group), group[0].left, group[-1].right) for group in groups]
    baseline = median_high(word.baseline for word in words)
    monospace = sum(cell.right <= roman for cell in cells)
    emphatic = all(word.emphatic for word in words)
    return Line(
        tuple(cells), baseline, size, emphatic, page, words[0].turn, monospace, words[0].kind
    )


def _usual_size(words: Iterable[Word]) -> float:
    """Return the median size of the characters."""
    sizes: list[float] = []
    for word in words:
        sizes += [word.size] * len(word.text)
    return median_high(sizes)


def _is_near(groups: Sequence[list[Word]], word: Word, gap: float, size: float) -> bool:
    """Return whether a word belongs to the last of a line's cells so far, which ends `gap` before it."""
    if not word.monospace and is_amount(word.text) and is_amount(groups[-1][-1].text):
        # A space may group a number's digits, but a currency sign starts another.
        return gap < (0 if word.text[0] in "$€£¥" else _AMOUNT_GAP_EMS) * size
    if gap < _CELL_GAP_EMS * size:
        return True
    is_tab = len(groups) == 1 and gap < _MARKER_GAP_EMS * size
    return is_tab and _is_marker(_joined(groups[0]), word.text)


def _joined(words: Iterable[Word]) -> str:
    return " ".join([word.text for word in words])


def _is_marker(text: str, following: str) -> bool:
    """Return whether `text` is a bullet, clause number or caption label, which a tab may follow."""
    return bool(BULLET.fullmatch(f"{text} ") or (_LABEL.fullmatch(text) and following[0].isalpha()))


def usual_turn(items: Sequence[Word] | Sequence[Line]) -> int:
    return mode(map(attrgetter("turn"), items)) if items else 0


def upright(lines: Sequence[Line]) -> list[Line]:
    """Return the lines that run the way most do, without sideways labels and slanting stamps."""
    usual = usual_turn(lines)
    return [line for line in lines if line.turn == usual]


def levels(lines: Sequence[Line]) -> list[list[Line]]:
    """Group the lines that are at one height, from the top down and then from left to right."""
    found: list[list[Line]] = []
    for line in sorted(lines, key=attrgetter("baseline")):
        if found and line.baseline - found[-1][0].baseline < 0.35 * line.size:
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(level, key=attrgetter("left")) for level in found]


def merged(level: Sequence[Line]) -> Line:
    """Make one line of several that are at one height."""
    if len(level) == 1:
        return level[0]
    cells = sorted((cell for line in level for cell in line.cells), key=attrgetter("left"))
    return replace(level[0], cells=tuple(with_signs_joined(cells)))


def overlapped(cell: Cell, row: Sequence[Cell]) -> range:
    """Return the indices of the cells, in a row from left to right, that share some width with `cell`."""
    start = bisect_right(row, cell.left, key=attrgetter("right"))
    return range(start, bisect_left(row, cell.right, start, key=attrgetter("left")))


def nearest(cell: Cell, row: Sequence[Cell]) -> int:
    """Return the index of the cell in a row that overlaps `cell` most, or else is closest to it."""
    met = overlapped(cell, row)
    around = range(max(met.start - 1, 0), min(met.stop + 1, len(row)))
    return max(around, key=lambda index: cell.overlap(row[index]))
