"""Scores a QARAC model on its four objectives."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats
from qarac.lab.datasets import publishers
from qarac.lab.datasets.rows import AGREEMENT, Pair
from qarac.lab.evaluation.bench import Bench, Figures
from qarac.lab.evaluation.conclusions import syllogisms
from qarac.lab.evaluation.metrics import average_precision, bleu

_ROUND_TRIPS = 1000
_PAIRS_PER_SAMPLE = 40
_BATCH_SIZE = 64


def score_model(bench: Bench) -> Figures:
    """Score each objective. `sample` counts texts to decode: SNLI gets more pairs, and WikiQA is whole."""
    figures = {"question_answering": score_ranking(bench), "consistency": score_consistency(bench)}
    if bench.model.has_decoder:
        figures |= {"encode_decode": score_round_trip(bench), "reasoning": score_reasoning(bench)}
    return figures


def score_ranking(bench: Bench) -> Figures:
    """Return the mean average precision on WikiQA's answerable questions, ranking by cosine alone."""
    paragraphs = [row for row in publishers.wikiqa(bench.data, bench.split) if any(row.labels)]
    questions = bench.model.encode_questions([row.question for row in paragraphs], part="topic")
    answers = unit(bench.model.embed_texts([text for row in paragraphs for text in row.sentences]))
    groups = np.split(answers, np.cumsum([len(row.sentences) for row in paragraphs])[:-1])
    precisions = [
        average_precision((group @ question).tolist(), paragraph.labels)
        for paragraph, question, group in zip(paragraphs, questions, groups, strict=True)
    ]
    return {"questions": len(paragraphs), "map": fmean(precisions)}


def score_consistency(bench: Bench) -> Figures:
    """Classify SNLI by the cosine alone, with the two thresholds that do best on its dev split."""
    cosines, labels = _cosines(bench, publishers.nli(bench.data, "snli_1.0_dev"))
    grid = np.linspace(-1, 1, 201)
    # For each threshold in the grid, how many pairs of each label have a lower cosine.
    opposed, neutral, entailed = (
        np.sort(cosines[labels == n]).searchsorted(grid) for n in (-1, 0, 1)
    )
    gain = (opposed - neutral)[:, None] + (neutral - entailed)
    best = np.where(grid[:, None] <= grid, gain, -np.inf).argmax()
    low, high = grid[list(np.unravel_index(best, gain.shape))]
    if bench.split != "dev":
        cosines, labels = _cosines(bench, publishers.nli(bench.data, "snli_1.0_test"))
    return {
        "pairs": len(labels),
        "accuracy": float(np.mean(np.digitize(cosines, [low, high]) - 1 == labels)),
        "lower_threshold": float(low),
        "upper_threshold": float(high),
        **{
            f"mean_cosine_{name}": float(cosines[labels == value].mean())
            for name, value in AGREEMENT.items()
        },
    }


def score_round_trip(bench: Bench) -> Figures:
    """Measure how often `D(AE(S))` is `S`: ignoring case and spacing, ignoring spacing, and exactly."""
    pairs = publishers.nli(bench.data, f"snli_1.0_{bench.split}")
    paragraphs = publishers.wikiqa(bench.data, bench.split)
    sets = {
        "snli": [text for pair in pairs for text in (pair.sentence0, pair.sentence1)],
        "wikiqa": [text for paragraph in paragraphs for text in paragraph.sentences],
    }
    figures = {}
    for name, texts in sets.items():
        texts = bench.sampled(list(dict.fromkeys(texts)), _ROUND_TRIPS)
        decoded = _decoded(bench, f"Decoding {name}", bench.model.encode_answers(texts))
        words = list(zip(map(str.split, texts), map(str.split, decoded), strict=True))
        figures[name] = {
            "sentences": len(texts),
            "exact": fmean("".join(a).lower() == "".join(b).lower() for a, b in words),
            "exact_with_case": fmean("".join(a) == "".join(b) for a, b in words),
            "exact_with_case_and_spacing": fmean(a == b for a, b in words),
        }
    return figures


def score_reasoning(bench: Bench) -> Figures:
    """Return the BLEU of `D(AE(P0) + AE(P1))` on Avicenna, beside that of copying a premise."""
    rows, unseen_rows = syllogisms(bench)
    rows = bench.sampled([row for row in rows if row.conclusion])
    unseen = [number for number, row in enumerate(rows) if row in unseen_rows]
    first, second = [row.premise0 for row in rows], [row.premise1 for row in rows]
    sums = bench.model.encode_answers(first) + bench.model.encode_answers(second)
    decoded = _decoded(bench, "Reasoning", sums)
    outputs = {"bleu": decoded, "bleu_copying_the_first": first, "bleu_copying_the_second": second}

    def scores(numbers: Sequence[int]) -> Figures:
        references = [rows[number].conclusion or "" for number in numbers]
        return {"rows": len(numbers)} | {
            name: bleu([texts[number] for number in numbers], references)
            for name, texts in outputs.items()
            if numbers
        }

    return scores(range(len(rows))) | {"unseen_premises": scores(unseen)}


def _decoded(bench: Bench, task: str, vectors: Floats) -> list[str]:
    batches = bench.batches(task, list(vectors), _BATCH_SIZE)
    return [text for batch in batches for text in bench.model.decode(np.array(batch))]


def _cosines(bench: Bench, pairs: Sequence[Pair]) -> tuple[Floats, Floats]:
    if bench.sample:
        pairs = replace(bench, sample=_PAIRS_PER_SAMPLE * bench.sample).sampled(pairs)
    texts = list(dict.fromkeys(text for pair in pairs for text in (pair.sentence0, pair.sentence1)))
    part = "stance" if "stance" in bench.model.parts else "topic"
    vectors = dict(zip(texts, unit(bench.model.encode_answers(texts, part=part)), strict=True))
    cosines = [vectors[pair.sentence0] @ vectors[pair.sentence1] for pair in pairs]
    return np.array(cosines), np.array([AGREEMENT[pair.label] for pair in pairs])
