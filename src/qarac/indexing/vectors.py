"""Gives stored passages their vectors. Text is stored first, so that it can be searched meanwhile."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from qarac.aliases import Progress
from qarac.indexing.encoders import recorded
from qarac.indexing.rows import worth_encoding
from qarac.inference import Encoder
from qarac.store.protocol import Store
from qarac.store.records import Codes, Content, Passage, to_codes

_BATCH_PASSAGES = 256  # Enough to fill the cores, and little to lose if the process is killed.


def queued(content: Content, known: Mapping[str, Codes]) -> Content:
    """Give a document the vectors that are `known` by text, and mark the passages that await one."""
    width = len(next(iter(known.values()), ()))
    codes, waiting = np.zeros((len(content.passages), width), np.int8), []
    for position in worth_encoding(content):
        if (text := content.passages[position].with_context) in known:
            codes[position] = known[text]
        else:
            waiting.append(position)
    return replace(content, codes=codes, unencoded=waiting)


def encoded(content: Content, model: Encoder) -> Content:
    """Give a document that isn't stored yet all of its vectors."""
    passages = [content.passages[position] for position in worth_encoding(content)]
    return queued(content, _by_text(model, passages))


def codes_by_text(content: Content) -> dict[str, Codes]:
    """Return the vectors that a stored document has."""
    pairs = zip(content.passages, content.codes, strict=True)
    return {passage.with_context: code for passage, code in pairs if code.any()}


def finish(store: Store, model: Encoder, progress: Progress) -> int:
    """Encode the passages that are waiting, and count the distinct ones. It needs no writer's lock."""
    done = distinct = 0
    while True:
        with store.reading():
            left, batch = store.count_unencoded(), store.unencoded(_BATCH_PASSAGES)
        progress(done, done + left)
        if not batch:
            return distinct
        codes = _by_text(model, list(batch.values()))
        rows = np.stack([codes[passage.with_context] for passage in batch.values()])
        if not store.add_codes(model.identity, batch, rows):
            return distinct
        done, distinct = done + len(batch), distinct + len(codes)


def encode_again(
    store: Store, model: Encoder, progress: Progress, known: Mapping[str, Codes] | None = None
) -> int:
    """Replace all vectors with this model's in one transaction, reusing any that are `known` by text."""
    total, ready = store.count_vectors(), known or {}
    done = 0

    def encode(passages: Sequence[Passage]) -> Codes:
        nonlocal done
        progress(done, total)
        done += len(passages)
        new = _by_text(model, [one for one in passages if one.with_context not in ready])
        texts = (passage.with_context for passage in passages)
        return np.stack([new[text] if text in new else ready[text] for text in texts])

    store.set_encoder(recorded(store, model), encode)
    return done


def _by_text(model: Encoder, passages: Sequence[Passage]) -> dict[str, Codes]:
    texts = list(dict.fromkeys(passage.with_context for passage in passages))
    return dict(zip(texts, to_codes(model.embed_texts(texts)), strict=True)) if texts else {}
