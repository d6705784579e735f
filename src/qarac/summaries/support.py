"""Whether the source says what a written sentence does, and where."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from qarac.checking.judge import Judge, Statement
from qarac.summaries.material import Line
from qarac.summaries.names import Names
from qarac.summaries.salience import content

THRESHOLD = 0.8

_LEADS = 2


class Support(NamedTuple):
    """The lines that say it or, if it doesn't hold, the one that comes nearest."""

    holds: bool
    lines: tuple[Line, ...]


class Witness:
    """The lines of one source, against which sentences are checked."""

    def __init__(self, lines: Sequence[Line], verifier: Judge) -> None:
        self._lines, self._verifier = lines, verifier
        self._words = [content(line.text) for line in lines]
        self._names = Names([line.text for line in lines], self._words)

    def support(self, sentence: str) -> Support:
        """The verifier reads a few lines at a time, the fewest first, until some will do."""
        groups = [
            tuple(self._lines[row] for row in rows)
            for rows in dict.fromkeys(self._groups(content(sentence)))
        ]
        if self._names.agree(sentence):
            for lines in groups:
                evidence = Statement(" ".join(line.text for line in lines))
                (found,) = self._verifier.judge([(evidence, Statement(sentence))])
                if found.supports >= THRESHOLD:
                    return Support(True, lines)
        return Support(False, groups[0])

    def _groups(self, wanted: frozenset[str]) -> Iterator[tuple[int, ...]]:
        """The line with most of the terms: alone, after the one before, and with the rest's best."""
        rows = range(len(self._lines))
        for lead in nlargest(_LEADS, rows, key=lambda row: len(wanted & self._words[row])):
            yield (lead,)
            if rest := wanted - self._words[lead]:
                yield tuple(rows[max(0, lead - 1) : lead + 1])
                other = max(rows, key=lambda row: (len(rest & self._words[row]), -abs(row - lead)))
                if rest & self._words[other]:
                    yield tuple(sorted((lead, other)))
