"""Scores a QARAC model on its four objectives."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats
from qarac.lab.datasets import publishers
from qarac.lab.datasets.rows import AGREEMENT, Pair
from qarac.lab.datasets.sources import avicenna_split
from qarac.lab.evaluation.bench import Bench, Figures
from qarac.lab.evaluation.metrics import average_precision, bleu

_ROUND_TRIPS = 1000
_PAIRS_FOR_A_DECODE = 40
_DECODED_TOGETHER = 64


def score_model(bench: Bench) -> Figures:
    """A sample is of the texts to decode. SNLI gets more pairs than that, and WikiQA is always whole."""
    figures = {"question_answering": score_ranking(bench), "consistency": score_consistency(bench)}
    if bench.model.has_decoder:
        figures |= {"encode_decode": score_round_trip(bench), "reasoning": score_reasoning(bench)}
    return figures


def score_ranking(bench: Bench) -> Figures:
    """WikiQA: the mean average precision, by cosine alone, over the questions that have an answer."""
    paragraphs = [
        paragraph
        for paragraph in publishers.wikiqa(bench.data, bench.split)
        if any(paragraph.labels)
    ]
    questions = bench.model.encode_questions(
        [paragraph.question for paragraph in paragraphs], part="topic"
    )
    answers = unit(bench.model.embed_texts([text for p in paragraphs for text in p.sentences]))
    groups = np.split(
        answers, np.cumsum([len(paragraph.sentences) for paragraph in paragraphs])[:-1]
    )
    precisions = [
        average_precision((group @ question).tolist(), paragraph.labels)
        for paragraph, question, group in zip(paragraphs, questions, groups, strict=True)
    ]
    return {"questions": len(paragraphs), "map": fmean(precisions)}


def score_consistency(bench: Bench) -> Figures:
    """SNLI from the cosine alone, with the two thresholds that do best on its dev split."""
    cosines, labels = _cosines(bench, publishers.nli(bench.data, "snli_1.0_dev"))
    grid = np.linspace(-1, 1, 201)
    below = {
        value: np.searchsorted(np.sort(cosines[labels == value]), grid) for value in (-1, 0, 1)
    }
    gain = (below[-1] - below[0])[:, None] + (below[0] - below[1])
    low, high = grid[
        list(np.unravel_index(np.where(grid[:, None] <= grid, gain, -np.inf).argmax(), gain.shape))
    ]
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
    """How often `D(AE(S))` is `S`: ignoring case and spacing, ignoring spacing alone, and to the letter."""
    pairs = publishers.nli(bench.data, f"snli_1.0_{bench.split}")
    sets = {
        "snli": [text for pair in pairs for text in (pair.sentence0, pair.sentence1)],
        "wikiqa": [
            text
            for paragraph in publishers.wikiqa(bench.data, bench.split)
            for text in paragraph.sentences
        ],
    }
    figures = {}
    for name, texts in sets.items():
        texts = bench.sampled(list(dict.fromkeys(texts)), _ROUND_TRIPS)
        decoded = _decoded(bench, f"Decoding {name}", bench.model.encode_answers(texts))
        words = [
            (text.split(), result.split()) for text, result in zip(texts, decoded, strict=True)
        ]
        figures[name] = {
            "sentences": len(texts),
            "exact": fmean("".join(a).lower() == "".join(b).lower() for a, b in words),
            "exact_with_case": fmean("".join(a) == "".join(b) for a, b in words),
            "exact_with_case_and_spacing": fmean(a == b for a, b in words),
        }
    return figures


def score_reasoning(bench: Bench) -> Figures:
    """Avicenna: lower-cased sacreBLEU of `D(AE(P0) + AE(P1))`, beside that of copying a premise."""
    train = publishers.avicenna(bench.data, "train")
    if bench.split == "dev":
        rows = [row for row in train if avicenna_split(row) == "dev"]
        train = []
    else:
        rows = publishers.avicenna(bench.data, "test")
    rows = bench.sampled([row for row in rows if row.conclusion])
    seen = {premise for row in train for premise in (row.premise0, row.premise1)}
    unseen = [
        number for number, row in enumerate(rows) if seen.isdisjoint((row.premise0, row.premise1))
    ]
    first, second = [row.premise0 for row in rows], [row.premise1 for row in rows]
    decoded = _decoded(
        bench, "Reasoning", bench.model.encode_answers(first) + bench.model.encode_answers(second)
    )

    def scores(numbers: Sequence[int]) -> Figures:
        references = [rows[number].conclusion or "" for number in numbers]
        outputs = {
            "bleu": decoded,
            "bleu_copying_the_first": first,
            "bleu_copying_the_second": second,
        }
        return {"rows": len(numbers)} | {
            name: bleu([texts[number] for number in numbers], references)
            for name, texts in outputs.items()
            if numbers
        }

    return scores(range(len(rows))) | {"unseen_premises": scores(unseen)}


def _decoded(bench: Bench, task: str, vectors: Floats) -> list[str]:
    starts = bench.each(task, range(0, len(vectors), _DECODED_TOGETHER))
    return [
        text
        for start in starts
        for text in bench.model.decode(vectors[start : start + _DECODED_TOGETHER])
    ]


def _cosines(bench: Bench, pairs: Sequence[Pair]) -> tuple[Floats, Floats]:
    if bench.sample:
        pairs = replace(bench, sample=_PAIRS_FOR_A_DECODE * bench.sample).sampled(pairs)
    texts = list(dict.fromkeys(text for pair in pairs for text in (pair.sentence0, pair.sentence1)))
    part = "stance" if "stance" in bench.model.parts else "topic"
    vectors = dict(zip(texts, unit(bench.model.encode_answers(texts, part=part)), strict=True))
    cosines = [vectors[pair.sentence0] @ vectors[pair.sentence1] for pair in pairs]
    return np.array(cosines), np.array([AGREEMENT[pair.label] for pair in pairs])
