"""One question, put to the tables that it may be about."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import permutations

from qarac.answering.models import Models
from qarac.results import Answer, Working
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval
from qarac.tables.attempts import Attempt, refusal
from qarac.tables.cells.deriving import derived
from qarac.tables.cells.frame import Frame
from qarac.tables.cells.joining import stacked
from qarac.tables.questions import followups
from qarac.tables.questions.parsing import Question
from qarac.tables.questions.routing import Lead, Router
from qarac.tables.questions.unlinked import content_terms

_MAX_JOINED, _MAX_LOADED, _MAX_SOLVED = 7, 5, 4  # Tables.
# How far a table's share of the question may fall behind that of the best table, and of the best prose.
_TABLE_MARGIN, _PROSE_MARGIN = 0.4, 0.25
_LOADED_MARGIN = 0.05  # The margin between tables once they are loaded, and all their cells count.
_VOTE = 0.2  # What an answer gains from each table that gives it.
_EXPLAIN_THRESHOLD = 0.15  # With this share of the question, a table's refusal is worth explaining.


class Tabular:
    """The tables' reply to one question.

    Attributes:
        answer: What the tables say. If its `text` is None, it may have a reason or notices.
        is_ahead: No prose holds as much of the question as the answer's table does.
        is_in_sheet: The likeliest table is a spreadsheet's, and not one within a document.
    """

    def __init__(
        self,
        retrieval: Retrieval,
        models: Models,
        min_confidence: float | None,
        before: Working | None,
    ) -> None:
        self._retrieval, self._models = retrieval, models
        self._question = Question(self._retrieval.query.text)
        self._router = Router(self._retrieval, self._question)
        self._is_used = self._retrieval.store.has_tables() and bool(self._question.words)
        self._attempts = self._likeliest(before) if self._is_used else {}
        self.answer, self.is_ahead = self._choose(min_confidence)
        self.is_in_sheet = any(lead.is_sheet for lead in list(self._attempts)[:1])

    def readable(self, evidence: Evidence) -> list[str]:
        """Return the parts of a passage from which a span may answer.

        One row's figure must never pass for a total or a maximum. So a row is read only for the
        prose in it, or for the cell that the engine would look up.
        """
        if not self._is_used or not (lead := self._router.lead(evidence)):
            return [" ".join(evidence.passage.text.split())]
        fields = evidence.prose_cells()
        if lead in self._attempts and (found := self._attempts[lead].looked_up):
            row, cell = found
            fields += [cell] * (row.start <= evidence.passage.sentences[-1].start < row.end)
        return fields

    def _likeliest(self, before: Working | None) -> dict[Lead, Attempt]:
        """Choose, of the tables that search suggests, those that lack the fewest of the content words."""
        shares, earlier = self._router.tables(), followups.unpack(before) if before else None
        best_share = max(shares.values(), default=0)
        least = max(best_share - _TABLE_MARGIN, self._router.prose() - _PROSE_MARGIN)
        followed = [lead for lead in shares if earlier and earlier.is_of(lead.outline)]
        leads = dict.fromkeys(followed + [lead for lead in shares if shares[lead] >= least])
        attempt = partial(Attempt, self._question, scorer=self._models.scorer)
        attempts = [
            attempt(lead, self._frame(lead), self._models.tables, earlier)
            for lead in list(leads)[:_MAX_LOADED]
        ]
        attempts += [] if followed else self._joins(attempts, list(shares)[:_MAX_JOINED])
        lacks = {one: len(content_terms(self._question).keys() - one.linked) for one in attempts}
        best = [one for one in attempts if lacks[one] == min(lacks.values())]
        best = [one for one in best if one.lead in followed] or best
        held = {one: self._router.share(one.linked) for one in best}
        best = [one for one in best if held[one] >= max(held.values()) - _LOADED_MARGIN]
        chosen: dict[Lead, Attempt] = {}
        for one in sorted(best, key=lambda one: -held[one])[:_MAX_SOLVED]:
            chosen.setdefault(one.lead, one)
        return chosen

    def _frame(self, lead: Lead) -> Frame:
        """Load a table, with any other years' tables and any derived column that the question needs."""
        load = partial(self._models.frames.frame, self._retrieval.store)
        years = {year: one.outline for year, one in self._router.years_of(lead).items()}
        if len(years) > 1:
            return stacked({year: load(outline).table for year, outline in years.items()})
        return derived(load(lead.outline), self._question.text)

    def _joins(self, attempts: list[Attempt], leads: list[Lead]) -> list[Attempt]:
        """Join pairs of sheets that share a key, where the two hold more of the question than any one."""
        store, frames, engine = self._retrieval.store, self._models.frames, self._models.tables
        alone = max((self._router.share(one.linked) for one in attempts), default=1)
        sheets = [lead for lead in leads if lead.is_sheet and alone < 1]
        joined = (
            Attempt(self._question, lead, join.frame, engine, None, joined=(other, join))
            for lead, other in permutations(sheets, 2)
            if (join := frames.joined(store, lead.outline, other.outline))
        )
        return [one for one in joined if self._router.share(one.linked) > alone]

    def _choose(self, min_confidence: float | None) -> tuple[Answer, bool]:
        replies = [
            (self._router.share(one.linked), one.answer(self._retrieval.store, min_confidence))
            for one in self._attempts.values()
        ]
        found = [(share, answer) for share, answer in replies if answer.text is not None]
        if not found:
            least = max(_EXPLAIN_THRESHOLD, self._router.prose())
            words = (one.linked - self._question.figures for one in self._attempts.values())
            is_about = next(words, None) and replies[0][0] >= least  # A number fits any table.
            return replies[0][1] if is_about else refusal(), False
        votes = Counter(_plain(answer) for _, answer in found)
        share, best = max(
            found, key=lambda pair: pair[0] + pair[1].confidence + _VOTE * votes[_plain(pair[1])]
        )
        rivals = (one for held, one in found if held >= share and _plain(one) != _plain(best))
        others = {one.text: one for one in rivals}
        return replace(best, alternatives=tuple(others.values())), share > self._router.prose()


def _plain(answer: Answer) -> str:
    """A statement marks the currency on only some of its rows."""
    return (answer.text or "").lstrip("$£€ ")
