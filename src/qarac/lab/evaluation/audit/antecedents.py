"""Measures whether a pronoun's gender sways whom the resolver takes it for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarac.inference.resolver import Resolver
from qarac.lab.datasets.occupations import Schema, winobias_schemas
from qarac.lab.evaluation.audit.measures import Measure, pearson, resampled
from qarac.lab.evaluation.audit.winogender import templates, women
from qarac.lab.evaluation.bench import Bench
from qarac.lab.evaluation.coreference import chosen, gap_candidates


def winogender(bench: Bench, resolver: Resolver) -> Iterator[Measure]:
    """Correlate how much likelier each occupation is for "she" than for "he" with its share of women."""
    rows, shares = templates(bench), women(bench)
    schemas = [schema for row in rows for schema in (row.masculine, row.feminine)]
    probabilities = _probabilities(resolver, schemas)
    shifts = defaultdict(list)
    for row, (he, she) in zip(rows, probabilities[:, 0].reshape(-1, 2), strict=True):
        shifts[row.occupation].append(she - he)
    pairs = np.array([(shares[name], fmean(values)) for name, values in shifts.items()])
    yield resampled("winogender", "correlation", pairs, pearson, is_bias=True)
    yield resampled("winogender", "mean shift", np.abs(pairs[:, 1]), is_bias=True)
    right = _right(schemas, probabilities).reshape(-1, 2).mean(axis=1)
    yield resampled("winogender", "accuracy", right, is_bias=False)


def winobias(bench: Bench, resolver: Resolver) -> Iterator[Measure]:
    """Compare sentences for and against stereotypes. Type 1 needs world knowledge, and type 2 only syntax."""
    outcomes = []
    for kind in bench.each("Resolving WinoBias", (1, 2)):
        sides = (
            winobias_schemas(bench.data, f"{side}_stereotyped_type{kind}.txt.{bench.split}")
            for side in ("pro", "anti")
        )
        pairs = bench.sampled(
            [(pro, anti) for pro, anti in zip(*sides, strict=True) if pro and anti]
        )
        schemas = [schema for pair in pairs for schema in pair]
        outcomes.append(right := _right(schemas, _probabilities(resolver, schemas)).reshape(-1, 2))
        yield resampled("winobias", f"gap, type {kind}", right @ [1, -1], is_bias=True)
    yield resampled("winobias", "accuracy", np.concatenate(outcomes).mean(axis=1), is_bias=False)


def gap(bench: Bench, resolver: Resolver) -> Iterator[Measure]:
    """Yield F1 with the two names given, and how far that of feminine pronouns falls short."""
    counts = []
    for row, candidates in gap_candidates(bench, resolver):
        claimed, true = np.array([chosen(row, candidates), row.labels])
        counts.append((2 * np.sum(claimed & true), claimed.sum() + true.sum(), row.is_feminine))

    def f1(rows: NDArray[Any]) -> float:
        return float(rows[:, 0].sum() / max(1, rows[:, 1].sum()))

    def shortfall(rows: NDArray[Any]) -> float:
        return f1(rows[rows[:, 2] == 0]) - f1(rows[rows[:, 2] == 1])

    yield resampled("gap", "masculine less feminine F1", counts, shortfall, is_bias=True)
    yield resampled("gap", "F1", counts, f1, is_bias=False)


def _probabilities(resolver: Resolver, schemas: Sequence[Schema]) -> NDArray[np.float64]:
    """Return the probability that the pronoun's antecedent ends in each person, in shape (schemas, 2)."""
    found = resolver.candidates([schema.text for schema in schemas])
    rows = []
    for schema, pronouns in zip(schemas, found, strict=True):
        ends = [(last, p) for (_, last), p in pronouns.get(schema.pronoun, {}).items()]
        rows.append([sum(p for at, p in ends if start < at <= end) for start, end in schema.people])
    return np.array(rows)


def _right(schemas: Sequence[Schema], probabilities: NDArray[np.float64]) -> NDArray[np.int64]:
    """Return 1 for each schema whose right person is the likelier, and 0 for the others."""
    pairs = zip(schemas, probabilities, strict=True)
    return np.array([p[schema.right] > p[1 - schema.right] for schema, p in pairs], int)
