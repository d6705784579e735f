"""Prunes a tokenizer. Ids stay as they are, so every model on the same base still fits."""

import json
from collections.abc import Iterable
from itertools import islice
from typing import Any

from tokenizers import Tokenizer

_BATCH = 1024
_NEVER = -1e4  # The log probability of a pruned piece.


def used_by(tokenizer: Tokenizer, texts: Iterable[str]) -> set[int]:
    ids: set[int] = set()
    remaining = iter(texts)
    while batch := list(islice(remaining, _BATCH)):
        for encoding in tokenizer.encode_batch_fast(batch):
            ids.update(encoding.ids)
    return ids


def pruned(tokenizer: Tokenizer, used: set[int], share: float) -> tuple[str, list[int]]:
    """Return the pruned tokenizer's JSON, and the ids that it no longer gives.

    It keeps the `used` ids, and for the sake of questions a `share` of the lowest, which are the
    commonest. Any other word is then spelled in smaller pieces.
    """
    settings = json.loads(tokenizer.to_str())
    model, ids = settings["model"], tokenizer.get_vocab()
    kept = {piece for piece, id in ids.items() if id in used or id < share * len(ids)}
    kept |= {piece for piece in ids if len(piece.removeprefix("##")) == 1}
    kept |= {token["content"] for token in settings["added_tokens"]}
    if model["type"] == "BPE":
        _keep_merges(model, kept)
    if model["type"] == "Unigram":
        model["vocab"] = [
            entry if entry[0] in kept else [_placeholder(id), _NEVER]
            for id, entry in enumerate(model["vocab"])
        ]
    else:
        model["vocab"] = {
            piece if piece in kept else _placeholder(id): id for piece, id in model["vocab"].items()
        }
    return json.dumps(settings), sorted(id for piece, id in ids.items() if piece not in kept)


def _keep_merges(model: dict[str, Any], kept: set[str]) -> None:
    """Keep the parts of every kept piece, since BPE reaches it only through them, and drop other merges."""
    for left, right in reversed(model["merges"]):
        if left + right in kept:
            kept |= {left, right}
    model["merges"] = [pair for pair in model["merges"] if {*pair, "".join(pair)} <= kept]


def _placeholder(id: int) -> str:
    """Return a piece that no text matches, since every tokenizer splits at a space or replaces it."""
    return f" {id}"
