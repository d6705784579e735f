"""The sentence vectors of passages that were found lately, since related queries find them again."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from qarac.inference import Encoder
from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats

_PASSAGES = 512

_recent: WeakKeyDictionary[Encoder, dict[tuple[str, ...], Floats]] = WeakKeyDictionary()


def sentence_vectors(model: Encoder, sentences: Sequence[str]) -> Floats:
    known = _recent.setdefault(model, {})
    if (vectors := known.get(key := tuple(sentences))) is None:
        if len(known) >= _PASSAGES:
            known.clear()
        vectors = known[key] = unit(model.embed_texts(sentences))
    return vectors
