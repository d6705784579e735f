"""Scores packs of Natural Questions' gold passages beside their index."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from qarac.index import Index
from qarac.lab.evaluation import collections
from qarac.lab.evaluation.bench import Bench, Figures
from qarac.lab.evaluation.metrics import exact_match

BUDGETS = ("150MB", "50MB", "20MB", "11.8MB", "11.6MB")


def score_packs(bench: Bench, budgets: Sequence[str] = BUDGETS) -> Figures:
    """Return the exact match of the index and of a pack at each budget, never declining."""
    collection = collections.nq(bench)
    index, _ = bench.indexed(collection.name, collection.documents)
    questions = bench.sampled(collection.questions)

    def score(task: str, asked: Index) -> float:
        return fmean(
            exact_match(asked.ask(question.text, min_confidence=0).text, question.answers)
            for question in bench.each(task, questions)
        )

    unpacked = score("Asking the index", index)
    figures: Figures = {"questions": len(questions), "exact_match": unpacked}
    with tempfile.TemporaryDirectory() as scratch:
        for budget in budgets:
            packed = index.pack(Path(scratch, "nq.pack"), budget)
            with Index(packed.path) as opened:
                exact = score(f"Asking the pack of {budget}", opened)
            figures[budget] = {
                "megabytes": packed.bytes / 1e6,
                "bits": packed.bits,
                "small_reader": packed.small_reader,
                "dropped": packed.dropped,
                "exact_match": exact,
                "of_unpacked": exact / (unpacked or 1),
            }
    return figures
