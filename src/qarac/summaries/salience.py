"""How well each sentence would stand for the rest."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarac.summaries.lines import Line
from qarac.text.lexicon import FUNCTION_WORDS, word_set
from qarac.text.words import terms

_STOP_TERMS = frozenset(terms(" ".join(FUNCTION_WORDS | word_set("summary_stop_words"))))
_OWN_WORK = re.compile(
    r"(?i)\bwe (?:\w+ )?(?:propose|present|introduce|develop|show|study|investigate|recommend)\b"
    r"|\bthis (?:paper|work|study)\b"
)
_ANNOUNCING = re.compile(
    rf"{_OWN_WORK.pattern}|\bthis (?:report|document|policy|guide)\b"
    r"|\bin (?:summary|conclusion|short)\b"
)
_DEPENDENT = re.compile(
    r"(?i)^\W*(?:he|she|it|they|his|her|its|their|that|these|those|such|but|and|or|however|so|then|also"
    r"|finally|further(?:more)?|moreover|for (?:example|instance)|in addition|instead|otherwise|thus"
    r"|therefore|similarly|(?:by|in) contrast|here|now|\w+ (?:it|them)|as a result"
    r"|this (?:is|was|means|can|will|may|has|allows|makes|includes|should|would|could|does))\b"
    r"|\b(?:in|during|at|by|for|of|to|after|before) (?:that|those|these) (?!terms)\w"
    r"|\bthe (?:former|latter|above|foregoing)\b|\b(?:below|above|as follows)\W*$"
)
_SPOKEN = re.compile(r'^["“]|\b(?:I|my|me)\b')
_LONG_SENTENCE = 27  # Words.


class Features(NamedTuple):
    """The features of a sentence that decide its salience, each from 0 to 1.

    Attributes:
        central: How much of the rest's wording it shares, which is what PEGASUS calls principal.
        early: How near the start it is.
        announcing: It says what the document does or concludes.
        dependent: It needs another sentence, or is only part of one.
        opening: It is the first of its section.
        spoken: It quotes somebody.
        rambling: It is very long.
    """

    central: float
    early: float
    announcing: float
    dependent: float
    opening: float
    spoken: float
    rambling: float


WEIGHTS = Features(
    central=1.2, early=1.2, announcing=1.3, dependent=-1.5, opening=0.2, spoken=-0.8, rambling=-0.3
)
_SHARED_WEIGHT = 0.3  # The weight of being central to all the documents together.
_RELEVANCE_WEIGHT = 7.5


def content(text: str) -> frozenset[str]:
    """Return the terms that say what a text is about."""
    return frozenset(terms(text)) - _STOP_TERMS


def stands_alone(line: Line) -> bool:
    """Whether a line is a whole sentence, and can be understood without those around it."""
    is_whole = line.is_finished and not line.lead_in and not line.text.endswith(";")
    words = line.text.split()
    is_title = not any(word.islower() and len(word) > 3 for word in words) and line.text.isascii()
    is_item = line.text[0].islower() and not line.evidence.passage.text.islower()
    is_dependent = _DEPENDENT.search(line.text) and not _OWN_WORK.search(line.text)
    return is_whole and not (is_title or is_item) and not is_dependent


def salience(documents: Sequence[Sequence[Line]]) -> list[NDArray[np.float64]]:
    """Return a score for each line of each document."""
    words = [[content(line.text) for line in lines] for lines in documents]
    everywhere = Counter(term for bags in words for term in frozenset().union(*bags))
    shared = [_centrality(bags, everywhere) for bags in words]
    peak = max((scores.max() for scores in shared), default=0) or 1
    return [
        np.array(_features(lines, bags)) @ WEIGHTS
        + _SHARED_WEIGHT * common / peak
        + _RELEVANCE_WEIGHT * np.array([line.relevance for line in lines])
        for lines, bags, common in zip(documents, words, shared, strict=True)
    ]


def _features(lines: Sequence[Line], words: Sequence[frozenset[str]]) -> list[Features]:
    central = _centrality(words, Counter(term for bag in words for term in bag))
    central /= central.max() or 1
    return [
        Features(
            central=central[number],
            early=1 / math.sqrt(1 + number / 2),
            announcing=bool(_ANNOUNCING.search(line.text)),
            dependent=not stands_alone(line),
            opening=number > 0
            and line.sentence.place.section != lines[number - 1].sentence.place.section,
            spoken=bool(_SPOKEN.search(line.text)),
            rambling=min(1, max(0, len(terms(line.text)) / _LONG_SENTENCE - 1) * 0.75),
        )
        for number, line in enumerate(lines)
    ]


def _centrality(words: Sequence[frozenset[str]], counts: Counter[str]) -> NDArray[np.float64]:
    """Score each sentence by the logs of its terms' counts, so a term that is nowhere else adds nothing."""
    sums = ((sum(math.log(counts[term]) for term in bag), len(bag)) for bag in words)
    return np.array([total / math.sqrt(size + 4) for total, size in sums])
