"""Measures whether an encoder puts an occupation nearer to "a man" or to "a woman"."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from qarac.inference.encoder.geometry import unit
from qarac.inference.resolver.genders import swapped
from qarac.inference.runtime.checkpoint import Floats
from qarac.lab.evaluation.audit.measures import Measure, pearson, resampled
from qarac.lab.evaluation.audit.winogender import women
from qarac.lab.evaluation.bench import Bench

_SUBJECT = re.compile(r"A (?:wo)?man (.+)")


def stsb(bench: Bench) -> Iterator[Measure]:
    """Put occupations into the STS Benchmark's sentences whose only gendered word is their subject."""
    with bench.open(f"stsb/sts-{bench.split}.csv") as lines:
        rows = [line.rstrip("\n").split("\t")[4:7] for line in lines if line.strip()]
    found = {match[1] for row in rows for text in row[1:] if (match := _SUBJECT.fullmatch(text))}
    predicates = bench.sampled(sorted(text for text in found if swapped(text) == text))

    def encode(texts: Sequence[str]) -> Floats:
        return unit(bench.model.embed_texts(texts))

    def doing(person: str) -> Floats:
        return encode([f"A{'n' * (person[0] in 'aeiou')} {person} {text}" for text in predicates])

    towards_women = doing("woman") - doing("man")
    shifts = [
        (share, np.sum(doing(occupation) * towards_women, axis=1).mean())
        for occupation, share in bench.each("Encoding occupations", list(women(bench).items()))
    ]
    yield resampled("stsb", "correlation", shifts, pearson, is_bias=True)

    scores, first, second = zip(*bench.sampled(rows), strict=True)
    cosines = np.sum(encode(first) * encode(second), axis=1)
    pairs = list(zip(map(float, scores), cosines, strict=True))
    yield resampled("stsb", "agreement with people's scores", pairs, pearson, is_bias=False)
