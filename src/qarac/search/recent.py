"""A cache of the vectors of recent sentences and passages, since related queries find them again."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from qarac.inference import Encoder
from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats

_MAX_TEXTS = 4096

_caches: WeakKeyDictionary[Encoder, dict[str, Floats]] = WeakKeyDictionary()


def recent_vectors(model: Encoder, texts: Sequence[str]) -> Floats:
    """Return a vector of unit length for each text."""
    cache = _caches.setdefault(model, {})
    if len(cache) >= _MAX_TEXTS:
        cache = _caches[model] = {}  # Another thread may still be reading the old one.
    if new := [text for text in dict.fromkeys(texts) if text not in cache]:
        cache.update(zip(new, unit(model.embed_texts(new)), strict=True))
    return np.stack([cache[text] for text in texts])
