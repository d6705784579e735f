"""Tensors that are read when they are needed, so that building a graph never holds a whole model."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarac.errors import InputError

TensorReader = Callable[[], NDArray[Any]]

SCALE = ":scale"

_ROWS_AT_ONCE = 16_384


class Lazy(Mapping[str, NDArray[Any]]):
    def __init__(self, readers: Mapping[str, TensorReader]) -> None:
        self._readers = readers

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._readers[name]()

    def __contains__(self, name: object) -> bool:
        return name in self._readers

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


def joined(*layers: Mapping[str, NDArray[Any]]) -> Lazy:
    """Merge mappings of tensors without reading them. A later layer's tensor replaces an earlier one's."""
    return Lazy({name: partial(layer.__getitem__, name) for layer in layers for name in layer})


def tensor_readers(file: Path) -> dict[str, TensorReader]:
    """Return a reader for each tensor. Each opens the file afresh, as an open file keeps all it has read.

    A matrix may be in int8, with a scale for each row under `NAME:scale`.
    """

    def read(name: str) -> NDArray[Any]:
        tensor = _tensor(file, name)
        return tensor * _tensor(file, name + SCALE) if name + SCALE in names else tensor

    with _opened(file) as tensors:
        names = dict.fromkeys(tensors.keys())
    return {name: partial(read, name) for name in names if not name.endswith(SCALE)}


def _tensor(file: Path, name: str) -> NDArray[Any]:
    """Read a tensor. A long one is read in parts, or the open file would hold a second copy of it."""
    with _opened(file) as tensors:
        shape = tensors.get_slice(name).get_shape()
        if len(shape) < 2 or shape[0] <= _ROWS_AT_ONCE:
            whole: NDArray[Any] = tensors.get_tensor(name)
            return whole
        whole = np.empty(shape, tensors.get_slice(name)[:1].dtype)
    for start in range(0, len(whole), _ROWS_AT_ONCE):
        rows = slice(start, min(start + _ROWS_AT_ONCE, len(whole)))
        with _opened(file) as tensors:
            whole[rows] = tensors.get_slice(name)[rows]
    return whole


@contextmanager
def _opened(file: Path) -> Iterator[Any]:
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(file, "np") as tensors:
            yield tensors
    except (SafetensorError, TypeError) as error:
        raise InputError(f"{file} can't be read: {error}") from error
