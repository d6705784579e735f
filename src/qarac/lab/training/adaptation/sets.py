"""The training sets of an adaptation: the collection's own, and generated ones for the rest."""

import zlib
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from qarac.lab import datasets
from qarac.lab.datasets import categories, claims
from qarac.lab.datasets.rows import Claim, Inference, Pair, Question, Row, Sentence, with_dev
from qarac.lab.training.adaptation.questions import Written
from qarac.lab.training.adaptation.snapshot import Seed

_HELD_OUT = 6  # One passage in this many.
_STATEMENTS = 3  # For each written question.
_FEWEST_SENTENCES = 3


def is_held_out(passage: str) -> bool:
    return zlib.crc32(passage.encode()) % _HELD_OUT == 0


def prepare(folder: Path, written: Sequence[Written], seeds: Sequence[Seed]) -> int:
    """Write the sets, without the passages of held-out questions, and count the queries.

    `check` searches with statements, so sentences also serve as queries for their neighbours.
    """
    held = {one.passage for one in written if is_held_out(one.passage)}
    free = [seed for seed in seeds if seed.passage.with_context not in held]
    statements = [one for one in reversed(free) if len(one.passage.sentences) >= _FEWEST_SENTENCES]
    queries = [
        Question(
            one.question, one.answer, tuple(text for text in one.negatives if text not in held)
        )
        for one in written
        if one.passage not in held
    ]
    queries += [
        Question(seed.text, seed.surroundings(with_itself=False))
        for seed in statements[: _STATEMENTS * len(queries)]
    ]
    sets: list[Sequence[Row]] = [
        queries,
        [Sentence(seed.text) for seed in free[: len(queries)]],
        [
            Inference(row.premise0, row.premise1, row.conclusion)
            for _, row in categories.generated()
            if row.conclusion
        ],
        [
            Pair(row.evidence, row.claim, row.label)
            for _, row in claims.facts(folder)
            if isinstance(row, Claim) and row.label != "apart"
        ],
    ]
    datasets.write(chain.from_iterable(map(with_dev, sets)), folder, [], set())
    return len(queries)
