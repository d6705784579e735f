import numpy as np
import pytest

from qarac.checking import neighbours
from qarac.inference.encoder.geometry import unit


@pytest.mark.parametrize("exact", [10_000, 1000], ids=["all pairs", "cells"])
def test_near_copies_are_each_others_neighbours(monkeypatch, exact):
    monkeypatch.setattr(neighbours, "_MAX_EXACT", exact)
    rng = np.random.default_rng(0)
    half = rng.normal(size=(3000, 64))
    vectors = unit(np.concatenate([half, half + 0.2 * rng.normal(size=half.shape)]))
    found = neighbours.neighbours(vectors, least=0.9, count=2)
    assert sum(list(near) == [(row + 3000) % 6000] for row, near in enumerate(found)) > 5950
