"""One table's reply to a question: an answer with its working, or a refusal with its reason."""

from dataclasses import replace
from functools import cached_property, partial

from qarac.documents.document import Row
from qarac.results import Answer, Source
from qarac.search.evidence import Evidence
from qarac.store.protocol import Store
from qarac.tables import working
from qarac.tables.cautions import Caution, cautions, doubted_dates
from qarac.tables.cells.frame import Frame
from qarac.tables.cells.joining import Join
from qarac.tables.crosstabs.crosstab import crosstab
from qarac.tables.crosstabs.scorer import THRESHOLD, CellScorer, Reading
from qarac.tables.crosstabs.working import reading_as_answer
from qarac.tables.engine import Engine, Solution, pooled
from qarac.tables.programs.completion import completed
from qarac.tables.programs.outputs import Lookup, Sum
from qarac.tables.programs.parts import Links
from qarac.tables.programs.selections import Condition
from qarac.tables.questions import followups
from qarac.tables.questions.followups import Earlier
from qarac.tables.questions.parsing import Question
from qarac.tables.questions.request import Request, interpret
from qarac.tables.questions.routing import YEAR, Lead
from qarac.tables.questions.unlinked import content_terms, unlinked_words

_REFUSAL_DISCOUNT = 0.3
_MIN_KEPT_MASS = 0.4  # Limits renormalising: an engine that mostly ignored a value stays unsure.
# Where the scorer all but rules out that a question takes a program, one must be this sure.
_MIN_DEFERRAL, _MIN_UNINVITED = 0.1, 0.9

refusal = partial(Answer, text=None, confidence=0.0)


class Attempt:
    """A question put to one table. Linking is quick, and the engine runs only when first needed.

    Attributes:
        linked: The positions of the words that the table has, in the question as it was typed.
    """

    def __init__(
        self,
        question: Question,
        lead: Lead,
        frame: Frame,
        engine: Engine,
        earlier: Earlier | None,
        *,
        joined: tuple[Lead, Join] | None = None,
        scorer: CellScorer | None = None,
    ) -> None:
        self.lead, self._engine, self._joined = lead, engine, joined
        self._typed, self._scorer = question.text, scorer
        links, given = Links(question, frame, lead.label), list[Condition]()
        self.linked = links.linked
        if earlier and earlier.is_of(lead.outline):
            links, given = followups.resolve(links, earlier, lead.label)
            self._typed, self._scorer = links.question.text, None if given else scorer
        self._request = interpret(Request(links, lead.label, tuple(given)))
        self._links = self._request.links
        if self._links is not links:  # The words that were taken out or reworded were understood.
            words, linked = self._links.question.words, self._links.linked
            unknown = {word.term for at, word in enumerate(words) if at not in linked}
            self.linked |= {
                at for at, word in enumerate(question.words) if word.term not in unknown
            }

    def answer(self, store: Store, min_confidence: float | None) -> Answer:
        """Return a likely reading, else a solution, else a refusal, which a `min_confidence` of 0 forbids."""
        computed, reading = self._computed(store, min_confidence), self.reading
        if not reading or (computed.text is None and computed.notices):
            return computed
        if computed.working and computed.working.values == reading.values:
            confidence = max(computed.confidence, reading.probability)
            if not (self._links.frame.table.headers[0] or computed.notices):
                # A program can only call such rows' names "column 1".
                computed = replace(computed, working=self._as_answer(store, reading).working)
            return replace(computed, confidence=confidence)
        rival = computed.confidence
        if reading.deferral < _MIN_DEFERRAL and rival < _MIN_UNINVITED:
            computed, rival = (
                (computed if min_confidence == 0 else refusal(reason=computed.reason)),
                0,
            )
        least = min(THRESHOLD, rival) if min_confidence == 0 else min_confidence or THRESHOLD
        if reading.probability < least:
            return computed
        return self._as_answer(store, reading)

    def _as_answer(self, store: Store, reading: Reading) -> Answer:
        select = partial(followups.pack, self.lead.outline)
        cited = partial(cite, store, self.lead)
        return reading_as_answer(self._typed, self._links.frame, reading, cited, select)

    @cached_property
    def reading(self) -> Reading | None:
        """The likeliest reading, however unsure, if the table is a cross-tabulation.

        Where the question names several years, it must use each.
        """
        table = self._links.frame.table
        if not self._scorer or not (grid := crosstab(table)):
            return None
        reading = self._scorer.read(self._typed, title := f"{self.lead.label} {table.title}", grid)
        if reading and len(years := set(YEAR.findall(self._typed))) > 1:
            said = f"{title} {reading.cells.words(reading.operation)}"
            return reading if years.issubset(YEAR.findall(said)) else None
        return reading

    def _computed(self, store: Store, min_confidence: float | None) -> Answer:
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
        answer = working.answer(links, best, partial(cite, store, self.lead), selection)
        sources = answer.sources + self._partners(store, best)
        return replace(answer, kind="table", sources=sources, notices=notices)

    @cached_property
    def looked_up(self) -> tuple[Row, str] | None:
        """The row and the cell's text, if the best solution is a plain lookup of a single row."""
        best, frame = next(iter(self._solutions), None), self._links.frame
        if not best or not isinstance(best.program.output, Lookup) or best.program.selection.pick:
            return None
        values, rows, _ = best.result
        if len(rows) != 1 or not values or unlinked_words(self._links, best):
            return None
        return frame.table.rows[frame.origins[rows[0]]], values[0]

    @cached_property
    def _solutions(self) -> list[Solution]:
        """The solutions without those that ignore a value which the question names, renormalised."""
        links = self._links
        solved = self._engine.solve(links, self._request.given)
        solutions = pooled(filter(None, map(self._completed, solved)))
        named = {at for mention in links.whole_mentions for at in mention.words}
        ignoring = [s for s in solutions if named.intersection(unlinked_words(links, s) or ())]
        # Most of the rest is the ranker's refusal, which counts fully only if the table lacks a word.
        rest = 1 - sum(s.confidence for s in solved)
        if content_terms(links.question).keys() <= links.linked:
            rest *= _REFUSAL_DISCOUNT
        mass = max(rest + sum(s.confidence for s in solutions if s not in ignoring), _MIN_KEPT_MASS)
        kept = (s for s in solutions if s not in ignoring)
        return [s._replace(confidence=min(s.confidence / mass, 1)) for s in kept] or solutions

    def _completed(self, solution: Solution) -> Solution | None:
        """Return a solution as the request means it, or None if its result shows that it isn't meant."""
        links, (values, rows, _) = self._links, solution.result
        if not (program := completed(solution.program, self._request)):
            return None
        column, pick = program.output.column, program.selection.pick
        name = links.headings[column].words if column is not None else None
        is_asked_for = name and [heading.words for heading in links.headings].count(name) == 1
        is_blank = (
            rows and not values and program == solution.program and (pick or not is_asked_for)
        )
        is_short = (
            pick
            and isinstance(program.output, Lookup)
            and len(values) == 1 < pick.ranks.last - pick.ranks.first
        )
        # A joined cell stands in many rows, so its sum means nothing.
        added = self._joined[1].added if self._joined else ()
        is_fanned_out = (
            isinstance(program.output, Sum) and links.frame.name(program.output.column) in added
        )
        if is_blank or is_short or is_fanned_out:
            return None
        if program == solution.program:
            return solution
        return solution._replace(program=program, result=program.run(links.frame))

    def _notices(self, found: list[Caution]) -> tuple[str, ...]:
        return tuple(f"In {self.lead.files[0].path.name}: {caution.text}" for caution in found)

    def _partners(self, store: Store, solution: Solution) -> tuple[Source, ...]:
        """Cite the rows of the joined table, if the program used its columns."""
        frame, program = self._links.frame, solution.program
        names = map(frame.name, program.value_columns | program.tested_columns)
        if not self._joined or self._joined[1].added.isdisjoint(names):
            return ()
        lead, join = self._joined
        own = (
            frame.table.rows[frame.origins[row]]
            for row in solution.result.rows[: working.MAX_CITED]
        )
        rows = dict.fromkeys(filter(None, (join.partners.get(row.start) for row in own)))
        return tuple(source for row in rows for source in cite(store, lead, row))


def cite(store: Store, lead: Lead, row: Row) -> tuple[Source, ...]:
    passage = store.passage_at(lead.outline.digest, row.start)
    sentences = [span for span in passage.sentences if row.start <= span.start < row.end]
    return Evidence(passage, lead.files).cite(sentences)
