"""How well each sentence would stand for the rest."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarac.summaries.material import Line
from qarac.text.lexicon import FUNCTION_WORDS
from qarac.text.words import terms

_EMPTY = frozenset(
    terms(" ".join([*FUNCTION_WORDS, "any just more no one only said says t us very"]))
)
_ANNOUNCING = re.compile(
    r"(?i)\b(?:we (?:\w+ )?(?:propose|present|introduce|develop|show|study|investigate|recommend)"
    r"|this (?:paper|work|study|report|document|policy|guide)|in (?:summary|conclusion|short))\b"
)
_LEANING = re.compile(
    r"(?i)\W*(?:he|she|it|they|his|her|its|their|that|these|those|such|but|and|however|so|then|also"
    r"|finally|further(?:more)?|moreover|for example|in addition)\b"
)
_SPOKEN = re.compile(r'^["“]|\b(?:I|my|me)\b')
_LONG = 27  # Words.


class Features(NamedTuple):
    """Each is from 0 to 1.

    Attributes:
        central: How much of the rest's wording it shares, which is what PEGASUS calls principal.
        early: How near the start it is.
        announcing: It says what the document does or concludes.
        leaning: It needs the sentence before.
        spoken: It quotes somebody.
        rambling: It is very long.
    """

    central: float
    early: float
    announcing: float
    leaning: float
    spoken: float
    rambling: float


WEIGHTS = Features(central=1.0, early=1.0, announcing=1.0, leaning=-0.1, spoken=-0.8, rambling=-0.8)
_SHARED = 0.3  # The weight of being central to all the documents together.
_RELEVANCE = 6.0


def content(text: str) -> frozenset[str]:
    """The terms that say what a text is about."""
    return frozenset(terms(text)) - _EMPTY


def salience(documents: Sequence[Sequence[Line]]) -> list[NDArray[np.float64]]:
    """A score for each line of each document."""
    words = [[content(line.text) for line in lines] for lines in documents]
    everywhere = Counter(term for own in words for term in frozenset().union(*own))
    shared = [_centrality(own, everywhere) for own in words]
    peak = max((scores.max() for scores in shared), default=0) or 1
    return [
        np.array(_features(lines, own)) @ WEIGHTS
        + _SHARED * common / peak
        + _RELEVANCE * np.array([line.relevance for line in lines])
        for lines, own, common in zip(documents, words, shared, strict=True)
    ]


def _features(lines: Sequence[Line], words: Sequence[frozenset[str]]) -> list[Features]:
    central = _centrality(words, Counter(term for own in words for term in own))
    central /= central.max() or 1
    return [
        Features(
            central=central[number],
            early=1 / math.sqrt(1 + number / 2),
            announcing=bool(_ANNOUNCING.search(line.text)),
            leaning=bool(_LEANING.match(line.text)),
            spoken=bool(_SPOKEN.search(line.text)),
            rambling=min(1, max(0, len(terms(line.text)) / _LONG - 1) * 0.75),
        )
        for number, line in enumerate(lines)
    ]


def _centrality(words: Iterable[frozenset[str]], counts: Counter[str]) -> NDArray[np.float64]:
    """A term weighs the log of its count, so one that occurs nowhere else weighs nothing."""
    return np.array(
        [sum(math.log(counts[term]) for term in own) / math.sqrt(len(own) + 4) for own in words]
    )
