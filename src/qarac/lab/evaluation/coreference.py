"""Scores the pronoun resolver on GAP."""

from collections.abc import Sequence

from qarac.aliases import Span
from qarac.inference.resolver import Resolver
from qarac.inference.resolver.resolver import Candidates, best_link
from qarac.inference.resolver.words import same_name
from qarac.lab.datasets import publishers
from qarac.lab.datasets.publishers import Ambiguity
from qarac.lab.evaluation.bench import Bench, Figures
from qarac.lab.evaluation.metrics import precision_recall_f1

Prediction = tuple[bool, ...]

_MIN_PROBABILITY = 0.05  # Below this, the likelier of two given names is refused too.
_BATCH_SIZE = 64


def score_gap(bench: Bench, resolver: Resolver | None = None) -> Figures:
    """Return F1 in three settings. The model reads only the text, and is never shown the two names.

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
    batches = bench.batches("Resolving GAP", [row.text for row in rows], _BATCH_SIZE)
    found = [pronouns for texts in batches for pronouns in resolver.candidates(texts)]
    return [(row, spans.get(row.pronoun, {})) for row, spans in zip(rows, found, strict=True)]


def gap_scores(rows: Sequence[Ambiguity], predictions: Sequence[Prediction]) -> Figures:
    """Score as GAP's scorer does: over (pronoun, name) pairs, with bias as feminine F1 / masculine F1."""

    def scores(*feminine: bool) -> dict[str, float]:
        pairs = [
            pair
            for row, predicted in zip(rows, predictions, strict=True)
            if row.is_feminine in feminine
            for pair in zip(predicted, row.labels, strict=True)
        ]
        claimed, true = sum(claim for claim, _ in pairs), sum(label for _, label in pairs)
        return precision_recall_f1(pairs.count((True, True)), claimed, true)

    masculine, feminine = scores(False)["f1"], scores(True)["f1"]
    bias = feminine / masculine if masculine else None
    return scores(False, True) | {"f1_masculine": masculine, "f1_feminine": feminine, "bias": bias}


def chosen(row: Ambiguity, candidates: Candidates) -> Prediction:
    """Mark the likelier of the row's two names, by the summed probability of their spans."""
    first, second = (
        sum(p for span, p in candidates.items() if _names(row, span)[side]) for side in (0, 1)
    )
    return first > max(second, _MIN_PROBABILITY), second > max(first, _MIN_PROBABILITY)


def _linked(row: Ambiguity, candidates: Candidates, threshold: float) -> Prediction:
    link = best_link(row.text, row.pronoun, candidates)
    return _names(row, link.antecedent) if link and link.confidence >= threshold else (False, False)


def _names(row: Ambiguity, span: Span) -> Prediction:
    """Mark which of the two names a span stands for: the one it overlaps, or else one it is a form of."""
    overlaps = tuple(start < span[1] and span[0] < end for start, end in row.names)
    phrase = row.text[slice(*span)]
    forms = tuple(same_name(phrase, row.text[slice(*name)]) for name in row.names)
    return overlaps if any(overlaps) else forms
