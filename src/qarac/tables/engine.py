"""What turns a question into a program, and the engine that does so by default."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from qarac.tables.programs.outputs import Result
from qarac.tables.programs.parts import Links
from qarac.tables.programs.program import Program
from qarac.tables.programs.proposals import proposals
from qarac.tables.programs.ranker import Ranker
from qarac.tables.programs.selections import Condition

_RUN = 12
_NEGLIGIBLE = 0.01


class Solution(NamedTuple):
    """`words` are those of the question that the program accounts for."""

    program: Program
    result: Result
    confidence: float
    words: frozenset[int]


class Engine(Protocol):
    """Attributes:
    threshold: The confidence below which `ask` declines by default.
    """

    threshold: float

    def solve(self, links: Links, given: Sequence[Condition]) -> list[Solution]:
        """Different results, best first. One may have no values, as when no row matches.

        Args:
            given: Conditions that the rows must meet, whatever the question says.
        """


class ProgramEngine:
    """Proposes programs, and runs the few that the ranker likes. Those that agree pool their chances."""

    threshold = 0.5

    def __init__(self, ranker: Ranker) -> None:
        self._ranker = ranker

    def solve(self, links: Links, given: Sequence[Condition]) -> list[Solution]:
        found = proposals(links, given)
        chances = self._ranker.chances(links, found)
        best: dict[tuple[str, ...], Solution] = {}
        pooled: dict[tuple[str, ...], float] = defaultdict(float)
        for number in (-chances).argsort(kind="stable")[:_RUN]:
            (program, _, words), chance = found[number], float(chances[number])
            if chance < _NEGLIGIBLE and any(best):
                break
            if program:
                result = program.run(links.frame)
                best.setdefault(result.values, Solution(program, result, chance, words))
                pooled[result.values] += chance
        solutions = (
            one._replace(confidence=min(1.0, pooled[values])) for values, one in best.items()
        )
        return sorted(solutions, key=lambda one: -one.confidence)
