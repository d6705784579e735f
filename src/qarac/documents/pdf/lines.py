"""Groups positioned words into lines. Distances are in points; y grows down the page."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median_high, mode
from typing import NamedTuple

from qarac.documents.entries import BULLET

_LABEL = re.compile(r"\d{1,2}(?:\.\d{1,2})+|[A-Za-z]+ \d[\d.-]*[.:]")
_CELL_GAP_EMS = 0.8
_ALIGNED_POINTS = 0.3
_MIN_PROSE_LINE_CHARS = 26


class Word(NamedTuple):
    """A word, measured along its direction of writing, which is `turn` degrees from the page's."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    emphatic: bool = False
    turn: int = 0
    monospace: bool = False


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

    @property
    def is_code(self) -> bool:
        return self.monospace == len(self.cells)

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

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
    return is_level and word.turn == last.turn and word.left > last.left


def _line(words: Sequence[Word], page: int, next_margin: float) -> Line:
    """Group words into cells. A monospace term is always its own cell if its description hangs below."""
    roman = min((word.left for word in words if not word.monospace), default=math.inf)
    hangs = abs(roman - next_margin) < _ALIGNED_POINTS
    size = round(median_high(word.size for word in words for _ in word.text), 1)
    cells = [Cell(*words[0][:3])]
    for word in words[1:]:
        last = cells[-1]
        is_marker = len(cells) == 1 and _is_marker(last.text, word.text)
        is_near = word.left - last.right < (4 if is_marker else _CELL_GAP_EMS) * size
        if is_near and not (hangs and word.left == roman):
            cells[-1] = Cell(f"{last.text} {word.text}", last.left, word.right)
        else:
            cells.append(Cell(*word[:3]))
    baseline = median_high(word.baseline for word in words)
    monospace = sum(cell.right <= roman for cell in cells)
    emphatic = all(word.emphatic for word in words)
    return Line(tuple(cells), baseline, size, emphatic, page, words[0].turn, monospace)


def _is_marker(text: str, following: str) -> bool:
    """Return whether `text` is a bullet, clause number or caption label, which a tab may follow."""
    return bool(BULLET.fullmatch(f"{text} ") or (_LABEL.fullmatch(text) and following[0].isalpha()))


def upright(lines: Sequence[Line]) -> list[Line]:
    """Return the lines that run the way most do, without sideways labels and slanting stamps."""
    usual = mode(line.turn for line in lines) if lines else 0
    return [line for line in lines if line.turn == usual]


def reading_order(runs: list[Word]) -> list[Word]:
    """Order runs of text by position alone, splitting between columns of prose or else at the widest gap."""
    ordered, pending = [], [runs] if runs else []
    while pending:
        region = pending.pop()
        if halves := _at_gutter(region) or _at_widest_gap(region):
            pending += reversed(halves)
        else:
            ordered += sorted(region, key=lambda run: run.left)
    return ordered


def is_prose(texts: Sequence[str]) -> bool:
    """Return whether the lines of a column are as long as those of running text."""
    return len(texts) > 1 and median_high(map(len, texts)) >= _MIN_PROSE_LINE_CHARS


def _at_gutter(runs: list[Word]) -> list[list[Word]]:
    runs = sorted(runs, key=lambda run: run.left)
    for index, edge in enumerate(accumulate((run.right for run in runs[:-1]), max), 1):
        if runs[index].left > edge:
            halves = [runs[:index], runs[index:]]
            if all(is_prose([run.text for run in half]) for half in halves):
                return halves
    return []


def _at_widest_gap(runs: list[Word]) -> list[list[Word]]:
    runs = sorted(runs, key=lambda run: run.baseline)
    gaps = [(below.baseline - above.baseline) / above.size for above, below in pairwise(runs)]
    if max(gaps, default=0) < 0.5:
        return []
    index = gaps.index(max(gaps)) + 1
    return [runs[:index], runs[index:]]
