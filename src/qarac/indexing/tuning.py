"""Stores the settings of an adaptation, as a note under the identity of the encoder that it trained."""

import json
from typing import NamedTuple

from qarac.store.protocol import Store

TUNING = "tuning"


class Tuning(NamedTuple):
    """The keyword weight that the encoder was tested with, and the name of the encoder that it replaced."""

    keyword_weight: float
    replaced: str


def tuning(store: Store) -> Tuning | None:
    """Return the settings of the index's current encoder, or None if it was not adapted."""
    encoder = store.encoder()
    note = store.notes(TUNING).get(encoder.identity) if encoder else None
    return Tuning(**json.loads(note)) if note else None


def save_tuning(store: Store, identity: str, tuned: Tuning) -> None:
    store.save_notes(TUNING, {identity: json.dumps(tuned._asdict()).encode()})
