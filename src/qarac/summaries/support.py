"""Whether the source says what a written sentence does, and where."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from qarac.checking.judge import Judge, Statement
from qarac.summaries.lines import Line
from qarac.summaries.names import Names
from qarac.summaries.salience import content

THRESHOLD = 0.8

_MAX_CANDIDATES = 2


class Support(NamedTuple):
    """The lines that support a sentence or, if it doesn't hold, the one that comes nearest."""

    holds: bool
    lines: tuple[Line, ...]


class SupportChecker:
    """The lines of one source, against which sentences are checked."""

    def __init__(self, lines: Sequence[Line], judge: Judge) -> None:
        self._lines, self._judge = lines, judge
        self._words = [content(line.text) for line in lines]
        self._names = Names([line.text for line in lines], self._words)

    def support(self, sentence: str) -> Support:
        """Find the lines that support a sentence, trying the smallest groups of them first."""
        distinct = dict.fromkeys(self._groups(content(sentence)))
        groups = [tuple(self._lines[row] for row in rows) for rows in distinct]
        if self._names.agree(sentence):
            for lines in groups:
                evidence = Statement(" ".join(line.text for line in lines))
                (found,) = self._judge.judge([(evidence, Statement(sentence))])
                if found.supports >= THRESHOLD:
                    return Support(True, lines)
        return Support(False, groups[0])

    def _groups(self, wanted: frozenset[str]) -> Iterator[tuple[int, ...]]:
        """Yield each best line alone, after the line before, and with the best for the terms it lacks."""
        rows = range(len(self._lines))
        for best in nlargest(_MAX_CANDIDATES, rows, key=lambda row: len(wanted & self._words[row])):
            yield (best,)
            if rest := wanted - self._words[best]:
                yield tuple(rows[max(0, best - 1) : best + 1])
                other = max(rows, key=lambda row: (len(rest & self._words[row]), -abs(row - best)))
                if rest & self._words[other]:
                    yield tuple(sorted((best, other)))
