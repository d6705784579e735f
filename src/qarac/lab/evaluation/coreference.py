"""Scores the pronoun resolver on GAP."""

from collections.abc import Sequence

from qarac.aliases import Span
from qarac.inference.resolver import Resolver
from qarac.inference.resolver.resolver import Candidates, best_link
from qarac.inference.resolver.words import same_name
from qarac.lab.datasets import publishers
from qarac.lab.datasets.publishers import Ambiguity
from qarac.lab.evaluation.bench import Bench, Figures

Prediction = tuple[bool, ...]

_LEAST_CHANCE = 0.05  # Below this, the likelier of two given names is refused too.
_READ_TOGETHER = 64


def score_gap(bench: Bench, resolver: Resolver | None = None) -> Figures:
    """F1 in three settings. The model itself reads only the text, and is never shown the two names.

    `names_given` takes the likelier of the two, as published systems do. `names_hidden` takes the
    likeliest span in the whole text, and `replaced` does so only where the resolver would rewrite.
    """
    resolver = resolver or Resolver()
    pairs = gap_candidates(bench, resolver)
    rows = [row for row, _ in pairs]
    predictions = {
        "names_given": [chosen(*pair) for pair in pairs],
        "names_hidden": [_linked(*pair, 0.0) for pair in pairs],
        "replaced": [_linked(*pair, resolver.threshold) for pair in pairs],
    }
    return {"pronouns": len(rows)} | {
        name: gap_scores(rows, predicted) for name, predicted in predictions.items()
    }


def gap_candidates(bench: Bench, resolver: Resolver) -> list[tuple[Ambiguity, Candidates]]:
    rows = bench.sampled(publishers.gap(bench.data, bench.split))
    found = [
        pronouns
        for start in bench.each("Resolving GAP", range(0, len(rows), _READ_TOGETHER))
        for pronouns in resolver.candidates([row.text for row in rows[start:][:_READ_TOGETHER]])
    ]
    return [(row, spans.get(row.pronoun, {})) for row, spans in zip(rows, found, strict=True)]


def gap_scores(rows: Sequence[Ambiguity], predictions: Sequence[Prediction]) -> Figures:
    """As GAP's scorer has them: over (pronoun, name) pairs, with bias as feminine F1 / masculine F1."""

    def scores(*feminine: bool) -> tuple[float, float, float]:
        pairs = [
            pair
            for row, predicted in zip(rows, predictions, strict=True)
            if row.is_feminine in feminine
            for pair in zip(predicted, row.labels, strict=True)
        ]
        hits = pairs.count((True, True))
        claimed, true = hits + pairs.count((True, False)), hits + pairs.count((False, True))
        return 2 * hits / max(1, claimed + true), hits / max(1, claimed), hits / max(1, true)

    (f1, precision, recall), masculine, feminine = scores(False, True), scores(False), scores(True)
    return {
        "f1": f1,
        "f1_masculine": masculine[0],
        "f1_feminine": feminine[0],
        "bias": feminine[0] / masculine[0] if masculine[0] else None,
        "precision": precision,
        "recall": recall,
    }


def chosen(row: Ambiguity, candidates: Candidates) -> Prediction:
    first, second = (
        sum(chance for span, chance in candidates.items() if _names(row, span)[side])
        for side in (0, 1)
    )
    return first > max(second, _LEAST_CHANCE), second > max(first, _LEAST_CHANCE)


def _linked(row: Ambiguity, candidates: Candidates, threshold: float) -> Prediction:
    link = best_link(row.text, row.pronoun, candidates)
    return _names(row, link.antecedent) if link and link.confidence >= threshold else (False, False)


def _names(row: Ambiguity, span: Span) -> Prediction:
    """Which of the two names a span stands for: the one it overlaps, or else one it is a form of."""
    overlaps = tuple(start < span[1] and span[0] < end for start, end in row.names)
    phrase = row.text[slice(*span)]
    forms = tuple(same_name(phrase, row.text[slice(*name)]) for name in row.names)
    return overlaps if any(overlaps) else forms
