"""Orders text by its position alone, for pages whose order of drawing is unknown or misleading."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import median_high

from qarac.documents.pdf.lines import Word

_MIN_PROSE_LINE_CHARS = 26
_MANY_RUNS = 1_000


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
    edge = len(gaps) // 4 if len(runs) > _MANY_RUNS else 0  # Even halves keep the work linear.
    if max(gaps[edge : len(gaps) - edge]) < 0.5:
        edge = 0
    index = max(range(edge, len(gaps) - edge), key=gaps.__getitem__) + 1
    return [runs[:index], runs[index:]]
