"""Sentence encoders that bring their own pooling, as sentence-transformers lays them out."""

import json
from pathlib import Path
from typing import Any

from qarac.errors import InputError
from qarac.inference.runtime.checkpoint import FILES, LABSE, MULTILINGUAL_LIGHT, Checkpoint, Weights
from qarac.inference.runtime.tensors import Lazy, joined, tensor_readers

OWN_POOLING = "+pooled"

_POOLING = "1_Pooling/config.json"
_DENSE = ("2_Dense/config.json", "2_Dense/model.safetensors")
_ON_THE_HUB = {LABSE: (_POOLING, *_DENSE), MULTILINGUAL_LIGHT: (_POOLING,)}


class PooledEncoder(Checkpoint):
    """A checkpoint whose config has `pooling`, "cls" or "mean", and which may have a dense `projection`.

    A model that names no pooling, such as a masked language model, takes the mean.
    """

    def __init__(self, name: str | Path) -> None:
        in_folder = [file for file in (_POOLING, *_DENSE) if Path(name, file).is_file()]
        self._modules = _ON_THE_HUB.get(str(name).partition("@")[0], in_folder)
        super().__init__(name, (*FILES, *self._modules))

    @property
    def is_distinct(self) -> bool:
        """Whether pooling it like any other encoder would give wrong vectors."""
        is_named = self.name.partition("@")[0] in _ON_THE_HUB
        return is_named or _DENSE[0] in self._modules or self._pooling == "cls"

    @property
    def identity(self) -> str:
        return super().identity + OWN_POOLING

    def load(self) -> Weights:
        base, dense = super().load(), {}
        if _DENSE[0] in self._modules:
            if not self._json(_DENSE[0]).get("activation_function", "Tanh").endswith("Tanh"):
                raise InputError(f"The dense layer of {self.name} must end in a tanh")
            readers = tensor_readers(self.folder / _DENSE[1])
            dense = {name.replace("linear", "projection"): read for name, read in readers.items()}
        return Weights({"pooling": self._pooling} | base.config, joined(base.tensors, Lazy(dense)))

    @property
    def _pooling(self) -> str:
        settings = self._json(_POOLING) if _POOLING in self._modules else {}
        is_first = settings.get("pooling_mode_cls_token") or settings.get("pooling_mode") == "cls"
        return "cls" if is_first else "mean"

    def _json(self, file: str) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / file).read_bytes()))
        except (ValueError, TypeError) as error:
            raise InputError(f"The {file} of {self.name} can't be read: {error}") from error
