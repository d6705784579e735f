"""Scores `reason` and two-step answers."""

from statistics import fmean

from qarac.lab.datasets.publishers import Syllogism, avicenna
from qarac.lab.datasets.sources import avicenna_split
from qarac.lab.evaluation import collections
from qarac.lab.evaluation.answers import is_right
from qarac.lab.evaluation.bench import Bench, Figures
from qarac.lab.evaluation.metrics import bleu
from qarac.reasoning.conclusions import Reasoner
from qarac.reasoning.splicer import Splicer


def syllogisms(bench: Bench) -> tuple[list[Syllogism], set[Syllogism]]:
    """Return Avicenna's rows of the bench's split, and those that share no premise with a training row."""
    train = avicenna(bench.data, "train")
    if bench.split == "dev":
        rows, train = [row for row in train if avicenna_split(row) == "dev"], []
    else:
        rows = avicenna(bench.data, "test")
    seen = {premise for row in train for premise in (row.premise0, row.premise1)}
    return rows, {row for row in rows if seen.isdisjoint((row.premise0, row.premise1))}


def score_conclusions(bench: Bench) -> Figures:
    """Score `reason` on Avicenna: whether anything follows, and the BLEU of its wording.

    BLEU is on the rows that have a conclusion, never declining. Only those are sampled, as decoding is slow.
    """
    rows, unseen = syllogisms(bench)
    splicer = Splicer()
    decided = Reasoner(splicer).conclude([(row.premise0, row.premise1) for row in rows])
    follows = {row: found.text is not None for row, found in zip(rows, decided, strict=True)}
    reasoner = Reasoner(splicer, bench.model if bench.model.has_decoder else None)
    worded = {
        row: reasoner.conclude([(row.premise0, row.premise1)], threshold=0)[0].text or ""
        for row in bench.each("Reasoning", bench.sampled([row for row in rows if row.conclusion]))
    }

    def scores(chosen: list[Syllogism]) -> Figures:
        written = [row for row in chosen if row in worded]
        references = [row.conclusion or "" for row in written]
        return {
            "rows": len(chosen),
            "accuracy": fmean(follows[row] == bool(row.conclusion) for row in chosen),
            "conclusions": len(written),
            "bleu": bleu([worded[row] for row in written], references),
        }

    return scores(rows) | {"unseen_premises": scores([row for row in rows if row in unseen])}


def score_two_steps(bench: Bench) -> Figures:
    """Score `ask` on QASC, with the second step of inference and without it."""
    collection = collections.qasc(bench)
    index, _ = bench.indexed(collection.name, collection.documents)
    single, joined, inferred = [], [], []
    for question in bench.each("Asking", bench.sampled(collection.questions)):
        answer = index.ask(question.text)
        plain = index.ask(question.text, infer=False) if answer.inferred else answer
        single.append(is_right(plain, question.answers))
        joined.append(is_right(answer, question.answers))
        inferred.append(answer.inferred)
    return {
        "questions": len(joined),
        "right_in_one_step": fmean(single),
        "right": fmean(joined),
        "inferred": fmean(inferred),
    }
