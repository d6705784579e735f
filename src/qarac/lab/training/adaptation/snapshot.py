"""The passages that an adaptation works on, read once so that the index stays free meanwhile."""

import random
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from qarac.store.protocol import Store
from qarac.store.records import Codes, Passage
from qarac.text.language import is_foreign

MAX_PASSAGES = 50_000

_SEED_WORDS = range(8, 60)  # The lengths of a sentence that is worth asking about.
_WINDOW_WORDS = 70


@dataclass(frozen=True)
class Seed:
    """A sentence of a passage, from which a query is made."""

    digest: str
    passage: Passage
    place: int

    @cached_property
    def sentences(self) -> list[str]:
        return sentences(self.passage)

    @property
    def text(self) -> str:
        return self.sentences[self.place]

    def surroundings(self, *, with_itself: bool) -> str:
        """Return the heading and the nearest sentences: as useful as the passage, in half the time."""
        nearest = sorted(range(len(self.sentences)), key=lambda at: abs(at - self.place))
        taken: dict[int, str] = {}
        for at in nearest[not with_itself :]:
            if len(" ".join(taken.values()).split()) < _WINDOW_WORDS:
                taken[at] = self.sentences[at]
        return " ".join([self.passage.context, *(taken[at] for at in sorted(taken))]).strip()


class Snapshot:
    """All of a small index, or whole documents of a large one.

    Attributes:
        total: The number of passages in the whole index.
        texts: Each distinct passage as the encoder reads it, with its row of `codes`.
        seeds: In a fixed random order, in which each passage has a turn before any has two.
    """

    def __init__(self, store: Store) -> None:
        rng = random.Random(0)
        codes: dict[str, Codes] = {}
        turns: list[tuple[int, float, Seed]] = []
        with store.reading():
            self.total = store.count_passages()
            for digest in sorted(store.readings()):
                content = store.content(digest)
                for passage, code in zip(content.passages, content.codes, strict=True):
                    if (
                        code.any()
                        and passage.with_context not in codes
                        and len(codes) < MAX_PASSAGES
                    ):
                        codes[passage.with_context] = code
                        seeds = _seeds(digest, passage)
                        rng.shuffle(seeds)
                        turns += ((turn, rng.random(), seed) for turn, seed in enumerate(seeds))
                if len(codes) == MAX_PASSAGES:
                    break
        self.texts = {text: row for row, text in enumerate(codes)}
        self.codes: Codes = np.array(list(codes.values()))
        self.seeds = [seed for *_, seed in sorted(turns, key=lambda turn: turn[:2])]


def sentences(passage: Passage) -> list[str]:
    return [" ".join(passage.between(span.start, span.end).split()) for span in passage.sentences]


def _seeds(digest: str, passage: Passage) -> list[Seed]:
    if passage.sentences[-1].place.row is not None or is_foreign(passage.text):
        return []
    lengths = (len(text.split()) for text in sentences(passage))
    return [
        Seed(digest, passage, place) for place, words in enumerate(lengths) if words in _SEED_WORDS
    ]
