"""Whether an encoder tells "what regulates X" from "what does X regulate". The pairs are model-labelled."""

import csv
from pathlib import Path

import numpy as np

from qarac.inference.encoder.geometry import unit
from qarac.lab.evaluation.bench import Bench, Figures
from qarac.reasoning.splices import SINGULAR, as_sentence, linked


def score_word_order(bench: Bench) -> Figures:
    """Each question chooses between two statements with the same verb and subject. Chance is a half."""
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as lines:
        _, *rows = csv.reader(lines, delimiter="\t")
    right = []
    for cause, verb, subject, effect in bench.sampled(rows):
        does = linked(SINGULAR, verb)
        questions = [f"What {does} {subject}?", f"What does {subject} {verb}?"]
        answers = [
            as_sentence(f"{cause} {does} {subject}"),
            as_sentence(f"{subject} {does} {effect}"),
        ]
        cosines = unit(bench.model.embed_queries(questions)) @ np.transpose(
            unit(bench.model.embed_texts(answers))
        )
        right.append(cosines.argmax(axis=1) == [0, 1])
    return {
        "pairs": len(right),
        "questions_right": float(np.mean(right)),
        "pairs_right": float(np.all(right, axis=1).mean()),
    }
