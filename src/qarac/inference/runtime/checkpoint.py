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
from qarac.inference.runtime import hub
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

# The SHA-256 of the weights at those revisions. On Windows the hub's cache doesn't record it.
_DIGESTS = {
    ENCODER: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    READER: "39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80",
    ROBERTA: "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
    ENTAILMENT: "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
    DEBERTA: "d8148c6d49e0a7925134294c56326c71fe0ab1dc390e37355e00c7efbb488afa",
    RERANKER: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    LABSE: "77d8e1f2dbab6eb5d3c261ce9d3dbf1e3c69e02938c95f934f94f42c22dfa31f",
    MULTILINGUAL_LIGHT: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    BART: "40041830399afb5348525ef8354b007ecec4286fdf3524f7e6b54377e17096cb",
    T5: "bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc",
    FLAN: "495fa51e204676f1a857a9fc13c4c89f3f5ba9f480b898cebca02add25e6d749",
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
        self._is_pinned = self._revision == REVISIONS.get(self._repository, "")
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
        return f"{self._repository}@{self._revision if self._is_pinned else self.folder.name}"

    @property
    def pinned_name(self) -> str:
        """A name that gives these same weights later, from any working folder."""
        return str(self.folder.resolve()) if self._local else self._identity

    @cached_property
    def folder(self) -> Path:
        folder = Path(self.name) if self._local else self._download()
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
        file = self.folder / "model.safetensors"
        if not self._local:
            hub.verify(file, _DIGESTS[self._repository] if self._is_pinned else None)
        readers = tensor_readers(file)
        return Weights(config, Lazy({_plain_name(name): read for name, read in readers.items()}))

    def _download(self) -> Path:
        try:
            return hub.download(self._repository, self._revision, self._files)
        except Exception as error:  # The hub's client passes on its HTTP library's errors.
            kind = QaracError if self._repository in REVISIONS else InputError
            raise kind(
                f"The model {self._repository} is not here and could not be downloaded: "
                f"{hub.cause_of(error)}"
            ) from error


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


def _plain_name(name: str) -> str:
    name = re.sub(r"^(?:bert|roberta|deberta)\.", "", name)
    name = name.replace("LayerNorm.gamma", "LayerNorm.weight")
    return name.replace("LayerNorm.beta", "LayerNorm.bias")
