"""Whether an encoder tells "what regulates X" from "what does X regulate". The pairs are model-labelled."""

import numpy as np

from qarac.inference.encoder.geometry import unit
from qarac.lab.evaluation.bench import Bench, Figures, labelled
from qarac.reasoning.splices import SINGULAR, as_sentence, linked


def score_word_order(bench: Bench) -> Figures:
    """Match each question to one of two statements with the same verb and subject. Guessing gets half."""
    right = []
    for cause, verb, subject, effect in map(dict.values, bench.sampled(labelled("word_order.tsv"))):
        does = linked(SINGULAR, verb)
        questions = [f"What {does} {subject}?", f"What does {subject} {verb}?"]
        statements = (f"{cause} {does} {subject}", f"{subject} {does} {effect}")
        answers = unit(bench.model.embed_texts([as_sentence(text) for text in statements]))
        cosines = unit(bench.model.embed_queries(questions)) @ answers.T
        right.append(cosines.argmax(axis=1) == [0, 1])
    return {
        "pairs": len(right),
        "questions_right": float(np.mean(right)),
        "pairs_right": float(np.all(right, axis=1).mean()),
    }
