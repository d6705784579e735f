"""What every answerer is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from qarac.answering import excerpts
from qarac.answering.confidence import Calibration, Signals, shipped
from qarac.answering.models import Models
from qarac.answering.shortlist import DEPTH, Prospect, shortlist
from qarac.answering.tabular import Tabular
from qarac.answering.understanding import Question
from qarac.results import Answer, Working


@dataclass(frozen=True, eq=False)
class Inquiry:
    """One question, with the passages found for it. They are worked out when first needed.

    Attributes:
        min_confidence: In place of each kind's own threshold.
        before: The working of an answer that this question follows up.
        fits: In place of the shipped calibration.
    """

    question: Question
    models: Models
    min_confidence: float | None = None
    infer: bool = True
    before: Working | None = None
    fits: Calibration | None = None

    @cached_property
    def is_reranked(self) -> bool:
        """Whether a reranker orders the shortlist. There must be one, and it knows only English."""
        return self.models.can_rerank and not self.question.retrieval.meets_another_language()

    @property
    def calibration(self) -> Calibration:
        return self.fits or shipped(reranked=self.is_reranked)

    @cached_property
    def shortlist(self) -> tuple[Prospect, ...]:
        reranker = self.models.reranker if self.is_reranked else None
        return shortlist(self.question, reranker, self.calibration["passage"])

    @cached_property
    def windows(self) -> tuple[excerpts.Window, ...]:
        """The best excerpts. If the shortlist is too short to give three, the next passages fill in."""
        retrieval = self.question.retrieval
        behind = (Prospect(one, {}, 0.0) for one in retrieval.top(DEPTH)[len(self.shortlist) :])
        return excerpts.windows(retrieval.store, [*self.shortlist, *behind])

    @cached_property
    def tables(self) -> Tabular:
        """What the tables say to the question as typed, since a correction could change whom it is about."""
        return Tabular(self.question.typed, self.models, self.min_confidence, self.before)

    def threshold(self, fit: str) -> float:
        return (
            self.calibration[fit].threshold if self.min_confidence is None else self.min_confidence
        )


@dataclass(frozen=True)
class Proposal:
    """A reply whose confidence is yet to be worked out.

    Attributes:
        fit: The name of the regression that turns the signals into a confidence.
        completed: Adds what takes too long to find for a reply that may not be chosen.
    """

    fit: str
    answer: Answer
    signals: Signals
    completed: Callable[[Answer], Answer] = lambda answer: answer


class Answerer(Protocol):
    """Proposes replies of one kind, and changes nothing. A refusal has only a reason or notices."""

    def __call__(self, inquiry: Inquiry, /) -> Iterable[Proposal]: ...
