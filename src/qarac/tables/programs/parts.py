"""What the ranker scores. A program's score is the sum of those of its parts."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from qarac.tables.cells.columns import Kind
from qarac.tables.cells.frame import Frame
from qarac.tables.questions import linking
from qarac.tables.questions.linking import name_terms
from qarac.tables.questions.parsing import STOP, Question
from qarac.text.words import terms

_CODE = re.compile(r"[A-Za-z#]{1,5}[-/ ]?\d[\w/-]*")
_MAX_COLUMNS = 24  # Of a wider table, those that the question names, and then the first.


class Part(NamedTuple):
    """One choice in a program, such as to sum this column, or to take these words as a value."""

    role: str
    column: int | None = None
    words: frozenset[int] = frozenset()
    traits: tuple[str, ...] = ()


class Links:
    """A question linked to a table's title, columns and values. `label` is its file's name, or the like.

    Attributes:
        titled: The positions of the question's words that the title has.
        columns: The columns that programs may use. Of them, `ordered` can be sorted, `amounts` can be
            added, and `named` are in the question.
    """

    def __init__(self, question: Question, frame: Frame, label: str = "") -> None:
        self.question, self.frame = question, frame
        asked = {word.term for word in question.words} - STOP
        uses_label = not asked.isdisjoint(set(name_terms(label)) - set(terms(frame.table.title)))
        self.title = ", ".join(filter(None, [label * uses_label, *frame.table.title.split("\n")]))
        titled = set(name_terms(self.title))
        self.titled = {at for at, word in enumerate(question.words) if word.term in titled}
        self.headings = linking.headings(question, frame)
        found = linking.mentions(question, frame)
        holding = {mention.column for mention in found if mention.fit == "whole"}
        fits = ("whole", "part", "alike", "none")
        usable = [
            at
            for at, column in enumerate(frame.columns)
            if column.part_of is None or self.headings[at].fit == "whole"
        ]
        usable.sort(key=lambda at: 0 if at in {0, *holding} else fits.index(self.headings[at].fit))
        self.columns = sorted(usable[:_MAX_COLUMNS])
        self.mentions = [mention for mention in found if mention.column in self.columns]
        self.whole_mentions = [mention for mention in self.mentions if mention.fit == "whole"]
        self.ordered = [at for at in self.columns if frame.columns[at].known]
        self.amounts = [at for at in self.ordered if frame.columns[at].is_amount]
        self.named = [at for at in self.columns if self.headings[at].words]

    @property
    def linked(self) -> set[int]:
        """The words that the table has, and the numbers and dates that it could have."""
        words = self.titled.union(*(heading.words for heading in self.headings))
        words.update(*(mention.words for mention in self.mentions))
        if any(self.frame.columns[at].kind is Kind.DATE for at in self.ordered):
            words.update(*(period.words for period in self.question.periods))
        return words.union(*(number.words for number in self.question.numbers if self.ordered))

    def has(self, *cues: str) -> bool:
        return any(cue in self.question.cues for cue in cues)

    def part(self, role: str, column: int | None, *traits: str, near: Iterable[int] = ()) -> Part:
        """Make the part for a use of a column. The distance from its name to the words `near` is a trait."""
        if column is None:
            return Part(role, traits=traits)
        named = self.headings[column].words
        gap = min((at - other for at in named for other in near), key=abs, default=None)
        place = () if gap is None else (f"gap {max(-4, min(gap, 4))}",)
        return Part(role, column, named, (*traits, *place, *self._column_traits[column]))

    def size(self, count: int) -> str:
        if count == self.frame.height:
            return "all"
        return str(count) if count <= 2 else "few" if 2 * count <= self.frame.height else "many"

    @cached_property
    def _column_traits(self) -> dict[int, tuple[str, ...]]:
        return {column: self._traits(column) for column in self.columns}

    def _traits(self, at: int) -> tuple[str, ...]:
        column, heading = self.frame.columns[at], self.headings[at]
        alike = [other for other in self.columns if self.frame.columns[other].kind is column.kind]
        variety = len(column.values) / len(column.texts)
        traits = [
            column.kind,
            f"named {heading.fit}",
            f"{column.kind} {min(alike.index(at), 2)} of {min(len(alike), 3)}",
            "constant" if len(column.values) == 1 else f"variety {int(variety * 3)}",
        ]
        if column.kind is not Kind.TEXT:
            traits.append(f"{column.kind} {column.trend}")
        if 4 * column.codes.count(None) > len(column.codes):
            traits.append("sparse")
        if column.kind is Kind.TEXT and all(
            map(_CODE.fullmatch, islice(column.values.values(), 5))
        ):
            traits.append("identifiers")
        if column.style.before or column.style.after:
            traits.append("percent" if "%" in column.style.after else "unit")
        if heading.words:
            others = [self.headings[other] for other in self.named if other != at]
            earlier = sum(min(other.words) < min(heading.words) for other in others)
            traits.append(f"named {min(earlier, 2)}th")
            if any(_outdoes(other, heading) for other in others):
                traits.append("outdone")
            if any(heading.words <= set(mention.words) for mention in self.whole_mentions):
                traits.append("named inside a value")
        elif not self.named:
            traits.append("none named")
        if any(mention.column == at for mention in self.whole_mentions):
            traits.append("holds a value")
        return tuple(traits)


def _outdoes(heading: linking.Heading, other: linking.Heading) -> bool:
    is_fuller = heading.fit == "whole" and other.fit != "whole"
    return other.words < heading.words or (other.words == heading.words and is_fuller)
