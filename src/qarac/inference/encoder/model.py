"""`qarac.load()` and the model that it returns."""

import os
import warnings
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from tokenizers import Encoding

from qarac.aliases import StrPath
from qarac.errors import InputError, TruncationWarning
from qarac.inference.encoder import graphs
from qarac.inference.encoder.architecture import (
    COUNT_SCALE,
    MAX_WORDING_TOKENS,
    STANCE_SCALE,
    WORDING_SCALE,
    Architecture,
)
from qarac.inference.encoder.decoding import CodeReader, search, transcribe
from qarac.inference.encoder.geometry import unit
from qarac.inference.encoder.languages import matches_translations
from qarac.inference.encoder.pooled import PooledEncoder
from qarac.inference.encoder.spelling import Spelling
from qarac.inference.encoder.wording import Wording, orderings
from qarac.inference.protocols import Encoder
from qarac.inference.runtime.checkpoint import (
    LABSE,
    MULTILINGUAL_LIGHT,
    Checkpoint,
    Floats,
    WeightSource,
)
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.trained import MANIFEST, SHIPPED, Trained

RELEASED = ("small-1", "small-2")
DEFAULT = RELEASED[-1]
MULTILINGUAL = "multilingual"
ALIASES = {MULTILINGUAL: LABSE, "multilingual-light": MULTILINGUAL_LIGHT}

_DECODE_BATCH = 64
_MAX_ORDERS = 48


class Model:
    """A question encoder, an answer encoder and a decoder. Each part loads when first used.

    A whole vector is its `parts` end to end: the *topic*, which search compares; the *stance*,
    which consistency compares; and the *wording*, which the decoder reads. Some models have only
    the first.

    Args:
        name: What `load` takes to give this model again. Kept as an attribute, as is `source`.
        source: Where its weights come from.
        runtime: The backend and the number of threads to run it with.
        is_default: It was loaded with no name, and so stands for whichever shipped model an index has.
    """

    def __init__(
        self, name: str, source: WeightSource, runtime: Runtime, *, is_default: bool = False
    ) -> None:
        self.name, self.source, self._runtime = name, source, runtime
        self.is_default = is_default

    @property
    def identity(self) -> str:
        """A string that changes whenever the weights do."""
        return self.source.identity

    @property
    def has_decoder(self) -> bool:
        """False for an encoder that wasn't trained as a QARAC model."""
        return isinstance(self.source, Trained) and self.source.task == "qarac"

    @property
    def is_multilingual(self) -> bool:
        """Whether the model was trained on translations, or else proves able to match some."""
        if isinstance(self.source, Trained) and self.source.task == "translation":
            return True
        return self.name not in RELEASED and self._matches_translations

    @property
    def parts(self) -> dict[str, slice]:
        """Where each part lies in a whole vector."""
        width = self._topic.config["hidden_size"]
        edges = [0, width, width + self._shape.stance_size, self._shape.vector_size(width)]
        spans = zip(("topic", "stance", "wording"), edges, edges[1:], strict=False)
        return {name: slice(start, end) for name, start, end in spans if end > start}

    def encode_questions(self, texts: Iterable[str], *, part: str | None = None) -> Floats:
        """Encode questions as `QE(text)`, with a row for each.

        Args:
            texts: The questions. One that is too long is cut, with a `TruncationWarning`.
            part: One of the names in `parts`, to get that part alone. The default is the whole vector.
        """
        return self._encode(texts, "question", part)

    def encode_answers(self, texts: Iterable[str], *, part: str | None = None) -> Floats:
        """Encode statements as `AE(text)`. Whole vectors can be added, and the sum decoded.

        Args:
            texts, part: As for `encode_questions`.
        """
        return self._encode(texts, "answer", part)

    def embed_queries(self, texts: Iterable[str]) -> Floats:
        """Return the topic of each question in `texts`, which is what search compares."""
        return self.encode_questions(texts, part="topic")

    def embed_texts(self, texts: Iterable[str]) -> Floats:
        """Return the topic of each passage or sentence in `texts`. A long one is cut, unremarked."""
        return self._encode(texts, "answer", "topic", warn=False)

    def consistency(self, text0: str, text1: str) -> float:
        """Score `text0` against `text1`: +1 if one follows from the other, −1 if they contradict, else 0."""
        part = "stance" if self._shape.stance_size else "topic"
        first, second = unit(self.encode_answers([text0, text1], part=part))
        return float(np.clip(first @ second, -1, 1))

    def decode(self, vectors: ArrayLike) -> list[str]:
        """Write a text for each row of `vectors`, which is a whole vector or a sum of whole vectors."""
        if not self.has_decoder:
            raise InputError(f"{self.name} has no decoder: only models from `qarac train` do")
        rows = _checked_vectors(vectors, self._shape.vector_size(self._topic.config["hidden_size"]))
        starts = range(0, len(rows), _DECODE_BATCH)
        return [text for at in starts for text in self._decode(rows[at : at + _DECODE_BATCH])]

    def knows_word(self, word: str) -> bool:
        """Tell whether `word` is one token of the encoder's vocabulary, as common words are."""
        return len(self._topic.tokenizer.encode(word, add_special_tokens=False).ids) == 1

    def __repr__(self) -> str:
        return f"qarac.load({self.name!r})"

    def _encode(
        self, texts: Iterable[str], role: str, part: str | None, warn: bool = True
    ) -> Floats:
        parts = self.parts
        if part is not None and part not in parts:
            raise InputError(f"{self.name} has no part {part!r}. It has: {', '.join(parts)}")
        texts = _checked_texts(texts)
        encodings = self._topic.tokenizer.encode_batch_fast(texts)
        cut = sum(bool(encoding.overflowing) for encoding in encodings)
        _warn_of_cuts(cut * warn, self._topic.max_tokens, "is encoded")
        columns = []
        for name in [part] if part else parts:
            rows = np.array(self._part(name, role, texts, encodings), np.float32)
            columns.append(rows.reshape(len(texts), parts[name].stop - parts[name].start))
        return np.concatenate(columns, axis=1)

    def _part(
        self, name: str, role: str, texts: list[str], encodings: list[Encoding]
    ) -> list[Floats]:
        if name == "topic":
            return self._topic.run(encodings, role)
        if name == "stance":
            return [row * STANCE_SCALE for row in self._stance.run(encodings, "stance")]
        spelled = [self._spelling.tokens(text) for text in texts]
        limit = MAX_WORDING_TOKENS
        _warn_of_cuts(sum(len(ids) > limit for ids, _ in spelled), limit, "can be decoded")
        codes = (
            self._wording.encode([*ids[:-1][: limit - 1], ids[-1]], forms[:limit])
            for ids, forms in spelled
        )
        return [
            np.concatenate([[COUNT_SCALE], code * WORDING_SCALE], dtype=np.float32)
            for code in codes
        ]

    def _decode(self, vectors: Floats) -> list[str]:
        network, spelling, size = self._decoder, self._spelling, self._shape.wording_size
        meaning_size = self._shape.meaning_size(network.config["hidden_size"])
        meanings, codes = np.split(vectors, [meaning_size], axis=1)
        words, forms = np.split(codes / WORDING_SCALE, [size], axis=1)
        shortlists = self._wording.shortlists(words) if size else None

        def decode(row: int) -> str:
            if shortlists is None:
                ids = search(network, spelling, meanings[row], None)
                return spelling.text(ids, [0] * len(ids))
            write = partial(search, network, spelling, meanings[row])
            if round(meanings[row, -1] / COUNT_SCALE) == 1:
                ids = transcribe(write, self._wording, words[row], shortlists[row])
                orders = list(islice(orderings(ids), _MAX_ORDERS))
            else:
                reader = CodeReader(self._wording, words[row], shortlists[row], verbatim=False)
                orders = [write(reader)]
            texts = [spelling.text(ids, self._wording.forms(forms[row], ids)) for ids in orders]
            return self._nearest(texts, meanings[row, self.parts["topic"]])

        return network.map(decode, range(len(vectors)))

    def _nearest(self, texts: list[str], topic: Floats) -> str:
        """Choose by topic among texts with one code. Each is encoded alone, as int8 varies with the batch."""
        if len(texts) == 1:
            return texts[0]
        return max(texts, key=lambda text: unit(self.embed_texts([text]))[0] @ topic)

    @cached_property
    def _matches_translations(self) -> bool:
        return matches_translations(self)

    @cached_property
    def _shape(self) -> Architecture:
        return graphs.architecture(self._topic.config)

    @cached_property
    def _topic(self) -> Network:
        return Network(self.source, graphs.topic_graph, self._runtime)

    @cached_property
    def _stance(self) -> Network:
        return Network(self.source, graphs.stance_graph, self._runtime)

    @cached_property
    def _decoder(self) -> Network:
        return Network(self.source, graphs.decoder_graph, self._runtime)

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self._topic.tokenizer)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self._topic.config["vocab_size"], self._shape.wording_size)


def load(name: StrPath | None = None, *, runtime: Runtime | None = None) -> Model:
    """Open an encoder. Its weights are read when it is first used.

    Args:
        name: A folder from `qarac train`, or a pretrained encoder's folder or hub name. "multilingual" is
            LaBSE, and "multilingual-light" is faster but has fewer languages. The default is the shipped one.
        runtime: The backend and the number of threads. The default comes from the environment.
    """
    is_default = name is None
    name = DEFAULT if name is None else os.fspath(name)
    if name in ALIASES and not any(Path(name, file).exists() for file in ("config.json", MANIFEST)):
        name = ALIASES[name]
    folder = Path(name).expanduser()
    if name in {path.name for path in SHIPPED.glob("*")}:
        folder = SHIPPED / name
    elif folder.is_dir():
        name = str(folder.resolve())
    return Model(name, _source(name, folder), runtime or Runtime(), is_default=is_default)


def load_encoder(
    wanted: Encoder | StrPath | None = None, runtime: Runtime | None = None
) -> Encoder:
    """Return an encoder from anything that `load` takes. An object is kept as it is."""
    return load(wanted, runtime=runtime) if isinstance(wanted, str | os.PathLike | None) else wanted


def _source(name: str, folder: Path) -> WeightSource:
    if (folder / MANIFEST).exists():
        return Trained(folder, {"qarac": Checkpoint, "translation": PooledEncoder})
    pooled = PooledEncoder(name)
    return pooled if pooled.is_distinct else Checkpoint(name)


def _checked_texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise InputError("Give a list of texts, not one string")
    texts = list(texts)
    if not all(isinstance(text, str) for text in texts):
        raise InputError("Every text must be a string")
    return [text.encode(errors="replace").decode() for text in texts]


def _checked_vectors(vectors: ArrayLike, size: int) -> Floats:
    try:
        rows = np.atleast_2d(np.asarray(vectors, np.float32))
    except (ValueError, TypeError) as error:
        raise InputError(f"Vectors must be rows of {size:,} numbers each") from error
    if not rows.size:
        return rows.reshape(0, size)
    if rows.ndim != 2 or rows.shape[1] != size:
        raise InputError(
            f"This model decodes whole vectors of {size:,} numbers, and these have the shape {rows.shape}"
        )
    if not np.isfinite(rows).all():
        raise InputError("A vector holds NaN or infinity")
    return rows


def _warn_of_cuts(count: int, limit: int, fate: str) -> None:
    if count:
        message = f"{count:,} of the texts had more than {limit} tokens, and only that much {fate}"
        warnings.warn(message, TruncationWarning, stacklevel=4)
