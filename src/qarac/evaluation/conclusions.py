"""Scores `reason` and two-step answers."""

from statistics import fmean

from qarac.evaluation.answers import RIGHT
from qarac.evaluation.bench import Bench, Figures
from qarac.evaluation.metrics import bleu, token_f1
from qarac.reasoning.conclusions import Reasoner
from qarac.reasoning.splicer import Splicer
from qarac.training.corpora import publishers
from qarac.training.corpora.rows import split_of
from qarac.training.corpora.sources import avicenna_split


def score_conclusions(bench: Bench) -> Figures:
    """Avicenna. BLEU is on the rows that have a conclusion, and none of them is declined for it.

    A sample is of those rows alone, since decoding is what takes the time.
    """
    train = publishers.avicenna(bench.data, "train")
    if bench.split == "dev":
        rows, train = [row for row in train if avicenna_split(row) == "dev"], []
    else:
        rows = publishers.avicenna(bench.data, "test")
    seen = {premise for row in train for premise in (row.premise0, row.premise1)}
    splicer = Splicer()
    decided = Reasoner(splicer).conclude([(row.premise0, row.premise1) for row in rows])
    follows = {row: found.text is not None for row, found in zip(rows, decided, strict=True)}
    reasoner = Reasoner(splicer, bench.model if bench.model.has_decoder else None)
    worded = {
        row: reasoner.conclude([(row.premise0, row.premise1)], threshold=0)[0].text or ""
        for row in bench.each("Reasoning", bench.sampled([row for row in rows if row.conclusion]))
    }

    def scores(chosen: list[publishers.Syllogism]) -> Figures:
        written = [row for row in chosen if row in worded]
        return {
            "rows": len(chosen),
            "accuracy": fmean(follows[row] == bool(row.conclusion) for row in chosen),
            "conclusions": len(written),
            "bleu": bleu(
                [worded[row] for row in written], [row.conclusion or "" for row in written]
            ),
        }

    unseen = [row for row in rows if seen.isdisjoint((row.premise0, row.premise1))]
    return scores(rows) | {"unseen_premises": scores(unseen)}


def score_two_steps(bench: Bench) -> Figures:
    """QASC's questions without their choices, with each of its facts as a document.

    The test split is QASC's dev set. Dev is the train rows that the splicer never learned from.
    """
    if bench.split == "dev":
        rows = [row for row in bench.records("qasc/train.jsonl") if split_of(row["fact1"]) == "dev"]
    else:
        rows = bench.records("qasc/dev.jsonl")
    facts = dict.fromkeys(row[name] for row in rows for name in ("fact1", "fact2"))
    index, _ = bench.indexed(f"qasc-{bench.split}", {f"d{n}": fact for n, fact in enumerate(facts)})
    single, joined, inferred = [], [], []
    for row in bench.each("Asking", bench.sampled(rows)):
        question = row["question"]
        wanted = [one["text"] for one in question["choices"] if one["label"] == row["answerKey"]]
        answer = index.ask(question["stem"])
        plain = index.ask(question["stem"], infer=False) if answer.inferred else answer
        single.append(token_f1(plain.text, wanted) >= RIGHT)
        joined.append(token_f1(answer.text, wanted) >= RIGHT)
        inferred.append(answer.inferred)
    return {
        "questions": len(joined),
        "right_in_one_step": fmean(single),
        "right": fmean(joined),
        "inferred": fmean(inferred),
    }
