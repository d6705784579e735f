"""Keeps an index and its encoder together: vectors from two models can't be compared."""

import shlex
from dataclasses import replace
from functools import cache
from pathlib import Path

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.inference import Encoder
from qarac.inference.encoder.model import RELEASED, Model, load, load_encoder
from qarac.inference.encoder.pooled import OWN_POOLING
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.inference.runtime.options import Runtime
from qarac.store.protocol import Store
from qarac.store.records import EncoderRecord


class EncoderChoice:
    """Chooses and loads the encoder, from the model that the user asked for and the index's own."""

    def __init__(self, wanted: Encoder | StrPath | None, runtime: Runtime) -> None:
        self._wanted = wanted
        self._load = cache(lambda name: load_encoder(wanted or name, runtime))
        self._released = cache(lambda name: load(name, runtime=runtime))
        self._plainly_pooled = cache(lambda name: Model(name, Checkpoint(name), runtime))

    def preferred(self, fallback: str | None = None) -> Encoder:
        """Return the user's model, else the fallback, else the shipped one."""
        return self._load(None if self._wanted else fallback)

    def matching(self, store: Store) -> Encoder:
        """Return the model that made the store's vectors. Asking for another is an error."""
        stored = store.encoder()
        stored = stored and replace(stored, name=loadable_name(store, stored.name))
        if stored is None or not store.count_passages():
            return self.preferred(stored.name if stored else None)
        command = ["qarac", "index", "--index", store.location, "--reencode"]
        try:
            model = self.preferred(stored.name)
        except InputError as error:
            if self._wanted:
                raise
            raise InputError(
                f"{error}. To move to the shipped model, run: {shlex.join(command)}"
            ) from error
        if isinstance(model, Model) and model.is_default and stored.name in RELEASED[:-1]:
            model = self._released(stored.name)
        if model.identity != stored.identity and model.identity.endswith(OWN_POOLING):
            model = self._plainly_pooled(model.name)  # Older indexes ignored a model's own pooling.
        if model.identity != stored.identity:
            built_with = "other weights" if model.name == stored.name else stored.name
            raise InputError(
                f"The index was built with {built_with}, not {model.name}. "
                f"To encode it again, run: {shlex.join([*command, '--model', model.name])}"
            )
        return model


def recorded(store: Store, model: Encoder) -> EncoderRecord:
    """Describe a model for the index. One in the index's folder gets a relative name, to move with it."""
    folder = Path(model.name)
    is_inside = folder.is_absolute() and folder.parent == Path(store.location)
    return EncoderRecord(f"./{folder.name}" if is_inside else model.name, model.identity)


def loadable_name(store: Store, name: str) -> str:
    """Turn a recorded name into one that `load` accepts, by resolving a relative folder."""
    return str(Path(store.location, name)) if name.startswith("./") else name
