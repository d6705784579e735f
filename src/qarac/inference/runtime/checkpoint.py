"""Pretrained models, as the Hugging Face hub and `save_pretrained` lay them out."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from qarac.errors import InputError, QaracError
from qarac.inference.runtime.tensors import Lazy, joined, tensor_readers

Floats = NDArray[np.float32]

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
READER = "deepset/tinyroberta-squad2"
ROBERTA = "FacebookAI/roberta-base"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
ENTAILMENT = "cross-encoder/nli-MiniLM2-L6-H768"
DEBERTA = "cross-encoder/nli-deberta-v3-base"
LABSE = "sentence-transformers/LaBSE"
MULTILINGUAL_LIGHT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BART = "facebook/bart-large-cnn"
T5 = "google-t5/t5-small"
FLAN = "google/flan-t5-small"

REVISIONS = {
    ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    READER: "12b287c9df677e28b07f0a023850dba68c997dbf",
    ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    ENTAILMENT: "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    DEBERTA: "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    LABSE: "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    MULTILINGUAL_LIGHT: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    BART: "37f520fa929c961707657b28798b30c003dd100b",
    T5: "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    FLAN: "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
}

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*(@.+)?")


class WeightSource(Protocol):
    """Where a model's weights come from."""

    @property
    def identity(self) -> str:
        """A string that changes whenever the weights do."""

    def tokenizer(self) -> Tokenizer: ...

    def load(self) -> "Weights": ...


class Checkpoint:
    """A pretrained model in a folder, or on the hub as `owner/name[@revision]`.

    Nothing is read or downloaded until it is needed. A model of another kind names its own `files`.
    """

    def __init__(self, name: str | Path, files: Sequence[str] = FILES) -> None:
        self.name, self._files = str(name), files
        self._repository, _, revision = self.name.partition("@")
        self._revision = revision or REVISIONS.get(self._repository)
        self._local = self.name not in REVISIONS and Path(name).is_dir()
        if not self._local and not _HUB_NAME.fullmatch(self.name):
            raise InputError(
                f"There is no model folder at {name}, and it is not a hub name (owner/model)"
            )

    @property
    def identity(self) -> str:
        return self._identity

    @cached_property
    def _identity(self) -> str:
        if self._local:
            return fingerprint([self.folder / name for name in self._files])
        pinned = self._revision == REVISIONS.get(self._repository, "")
        return f"{self._repository}@{self._revision if pinned else self.folder.name}"

    @property
    def pinned_name(self) -> str:
        """A name that gives these same weights later, from any working folder."""
        return str(self.folder.resolve()) if self._local else self._identity

    @cached_property
    def folder(self) -> Path:
        folder = Path(self.name)
        if not self._local:
            folder = download(self._repository, self._revision, self._files)
        if missing := [name for name in self._files if not (folder / name).is_file()]:
            raise InputError(f"The model {self.name} has no {' or '.join(missing)}")
        return folder

    def tokenizer(self) -> Tokenizer:
        """Load the model's tokenizer, without the padding or truncation that it was saved with."""
        try:
            tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises nothing more specific.
            raise InputError(f"The tokenizer of {self.name} can't be read: {error}") from error
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text.
        return tokenizer

    def load(self) -> "Weights":
        try:
            config = json.loads((self.folder / "config.json").read_bytes())
        except ValueError as error:
            raise InputError(f"The config.json of {self.name} can't be read: {error}") from error
        readers = tensor_readers(self.folder / "model.safetensors")
        return Weights(config, Lazy({_plain_name(name): read for name, read in readers.items()}))


@dataclass(frozen=True)
class Weights:
    """A checkpoint's configuration and tensors, named without a prefix such as `bert.`."""

    config: dict[str, Any]
    tensors: Mapping[str, NDArray[Any]]

    def __getitem__(self, name: str) -> Floats:
        if name not in self.tensors:
            raise InputError(f"The model was not made for this job: it has no tensor {name}")
        return self.tensors[name].astype(np.float32, copy=False)

    def copy_of_base(self, prefix: str) -> "Weights":
        """Return the base as one part of a trained model sees it.

        Under the prefix, a tensor replaces the base's, and a pair `.up`, `.down` adds its product.
        """
        inside = [name for name in self.tensors if name.startswith(f"{prefix}.")]
        tuned = {name.removeprefix(f"{prefix}."): self.tensors[name] for name in inside}

        def adapt(name: str) -> Floats:
            return self[name] + self[f"{prefix}.{name}.up"] @ self[f"{prefix}.{name}.down"]

        adapted = {name: partial(adapt, name) for name in self.tensors if f"{name}.up" in tuned}
        return Weights(self.config, joined(self.tensors, tuned, Lazy(adapted)))

    @property
    def first_position(self) -> int:
        """The first token's position. RoBERTa counts from just after the padding token's id."""
        return int(self.config["pad_token_id"]) + 1 if "roberta" in self.config["model_type"] else 0

    @property
    def max_tokens(self) -> int:
        return int(self.config["max_position_embeddings"]) - self.first_position


def fingerprint(files: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:32]


def download(repository: str, revision: str | None, files: Sequence[str]) -> Path:
    """Return the folder with these files of a hub model. The network is used only if one is absent."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        for name in files:
            path = try_to_load_from_cache(repository, name, revision=revision)
            if not isinstance(path, str):
                path = hf_hub_download(repository, name, revision=revision)
            folder = Path(path).parents[name.count("/")]
            revision = folder.name
    except Exception as error:  # The hub's client raises its HTTP library's errors as they come.
        cause = str(error).strip().partition("\n")[0]
        kind = QaracError if repository in REVISIONS else InputError
        raise kind(
            f"The model {repository} is not here and could not be downloaded: {cause}"
        ) from error
    return folder


def _plain_name(name: str) -> str:
    name = re.sub(r"^(?:bert|roberta|deberta)\.", "", name)
    name = name.replace("LayerNorm.gamma", "LayerNorm.weight")
    return name.replace("LayerNorm.beta", "LayerNorm.bias")
