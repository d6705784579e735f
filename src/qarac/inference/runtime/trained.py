"""Models that qarac trained: a manifest, and the tensors that differ from a pretrained base."""

import json
import os
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from tokenizers import Tokenizer

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.inference.runtime.checkpoint import (
    REVISIONS,
    Checkpoint,
    Weights,
    WeightSource,
    fingerprint,
)
from qarac.inference.runtime.tensors import joined, tensor_readers

FORMAT = 4
MANIFEST = "qarac.json"
TENSORS = "weights.safetensors"
SHIPPED = Path(__file__).parents[2] / "weights"


class Trained:
    """A folder that `qarac train` wrote. The runtime takes one wherever it takes a `Checkpoint`.

    Args:
        bases: The tasks that will do, each with the class that reads its base, or just one task.

    Attributes:
        settings: The recipe's `[model]` table, which names the base. A name that starts with `../`
            counts from this folder.
    """

    def __init__(
        self, folder: Path, bases: str | Mapping[str, Callable[[str], Checkpoint]]
    ) -> None:
        bases = {bases: Checkpoint} if isinstance(bases, str) else bases
        self.folder = folder
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            found, self.task = int(manifest["format"]), str(manifest["task"])
            self.settings: dict[str, Any] = manifest["model"]
            base = self.settings["base"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder / MANIFEST} can't be read: {error!r}") from error
        if found > FORMAT:
            raise InputError(
                f"The model in {folder} has format {found}, and this qarac reads up to {FORMAT}. "
                "Upgrade qarac to open it."
            )
        if self.task not in bases:
            raise InputError(
                f"The model in {folder} was trained for {self.task}, not {' or '.join(bases)}"
            )
        if not (folder / TENSORS).is_file():
            raise InputError(f"The model in {folder} has no {TENSORS}")
        is_beside = str(base).startswith("../")
        self.base = bases[self.task](str(folder / base) if is_beside else base)

    @cached_property
    def identity(self) -> str:
        return f"{self.base.identity}+{fingerprint([self.folder / TENSORS])}"

    def tokenizer(self) -> Tokenizer:
        return self.base.tokenizer()

    def load(self) -> Weights:
        base = self.base.load()
        tensors = joined(base.tensors, saved_tensors(self.folder))
        return Weights(base.config | {"qarac": self.settings}, tensors)


def locate(name: StrPath, task: str) -> WeightSource:
    """Find the weights of a shipped model, of a trained or pretrained one's folder, or on the hub."""
    is_shipped = name in {path.name for path in SHIPPED.iterdir()}
    folder = SHIPPED / name if is_shipped else Path(name).expanduser()
    if (folder / MANIFEST).exists():
        return Trained(folder, task)
    return Checkpoint(folder if folder.is_dir() and name not in REVISIONS else os.fspath(name))


def saved_tensors(folder: Path) -> dict[str, NDArray[Any]]:
    return {name: read() for name, read in tensor_readers(folder / TENSORS).items()}
