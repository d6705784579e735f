"""Scores the verifier and `check`."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from qarac.checking.judge import Judge, Statement
from qarac.inference.verifier import LABELS
from qarac.lab.datasets import publishers
from qarac.lab.datasets.rows import split_of
from qarac.lab.evaluation import collections
from qarac.lab.evaluation.bench import Bench, Figures
from qarac.text.sentences import sentence_spans

_VERDICTS = {"entailment": "supported", "contradiction": "refuted"}
_JUDGED_TOGETHER = 512


def score_entailment(bench: Bench) -> Figures:
    """MultiNLI's matched dev set, by the verifier's three classes and by what `check` would say."""
    pairs = bench.sampled(publishers.nli(bench.data, "multinli_1.0_dev_matched"))
    verifier, labels, judged = Judge(), [], []
    for start in bench.each("Judging", range(0, len(pairs), _JUDGED_TOGETHER)):
        batch = pairs[start : start + _JUDGED_TOGETHER]
        for found in verifier.judge(
            [(Statement(p.sentence0), Statement(p.sentence1)) for p in batch]
        ):
            labels.append(found.label)
            judged.append(LABELS[np.argmax([found.refutes, found.supports, 1 - found.strength])])
    return {
        "pairs": len(pairs),
        "accuracy": fmean(pair.label == label for pair, label in zip(pairs, labels, strict=True)),
        "accuracy_with_guards": fmean(
            p.label == label for p, label in zip(pairs, judged, strict=True)
        ),
    }


def score_verdicts(bench: Bench) -> Figures:
    """SciFact's claims that have labelled evidence. "disputed" counts as a wrong verdict."""
    index, _ = bench.indexed("scifact", collections.scifact(bench).documents)
    claims = bench.sampled([claim for claim in _findings(bench) if claim.evidence])
    pairs = [
        (index.check(claim.text).verdict, _VERDICTS[next(iter(claim.evidence.values()))[0]])
        for claim in bench.each("Checking", claims)
    ]
    right = sum(given == wanted for given, wanted in pairs)
    decided = sum(given != "unknown" for given, _ in pairs)
    return {
        "claims": len(claims),
        "precision": right / max(1, decided),
        "recall": right / len(claims),
        "f1": 2 * right / (decided + len(claims)),
    }


def score_unknowns(bench: Bench) -> Figures:
    """Claims against Wikipedia articles on other subjects: from science, and from other articles."""
    articles = collections.xquad(bench)
    index, _ = bench.indexed(articles.name, articles.documents)
    others = collections.xquad(replace(bench, split="test" if bench.split == "dev" else "dev"))
    sets = {
        "scifact": [claim.text for claim in _findings(bench)],
        "wikipedia": [
            text[start:end]
            for text in others.documents.values()
            for start, end in sentence_spans(text)
            if 40 < end - start < 200
        ],
    }
    figures = {}
    for name, texts in sets.items():
        claims = bench.sampled(texts, 300)
        verdicts = [index.check(claim).verdict for claim in bench.each("Checking", claims)]
        figures[name] = {"claims": len(claims), "unknown": verdicts.count("unknown") / len(claims)}
    return figures


def _findings(bench: Bench) -> list[publishers.Finding]:
    """For dev, the train claims whose abstracts the verifier never learned from."""
    if bench.split == "test":
        return publishers.scifact_claims(bench.data, "test")
    found = publishers.scifact_claims(bench.data, "train")
    return [claim for claim in found if all(split_of(key) == "dev" for key in claim.cited)]
