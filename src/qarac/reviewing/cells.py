"""Fills a cell: with a summary's finder for a listed question, and with `ask` for any other."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from qarac.answering.answerers import excerpt
from qarac.answering.ask import ask
from qarac.answering.inquiry import Inquiry
from qarac.answering.models import Models
from qarac.answering.understanding import understand
from qarac.inference import Encoder
from qarac.results import Answer, Source
from qarac.reviewing import wording
from qarac.reviewing.clauses import clauses
from qarac.reviewing.grid import ReviewCell
from qarac.reviewing.questions import has_short_answer
from qarac.search.retrieval import Retrieval
from qarac.summaries.kinds import Point
from qarac.summaries.leads import Finder
from qarac.summaries.material import Item
from qarac.summaries.sheets import statement_row

ABSENT = ReviewCell(state="absent", answer=Answer(text=None, confidence=0.0))

# The scores at which a cell is unsure, and at which it is found. They were chosen on CUAD's dev split.
_WITH_WORDING, _WITHOUT_WORDING = (0.04, 0.14), (0.06, 0.3)
_WORDING_SHARE = 0.7  # Of the weighted geometric mean of the two probabilities.
_LEAST_WORDING, _LEAST_LEAD = 0.015, 0.04  # Neither can veto the other.
_SURE_LEAD = 0.8  # Such a lead stands alone, since plain English is unlike CUAD's wording.
_MAX_LEADS = 7
_MIN_MARGIN, _MIN_CERTAINTY = 4.0, 0.5  # Of the reader's span.
_ROW_CONFIDENCE = 0.5
_UNSURE_EXCERPT = 0.1  # The confidence in an excerpt that `ask` declined to give.


def asked(retrieval: Retrieval, models: Models) -> ReviewCell:
    inquiry = Inquiry(understand(retrieval, models), models)
    answer = ask(inquiry)
    answer = replace(answer, excerpts=answer.excerpts[:1], nearest=())
    if answer.text is not None:
        return ReviewCell(state="found", answer=answer)
    is_close = bool(inquiry.windows) and (
        retrieval.meets_another_language()
        or inquiry.calibration["excerpt"].confidence(excerpt.signals(inquiry)) >= _UNSURE_EXCERPT
    )
    return ReviewCell(state="unsure", answer=answer) if is_close or answer.reason else ABSENT


class Clauses:
    """One document in English prose, to which listed questions are put."""

    def __init__(self, item: Item, model: Encoder, models: Models) -> None:
        self._item, self._models = item, models
        self._lines = clauses(item.passages) or item.lines
        self._finder = Finder(self._lines, model, models.optional_reranker())

    def cell(self, point: Point) -> ReviewCell:
        scores, (unsure, found) = self._scores(point)
        best = int(scores.argmax())
        score, sources = float(scores[best]), self._lines[best].sources
        if score < found and (row := statement_row(self._item.tables, point.rows)):
            evidence = self._item.row_at(row[0])
            return _found(row[1], _ROW_CONFIDENCE, evidence.cite(evidence.passage.sentences[-1:]))
        if score < unsure:
            return ABSENT
        if score < found:
            return ReviewCell(state="unsure", answer=replace(ABSENT.answer, excerpts=sources))
        text = self._lines[best].text
        cell = _found(text, score, sources)
        if has_short_answer(point) and (words := self._short(point.question, text)):
            return replace(cell, answer=replace(cell.answer, text=words, kind="fact"))
        return cell

    def _scores(self, point: Point) -> tuple[wording.Probabilities, tuple[float, float]]:
        """Score each line as the answer, and give the thresholds for those scores."""
        leads = np.zeros(len(self._lines))
        for lead in self._finder.leads([replace(point, most=_MAX_LEADS)]):
            leads[lead.row] = lead.probability
        if (model := wording.shipped().get(point.question)) is None:
            return leads, _WITHOUT_WORDING
        worded = np.maximum(model.probabilities(self._features), _LEAST_WORDING)
        mean = worded**_WORDING_SHARE * np.maximum(leads, _LEAST_LEAD) ** (1 - _WORDING_SHARE)
        return np.maximum(mean, _WITH_WORDING[1] * (leads >= _SURE_LEAD)), _WITH_WORDING

    def _short(self, question: str, text: str) -> str | None:
        span = self._models.reader.read(question, text)
        if span and span.margin >= _MIN_MARGIN and span.certainty >= _MIN_CERTAINTY:
            return text[span.start : span.end]
        return None

    @cached_property
    def _features(self) -> list[wording.Features]:
        return wording.features(self._lines)


def _found(text: str, confidence: float, sources: tuple[Source, ...]) -> ReviewCell:
    answer = Answer(
        text=text, confidence=confidence, kind="excerpt", sources=sources, excerpts=sources
    )
    return ReviewCell(state="found", answer=answer)
