"""What a review returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from qarac.results import Answer, Source

State = Literal["found", "unsure", "absent"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewCell:
    """What one file says in reply to one question.

    Attributes:
        state: "found"; "unsure", when only `answer.excerpts` has the closest quote; or "absent", when
            nothing in the document comes close. `answer.text` is None unless it is "found".
    """

    state: State
    answer: Answer

    @property
    def source(self) -> Source | None:
        """The quote that gives the answer or, if the cell is unsure, the closest one."""
        quotes = () if self.state == "absent" else self.answer.sources or self.answer.excerpts
        return quotes[0] if quotes else None


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewRow:
    """A file, with its id as in `Source.document`, and a cell for each question."""

    path: str
    document: str
    cells: tuple[ReviewCell, ...]

    @property
    def answers(self) -> tuple[Answer, ...]:
        return tuple(cell.answer for cell in self.cells)


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """A row for each file, in order of path. `notices` names any files that were left out."""

    questions: tuple[str, ...]
    rows: tuple[ReviewRow, ...]
    notices: tuple[str, ...] = ()


OnCell = Callable[[str, str, ReviewCell], object]
"""Takes a file's path, a question and their cell."""
