"""One table's reply to a question: an answer with its working, or a refusal with its reason."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from qarac.documents.document import Row
from qarac.results import Answer, Source
from qarac.search.evidence import Evidence
from qarac.store.protocol import Store
from qarac.tables import working
from qarac.tables.cautions import Caution, cautions, doubted_dates
from qarac.tables.cells.frame import Frame
from qarac.tables.engine import Engine, Solution
from qarac.tables.programs.outputs import Lookup
from qarac.tables.programs.parts import Links
from qarac.tables.programs.selections import Condition
from qarac.tables.questions import followups
from qarac.tables.questions.followups import Earlier
from qarac.tables.questions.parsing import Question
from qarac.tables.questions.routing import Lead
from qarac.tables.questions.unlinked import unlinked_words

_MIN_KEPT_MASS = 0.4  # Limits renormalising: an engine that mostly ignored a value stays unsure.

refusal = partial(Answer, text=None, confidence=0.0)


class Attempt:
    """A question put to one table. Linking is quick, and the engine runs only when first needed.

    Attributes:
        linked: The positions of the words that the table has, in the question as it was typed.
    """

    def __init__(
        self, question: Question, lead: Lead, frame: Frame, engine: Engine, earlier: Earlier | None
    ) -> None:
        self.lead, self._engine = lead, engine
        self._links = Links(question, frame, lead.label)
        self.linked = self._links.linked
        self._given: Sequence[Condition] = ()
        if earlier and earlier.is_of(lead.outline):
            self._links, self._given = followups.resolve(self._links, earlier, lead.label)

    def answer(self, store: Store, min_confidence: float | None) -> Answer:
        """Return the best solution as an answer, or a refusal. A `min_confidence` of 0 forces an answer."""
        links, name, may_decline = self._links, self.lead.files[0].path.name, min_confidence != 0
        best = next((s for s in self._solutions if s.result.values or may_decline), None)
        if best is None:
            return refusal()
        words = unlinked_words(links, best) if may_decline else None
        is_unmatched = links.question.periods and (words or not best.result.values)
        if is_unmatched and (doubts := doubted_dates(links.frame)):
            return refusal(notices=self._notices(doubts))
        if words:
            reason = f'Nothing in {name} matches "{links.question.quote(words)}".'
            return refusal(reason=reason if links.linked.isdisjoint(words) else None)
        if best.confidence < (self._engine.threshold if min_confidence is None else min_confidence):
            return refusal()
        if not best.result.values:
            return refusal(reason=f"In {name} there is no {best.program.words(links.frame)}.")
        found = cautions(links.frame, best)
        notices = self._notices(found)
        if may_decline and any(caution.is_fatal for caution in found):
            return refusal(notices=notices)
        selection = followups.pack(self.lead.outline, best.result.rows)
        answer = working.answer(links, best, partial(self._cite, store), selection)
        return replace(answer, kind="table", notices=notices)

    @cached_property
    def looked_up(self) -> tuple[Row, str] | None:
        """The row and the cell's text, if the best solution is a plain lookup of a single row."""
        best, frame = next(iter(self._solutions), None), self._links.frame
        if not best or not isinstance(best.program.output, Lookup) or best.program.selection.pick:
            return None
        values, rows = best.result
        if len(rows) != 1 or not values or unlinked_words(self._links, best):
            return None
        return frame.table.rows[frame.origins[rows[0]]], values[0]

    @cached_property
    def _solutions(self) -> list[Solution]:
        """The solutions without those that ignore a value which the question names, renormalised."""
        links = self._links
        solutions = self._engine.solve(links, self._given)
        named = {at for mention in links.whole_mentions for at in mention.words}
        ignoring = [s for s in solutions if named.intersection(unlinked_words(links, s) or ())]
        mass = max(1 - sum(s.confidence for s in ignoring), _MIN_KEPT_MASS)
        kept = (s for s in solutions if s not in ignoring)
        return [s._replace(confidence=min(s.confidence / mass, 1)) for s in kept] or solutions

    def _notices(self, found: list[Caution]) -> tuple[str, ...]:
        return tuple(f"In {self.lead.files[0].path.name}: {caution.text}" for caution in found)

    def _cite(self, store: Store, row: Row) -> tuple[Source, ...]:
        passage = store.passage_at(self.lead.outline.digest, row.start)
        sentences = [span for span in passage.sentences if row.start <= span.start < row.end]
        return Evidence(passage, self.lead.files).cite(sentences)
