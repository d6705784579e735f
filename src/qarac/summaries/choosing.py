"""Fills a summary of a set length with sentences that don't repeat each other."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from qarac.errors import InputError
from qarac.inference import Encoder
from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats
from qarac.search.recent import recent_vectors
from qarac.summaries.kinds import BOILERPLATE, BOILERPLATE_COSINE
from qarac.summaries.salience import content

SENTENCES = 5
MAX_SENTENCES = 500
MAX_WORDS = 10_000

_OVERLAP_PENALTY = 0.6  # What a sentence loses if all of its terms are in the summary already.
_PART_PENALTY = 0.5  # What it loses for each one that its part has given beyond the others.
_REPEAT_SHARE = 0.8
_REPEAT_COSINE = 0.8
_MAX_CANDIDATES = 4000


@dataclass(frozen=True)
class Length:
    """The most sentences and words that a summary may have. Its first sentence is kept, however long."""

    sentences: int | None = None
    words: int | None = None

    def __post_init__(self) -> None:
        for name, limit in (("sentences", MAX_SENTENCES), ("words", MAX_WORDS)):
            if (value := getattr(self, name)) is not None and not 1 <= value <= limit:
                raise InputError(f"A summary has from 1 to {limit:,} {name}, not {value}")

    def or_else(self, sentences: int) -> "Length":
        """Return this length or, if none was asked for, so many sentences."""
        return self if self.sentences or self.words else Length(sentences)

    @property
    def most_sentences(self) -> int:
        return self.sentences or (MAX_SENTENCES if self.words else SENTENCES)


class Option(NamedTuple):
    """A possible point. Each `part`, which is a document or a section, is given a turn."""

    text: str
    score: float
    part: Hashable


def choose(
    options: Sequence[Option], length: Length, model: Encoder, first: Sequence[int] = ()
) -> list[int]:
    """Take those of `first` that fit, and then greedily the best that are neither repeats nor boilerplate.

    Returns:
        Their positions, in order.
    """

    @cache
    def vector(row: int) -> Floats:
        found: Floats = unit(model.embed_texts([options[row].text]))[0]
        return found

    def repeats(row: int, other: int) -> bool:
        """Whether one option repeats another. One with a new number never does."""
        new = words[row] - words[other]
        if any(map(str.isdigit, new)):
            return False
        is_covered = len(new) <= (1 - _REPEAT_SHARE) * len(words[row])
        return is_covered or float(vector(row) @ vector(other)) >= _REPEAT_COSINE

    def gain(row: int) -> float:
        overlap = len(words[row] & said) / max(1, len(words[row]))
        _, score, part = options[row]
        return score - _OVERLAP_PENALTY * overlap - _PART_PENALTY * given[part]

    def is_boilerplate(row: int) -> bool:
        return float((recent_vectors(model, BOILERPLATE) @ vector(row)).max()) >= BOILERPLATE_COSINE

    left = sorted(range(len(options)), key=lambda row: -options[row].score)[:_MAX_CANDIDATES]
    left = list(dict.fromkeys([*first, *left]))
    fallback = left[:1]
    words = {row: content(options[row].text) for row in left}
    chosen: list[int] = []
    said: set[str] = set()
    given: Counter[Hashable] = Counter()
    room = length.words or MAX_SENTENCES * MAX_WORDS
    while len(chosen) < length.most_sentences:
        fitting = [row for row in left if len(options[row].text.split()) <= room]
        if not (left := fitting if fitting or chosen else left):
            break
        left.remove(best := left[0] if left[0] in first else max(left, key=gain))
        is_new = not any(repeats(best, other) for other in chosen)
        if best in first or (is_new and not is_boilerplate(best)):
            chosen.append(best)
            said |= words[best]
            given[options[best].part] += 1
            room -= len(options[best].text.split())
    return sorted(chosen) or fallback  # A text may be all boilerplate.
