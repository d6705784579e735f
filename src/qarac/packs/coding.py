"""Matrices in a few bits a number: rounded to a step for each row, then Huffman-coded."""

import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from qarac.inference.runtime.tensors import SCALE

Tensors = Mapping[str, NDArray[Any]]

# Normal values rounded to a step of σ · 2^(2.05 − b) have an entropy of b bits.
_NORMAL_ENTROPY = 2.05
_FEW_ROWS = 16  # So small a matrix is an output layer or a table of marks, and keeps its precision.
_CODED = ":coded"
_WIDTH = ":width"


def encode(tensors: Tensors, bits: float) -> bytes:
    """Return a safetensors file with about `bits` bits for each number. A row of zeros takes no room."""
    coded: dict[str, NDArray[Any]] = {}
    for name in tensors:
        values = tensors[name]
        if values.ndim == 2 and len(values) > _FEW_ROWS:
            rows, steps = rounded(values, bits)
            coded[name + _CODED] = np.frombuffer(_huffman(rows[steps > 0].tobytes()), np.uint8)
            coded[name + SCALE], coded[name + _WIDTH] = steps, np.array([values.shape[1]])
        elif not name.endswith("position_ids"):
            coded[name] = values.astype(np.float16)
    return safetensors.numpy.save(coded)


def decode(data: bytes, limit: int) -> dict[str, NDArray[Any]]:
    """Unpack at most `limit` values, with matrices in int8 beside their scales, for `tensor_readers`."""
    tensors = safetensors.numpy.load(data)
    for name in [name.removesuffix(_CODED) for name in tensors if name.endswith(_CODED)]:
        steps, width = tensors[name + SCALE], int(tensors.pop(name + _WIDTH)[0])
        if (limit := limit - len(steps) * width) < 0:
            raise ValueError("its matrices are too large")
        rows = np.zeros((len(steps), width), np.int8)
        coded = tensors.pop(name + _CODED).tobytes()
        values = zlib.decompressobj().decompress(coded, rows.size + 1)
        rows[steps > 0] = np.frombuffer(values, np.int8).reshape(-1, width)
        tensors[name], tensors[name + SCALE] = rows, steps[:, None].astype(np.float32)
    return tensors


def rounded(values: NDArray[Any], bits: float) -> tuple[NDArray[np.int8], NDArray[np.float16]]:
    """Round each row to its own step. Nothing is clipped, since the rare large weights matter most."""
    values = values.astype(np.float32, copy=False)
    spread = np.sqrt(np.einsum("ij,ij->i", values, values) / values.shape[1])
    steps = np.maximum(spread * 2 ** (_NORMAL_ENTROPY - bits), np.abs(values).max(axis=1) / 127)
    steps = steps.astype(np.float16)
    units = np.rint(values / np.where(steps > 0, steps, 1)[:, None])
    return units.clip(-127, 127).astype(np.int8), steps


def _huffman(data: bytes) -> bytes:
    """Compress without looking for repeats: rounded weights have none, and it takes ten times as long."""
    coder = zlib.compressobj(memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
    return coder.compress(data) + coder.flush()
