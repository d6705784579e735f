"""A cache of the sentence vectors of recent passages, since related queries find them again."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from qarac.inference import Encoder
from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats

_MAX_PASSAGES = 512

_caches: WeakKeyDictionary[Encoder, dict[tuple[str, ...], Floats]] = WeakKeyDictionary()


def sentence_vectors(model: Encoder, sentences: Sequence[str]) -> Floats:
    cache = _caches.setdefault(model, {})
    if (vectors := cache.get(key := tuple(sentences))) is None:
        if len(cache) >= _MAX_PASSAGES:
            cache.clear()
        vectors = cache[key] = unit(model.embed_texts(sentences))
    return vectors
