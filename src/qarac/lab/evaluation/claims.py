"""Scores the verifier and `check`."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from qarac.checking.judge import Judge, Statement
from qarac.inference.verifier import LABELS
from qarac.lab.datasets import publishers
from qarac.lab.datasets.rows import split_of
from qarac.lab.evaluation import collections
from qarac.lab.evaluation.bench import Bench, Figures, sentences_in
from qarac.lab.evaluation.metrics import precision_recall_f1

_VERDICTS = {"entailment": "supported", "contradiction": "refuted"}
_BATCH_SIZE = 512


def score_entailment(bench: Bench) -> Figures:
    """Score MultiNLI's matched dev set, by the verifier's three classes and by what `check` would say."""
    pairs = bench.sampled(publishers.nli(bench.data, "multinli_1.0_dev_matched"))
    verifier, labels, judged = Judge(), [], []
    statements = [(Statement(pair.sentence0), Statement(pair.sentence1)) for pair in pairs]
    for batch in bench.batches("Judging", statements, _BATCH_SIZE):
        for found in verifier.judge(batch):
            labels.append(found.label)
            judged.append(LABELS[np.argmax([found.refutes, found.supports, 1 - found.strength])])
    return {
        "pairs": len(pairs),
        "accuracy": fmean(pair.label == label for pair, label in zip(pairs, labels, strict=True)),
        "accuracy_with_guards": fmean(p.label == got for p, got in zip(pairs, judged, strict=True)),
    }


def score_verdicts(bench: Bench) -> Figures:
    """Score `check` on SciFact's claims that have labelled evidence. "disputed" counts as a wrong verdict."""
    index, _ = bench.indexed("scifact", collections.scifact(bench).documents)
    claims = bench.sampled([claim for claim in _findings(bench) if claim.evidence])
    pairs = [
        (index.check(claim.text).verdict, _VERDICTS[next(iter(claim.evidence.values()))[0]])
        for claim in bench.each("Checking", claims)
    ]
    right = sum(given == wanted for given, wanted in pairs)
    decided = sum(given != "unknown" for given, _ in pairs)
    return {"claims": len(claims)} | precision_recall_f1(right, decided, len(claims))


def score_unknowns(bench: Bench) -> Figures:
    """Check claims from SciFact and from Wikipedia against articles on other subjects."""
    articles = collections.xquad(bench)
    index, _ = bench.indexed(articles.name, articles.documents)
    others = collections.xquad(replace(bench, split="test" if bench.split == "dev" else "dev"))
    sets = {
        "scifact": [claim.text for claim in _findings(bench)],
        "wikipedia": [
            text for text in sentences_in(*others.documents.values()) if 40 < len(text) < 200
        ],
    }
    figures = {}
    for name, texts in sets.items():
        claims = bench.sampled(texts, 300)
        verdicts = [index.check(claim).verdict for claim in bench.each("Checking", claims)]
        figures[name] = {"claims": len(claims), "unknown": verdicts.count("unknown") / len(claims)}
    return figures


def _findings(bench: Bench) -> list[publishers.Finding]:
    """Return SciFact's claims. Dev is the train claims whose abstracts the verifier never learned from."""
    if bench.split == "test":
        return publishers.scifact_claims(bench.data, "test")
    found = publishers.scifact_claims(bench.data, "train")
    return [claim for claim in found if all(split_of(key) == "dev" for key in claim.cited)]
