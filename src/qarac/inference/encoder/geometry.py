"""Normalises vectors, for cosines."""

import numpy as np

from qarac.inference.runtime.checkpoint import Floats


def unit(vectors: Floats) -> Floats:
    """Scale the rows to length 1, so that their dot products are cosines."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1e-12)
    scaled: Floats = vectors / lengths[:, None]
    return scaled
