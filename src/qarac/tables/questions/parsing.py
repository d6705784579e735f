"""A question as the table engine reads it: its words, its cues, and its numbers and dates."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from qarac.text import lexicon
from qarac.text.dates import Date, dates
from qarac.text.lexicon import COMPARATIVES, DOWNWARD, SUPERLATIVES, UPWARD, any_of, word_set
from qarac.text.numbers import EXACT, numbers
from qarac.text.questions import is_polar
from qarac.text.words import terms

STOP = frozenset(terms(" ".join(lexicon.STOP_WORDS | word_set("pronouns", "table_stop_words"))))

# A program that needs one of these is proposed only when the question has it.
CUES = {
    "extreme": rf"{any_of(SUPERLATIVES)}|\w{{3,}}iest|"
    r"first|last|top|bottom|max\w*|min|minimum|recent\w*|final|"
    r"peak|lead\w*|winner|won|initial\w*|debut\w*|record|popular|common\w*|frequent\w*|often|"
    r"main|majority|dominant|begin|start|end|number (?:one|1)|"
    r"opening|closing|now|current\w*|original\w*",
    "choice": r"or|versus|vs|between|of (?:the|those|these) two",
    "sequence": r"after\w*|before|next|previous\w*|prior|preced\w+|follow\w*|above|below|"
    r"succe\w+|predecessor|behind|ahead|under|later|earlier|since|until|replaced?",
    "comparison": r"than|above|below|over|under|exceed\w*|beat|miss\w*|outs\w+",
    "degree": rf"{any_of(COMPARATIVES)}|first|last|before|after|above|below",
    "same": r"same|as (?:many|much)|equal\w*|tied?|shared?|also|besides|other|else|along|match\w*",
    "negation": r"not|no|\w+n['’]t|other|besides?|except\w*|exclud\w+|without|non\w*|aside|apart|"
    r"never|else|neither|zero|outside|blank|empty|missing|lack\w*|also",
    "difference": r"differ\w*|gap|margin|apart|range|spread|increase\w*|decrease\w*|chang\w+|gr[eo]w\w*|"
    r"r[io]se|fall|fell|drop|varia\w+|separat\w+|compared|minus|left|remain\w*|between|"
    r"(?:how|by) (?:many|much)\b.* (?:more|less|than|after|before|behind|ahead|over|under)|how long",
    "average": r"average\w*|mean|avg|typical\w*",
    "share": r"percent\w*|share|proportion|fraction",
    "several": r"and|both|plus|combined|together",
}

_DIRECTION = rf"{any_of(COMPARATIVES)}|before|after|above|below|over|under|(?:in|de)creased?"
_EITHER_WAY = re.compile(rf"(?i)\b({_DIRECTION})(?: \w+)?(?: or |/)({_DIRECTION})\b")
_CUES = {name: re.compile(rf"(?i)\b(?:{pattern})\b") for name, pattern in CUES.items()}
_PERCENT_SIGN = re.compile(r"(?<!\d)(?<!\d )%")
_MAX_FIGURES = 10
_QUESTION_WORDS = word_set("question_words")
_WORD = re.compile(r"[^\W_]+")
_PART_OF_YEAR = re.compile(
    r"(?i)\b(?:(?P<letter>[QH])(?P<number>[1-4])|(?P<place>first|second|third|fourth|last|[1-4](?:st|nd|rd|th))"
    r" (?P<unit>quarter|half))\b(?: (?:of )?(?P<year>(?:19|20)\d\d))?"
)


class Word(NamedTuple):
    text: str
    term: str
    start: int
    end: int


class Number(NamedTuple):
    """A number in a question. `width` is the years that it spans: 10 for "the 1990s", and usually 0."""

    words: range
    text: str
    value: Decimal
    is_ordinal: bool = False
    width: int = 0


class Period(NamedTuple):
    """A range of dates in a question. For a single day, `first` and `last` are the same."""

    words: range
    text: str
    first: Date
    last: Date


@dataclass(frozen=True)
class Question:
    """A parsed question. Its parts are given as ranges of positions in `words`."""

    text: str

    @cached_property
    def words(self) -> list[Word]:
        found = _WORD.finditer(self.text)
        return [Word(word[0], term, *word.span()) for word in found for term in terms(word[0])]

    @cached_property
    def cues(self) -> dict[str, list[range]]:
        found = {name: list(pattern.finditer(self.text)) for name, pattern in _CUES.items()}
        spans = {name: [self._covering(*at.span()) for at in ats] for name, ats in found.items()}
        spans["share"] += [range(0)] * bool(_PERCENT_SIGN.search(self.text))
        spans["polar"] = [range(1)] * is_polar(self.text)
        return {name: words for name, words in spans.items() if words}

    @cached_property
    def numbers(self) -> list[Number]:
        found = []
        for span, value, is_ordinal, _ in islice(numbers(self.text), _MAX_FIGURES):
            text = self.text[slice(*span)]
            is_era = text.lower().endswith("s") and 1000 <= value < 2100
            width = is_era * (100 if value % 100 == 0 and value < 2000 else 10)
            words = self._covering(*span)
            found.append(Number(words, text, EXACT.add(value, 0), is_ordinal, width))
        return found

    @cached_property
    def periods(self) -> list[Period]:
        found = [*self._dates(), *self._parts_of_years()]
        return sorted(found, key=lambda period: period.words.start)[:_MAX_FIGURES]

    @cached_property
    def asking(self) -> tuple[int, str]:
        """The position and the text of the question word, such as "who" or "many"."""
        words = [word.text.lower() for word in self.words]
        found = ((at, word) for at, word in enumerate(words) if word in _QUESTION_WORDS)
        return next(found, (0, "whether" if self.replies else ""))

    def cue_traits(self, cue: str, near: Iterable[int] = ()) -> tuple[str, ...]:
        """Return two traits for the ranker: the cue word that is nearest to `near`, and its direction."""
        places = [words.start for words in self.cues.get(cue, ())]
        if not places:
            return ()
        at = min(places, key=lambda at: min((abs(at - other) for other in near), default=at))
        word = self.words[at].text.lower()
        if word == "than":
            before = (other.text.lower() for other in reversed(self.words[max(at - 4, 0) : at]))
            word = next((other for other in before if other in UPWARD | DOWNWARD), word)
        direction = "up" if word in UPWARD else "down" if word in DOWNWARD else "other"
        return f"cue {word}", f"cue {direction}"

    @property
    def figures(self) -> frozenset[int]:
        """The positions of the words in the question's numbers and periods."""
        spans = [number.words for number in self.numbers]
        spans += [period.words for period in self.periods]
        return frozenset(at for words in spans for at in words)

    @property
    def replies(self) -> tuple[str, str] | None:
        """What the question offers as its answer: "yes" and "no", or two such as "more" and "less"."""
        if found := _EITHER_WAY.search(self.text):
            return found[1].lower(), found[2].lower()
        return ("yes", "no") if "polar" in self.cues else None

    def before(self, words: range) -> str:
        return self.text[: self.words[words.start].start].lower()

    def after(self, words: range) -> str:
        return self.text[self.words[words.stop - 1].end :].lower()

    def quote(self, words: range) -> str:
        return self.text[self.words[words.start].start : self.words[words.stop - 1].end]

    def _dates(self) -> Iterator[Period]:
        for span, day in dates(self.text):
            last = day._replace(day=day.day or 31)
            yield Period(self._covering(*span), self.text[slice(*span)], day, last)

    def _parts_of_years(self) -> Iterator[Period]:
        for found in _PART_OF_YEAR.finditer(self.text):
            months = 3 if (found["letter"] or found["unit"]).lower().startswith("q") else 6
            place = (found["number"] or found["place"]).lower()
            number = 12 // months if place == "last" else int(next(numbers(place)).value)
            year, end = int(found["year"] or 0), number * months
            first, last = Date(year, end - months + 1, 0), Date(year, end, 31)
            yield Period(self._covering(*found.span()), found[0], first, last)

    def _covering(self, start: int, end: int) -> range:
        inside = [at for at, word in enumerate(self.words) if word.start < end and word.end > start]
        return range(inside[0], inside[-1] + 1) if inside else range(0)
