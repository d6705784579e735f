"""The protocol of a table engine, which turns a question into programs, and the default engine."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from qarac.tables.programs.outputs import Result
from qarac.tables.programs.parts import Links
from qarac.tables.programs.program import Program
from qarac.tables.programs.proposals import proposals
from qarac.tables.programs.ranker import Ranker
from qarac.tables.programs.selections import Condition

_MAX_PROGRAMS_RUN = 12
_MIN_PROBABILITY = 0.01


class Solution(NamedTuple):
    """A program with its result. `words` are the positions of the question's words that it accounts for."""

    program: Program
    result: Result
    confidence: float
    words: frozenset[int]


class Engine(Protocol):
    """Solves a question over a table. By default, `ask` declines a confidence below its `threshold`."""

    threshold: float

    def solve(self, links: Links, given: Sequence[Condition]) -> list[Solution]:
        """Return the likeliest solutions, best first. One may have no values, as when no row matches.

        Args:
            links: The question, linked to the table.
            given: Conditions that the rows must meet, whatever the question says.
        """


class ProgramEngine:
    """Proposes programs and runs those that the ranker likes best."""

    threshold = 0.5

    def __init__(self, ranker: Ranker) -> None:
        self._ranker = ranker

    def solve(self, links: Links, given: Sequence[Condition]) -> list[Solution]:
        candidates = proposals(links, given)
        probabilities = self._ranker.probabilities(links, candidates)
        solutions: list[Solution] = []
        for number in (-probabilities).argsort(kind="stable")[:_MAX_PROGRAMS_RUN]:
            (program, _, words), probability = candidates[number], float(probabilities[number])
            if probability < _MIN_PROBABILITY and any(one.result.values for one in solutions):
                break
            if program:
                solutions.append(Solution(program, program.run(links.frame), probability, words))
        return solutions


def pooled(solutions: Iterable[Solution]) -> list[Solution]:
    """Merge the solutions that have one result into the first of them, and sort by confidence."""
    best: dict[tuple[str, ...], Solution] = {}
    for solution in solutions:
        first = best.get(solution.result.values, solution._replace(confidence=0.0))
        confidence = min(1.0, first.confidence + solution.confidence)
        best[solution.result.values] = first._replace(confidence=confidence)
    return sorted(best.values(), key=lambda solution: -solution.confidence)
