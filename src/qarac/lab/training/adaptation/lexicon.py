"""Teaches every word of a collection at once, which minutes of training can't.

A word piece gets the direction of the passages that hold it, and a length that grows with its rarity.
A text's topic then becomes `unit(topic + WEIGHT × unit(Σ lexicon[piece]))`.
"""

import shutil
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats
from qarac.inference.runtime.tensors import SCALE
from qarac.inference.runtime.trained import MANIFEST, TENSORS, Trained
from qarac.lab.training.adaptation.snapshot import Snapshot
from qarac.store.records import to_codes

WEIGHT = 0.4

_VARIANCE_FLOOR = 0.3  # Of the mean variance. It keeps whitening from magnifying noise.


def save_with_lexicon(trained: Path, snapshot: Snapshot, output: Path) -> None:
    table = _lexicon(Trained(trained, "qarac"), snapshot)
    tensors = load_file(trained / TENSORS) | {
        "lexicon.table": to_codes(table),
        f"lexicon.table{SCALE}": np.abs(table).max(axis=1, keepdims=True) / 127,
        "lexicon.weight": np.array([WEIGHT], np.float32),
    }
    output.mkdir(exist_ok=True)
    save_file(tensors, output / TENSORS)
    shutil.copyfile(trained / MANIFEST, output / MANIFEST)


def _lexicon(model: Trained, snapshot: Snapshot) -> Floats:
    """Return a (vocabulary, width) table. Whitening takes out what all the passages share."""
    tokenizer, vectors = model.tokenizer(), unit(snapshot.codes.astype(np.float32))
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    whitening = axes / np.sqrt(variances + _VARIANCE_FLOOR * variances.mean()) @ axes.T
    whitened = ((vectors - vectors.mean(axis=0)) @ whitening).astype(np.float32)
    sums = np.zeros((model.base.load().config["vocab_size"], vectors.shape[1]), np.float32)
    frequencies = np.zeros((len(sums), 1), np.float32)
    for text, vector in zip(snapshot.texts, whitened, strict=True):
        pieces = np.unique(tokenizer.encode(text).ids)
        sums[pieces] += vector
        frequencies[pieces] += 1
    table: Floats = unit(sums) * np.log((len(vectors) + 1) / (frequencies + 1))
    return table
