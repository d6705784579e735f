"""Which of an index's tables a question may be about."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval
from qarac.store.records import File, Outline
from qarac.tables.programs.bounds import signs
from qarac.tables.questions.linking import name_terms
from qarac.tables.questions.parsing import STOP, Question
from qarac.tables.questions.unlinked import content_terms
from qarac.text.words import terms

YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SEARCH_DEPTH = 40
_MAX_SEARCHES = 3
_GENERAL_WORD_WEIGHT = 0.3


@dataclass(frozen=True)
class Lead:
    """A candidate table, with the files that hold it."""

    outline: Outline
    files: tuple[File, ...]

    @property
    def label(self) -> str:
        """The file's name, without any year if the table's title gives a period of its own."""
        stem = self.files[0].path.stem
        return YEAR.sub("", stem) if YEAR.search(self.outline.title) else stem

    @property
    def is_sheet(self) -> bool:
        """Whether it is a spreadsheet's. An attachment's table has that name first in its title."""
        return self.files[0].is_sheet(self.outline.title.partition("\n")[0])


class Router:
    """Finds candidate tables: search finds rows, and a row leads to every table of its document.

    A share is how much of the question something holds, general words counting for less. The
    number in "over 200" doesn't count, since no cell need have it.
    """

    def __init__(self, retrieval: Retrieval, question: Question) -> None:
        self._retrieval, self._question = retrieval, question
        self._outlines = cache(retrieval.store.outlines)
        content = content_terms(question)
        numbers = (number.words for number in question.numbers)
        limits = {at for words in numbers if signs(question, words) for at in words}
        self._weights = {
            at: 1.0 if at in content else _GENERAL_WORD_WEIGHT
            for at, word in enumerate(question.words)
            if word.term not in STOP and at not in limits
        }

    @cached_property
    def passages(self) -> dict[Evidence, Lead | None]:
        """The passages that search found, each with the table of which it is a row, or None.

        A long table can fill the results, so the search is then made again without its document.
        """
        passages: dict[Evidence, Lead | None] = {}
        search = self._retrieval
        for _ in range(_MAX_SEARCHES):
            found = {evidence: self.lead(evidence) for evidence in search.top(_SEARCH_DEPTH)}
            passages |= found
            leads = [lead for lead in found.values() if lead]
            if len(found) < _SEARCH_DEPTH or 2 * len(leads) < _SEARCH_DEPTH:
                break
            crowding = {file for lead in leads for file in lead.files}
            search = search.among(set(search.files()) - crowding)
        return passages

    def tables(self) -> dict[Lead, float]:
        """Return the candidate tables, best first, each with the share that its names and found rows hold."""
        rows: dict[Lead, list[str]] = defaultdict(list)
        for evidence, lead in self.passages.items():
            if lead:
                rows[lead] += terms(evidence.passage.text)
        documents = dict.fromkeys(lead.files for lead in rows)
        siblings = [lead for files in documents for lead in self._leads(files)]
        shares = {}
        for lead in dict.fromkeys([*rows, *siblings]):
            names = " ".join([lead.label, lead.outline.title, *lead.outline.headers])
            shares[lead] = self._share_of(name_terms(names) + rows[lead])
        return dict(sorted(shares.items(), key=lambda item: -item[1]))

    def prose(self) -> float:
        """Return the largest share of any found passage that is not a table's row, or -1 if there is none."""
        found = (evidence for evidence, lead in self.passages.items() if not lead)
        texts = (f"{hit.files[0].path.stem} {hit.passage.with_context}" for hit in found)
        return max((self._share_of(terms(text)) for text in texts), default=-1.0)

    def share(self, words: Iterable[int]) -> float:
        held = self._weights.keys() & set(words)
        return sum(self._weights[at] for at in held) / sum(self._weights.values()) if held else 0.0

    def _share_of(self, found: Iterable[str]) -> float:
        held = set(found)
        return self.share(at for at, word in enumerate(self._question.words) if word.term in held)

    def lead(self, evidence: Evidence) -> Lead | None:
        """Return the table of which a passage is a row, if it is one."""
        offset = evidence.passage.sentences[-1].start
        for lead in self._leads(evidence.files):
            if lead.outline.start <= offset < lead.outline.end:
                return lead
        return None

    def years_of(self, lead: Lead) -> dict[str, Lead]:
        """Return the tables like this one in its document whose titles have one of the question's years."""
        asked = set(YEAR.findall(self._question.text))
        alike = (
            one for one in self._leads(lead.files) if one.outline.headers == lead.outline.headers
        )
        dated = [(YEAR.findall(one.outline.title)[-1:], one) for one in alike]
        found = [(year[0], one) for year, one in dated if asked.intersection(year)]
        return (
            dict(found) if len(dict(found)) == len(found) and lead in dict(found).values() else {}
        )

    def _leads(self, files: tuple[File, ...]) -> list[Lead]:
        return [Lead(outline, files) for outline in self._outlines(files[0].digest or "")]
