"""The training sets of an adaptation: the collection's own, and generated ones for the rest."""

import zlib
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from qarac.lab import datasets
from qarac.lab.datasets import categories
from qarac.lab.datasets.claims.sources import facts
from qarac.lab.datasets.rows import Claim, Inference, Pair, Question, Row, Sentence, with_dev
from qarac.lab.training.adaptation.questions import Written
from qarac.lab.training.adaptation.snapshot import Seed

_HELD_OUT_ONE_IN = 6
_STATEMENTS_PER_QUESTION = 3
_MIN_SENTENCES = 3


def is_held_out(passage: str) -> bool:
    return zlib.crc32(passage.encode()) % _HELD_OUT_ONE_IN == 0


def prepare(folder: Path, written: Sequence[Written], seeds: Sequence[Seed]) -> int:
    """Write the sets, without the passages of held-out questions, and count the queries.

    `check` searches with statements, so sentences also serve as queries for their neighbours.
    """
    held = {item.passage for item in written if is_held_out(item.passage)}
    free = [seed for seed in seeds if seed.passage.with_context not in held]
    statements = [seed for seed in reversed(free) if len(seed.sentences) >= _MIN_SENTENCES]
    queries = [
        Question(question, answer, tuple(text for text in negatives if text not in held))
        for question, passage, answer, negatives in written
        if passage not in held
    ]
    queries += [
        Question(seed.text, seed.surroundings(with_itself=False))
        for seed in statements[: _STATEMENTS_PER_QUESTION * len(queries)]
    ]
    sentences = [Sentence(seed.text) for seed in free[: len(queries)]]
    inferences = [
        Inference(row.premise0, row.premise1, row.conclusion)
        for _, row in categories.generated()
        if row.conclusion
    ]
    pairs = [
        Pair(row.evidence, row.claim, row.label)
        for _, row in facts(folder)
        if isinstance(row, Claim) and row.label != "apart"
    ]
    sets: list[Sequence[Row]] = [queries, sentences, inferences, pairs]
    datasets.write(chain.from_iterable(map(with_dev, sets)), folder, [], set())
    return len(queries)
