"""`adapt --undo`. It needs no torch."""

import shutil
from pathlib import Path

from qarac.aliases import Progress
from qarac.errors import InputError
from qarac.index import Index
from qarac.indexing.encoders import loadable_name
from qarac.indexing.tuning import tuning
from qarac.indexing.vectors import encode_again
from qarac.inference.encoder.model import load
from qarac.inference.runtime.options import Runtime
from qarac.store import open_store
from qarac.store.protocol import Store


def undo(
    index: Index, *, runtime: Runtime | None = None, progress: Progress = lambda done, total: None
) -> str:
    """Restore the encoder and keyword weight from before the last `adapt`, and return the encoder's name.

    Args:
        index: An index that was adapted.
        runtime: Where and how the encoder runs.
        progress: Called with the work done and the total while the passages are encoded again.
    """
    store = store_of(index)
    with store.writing(create=False):
        tuned, encoder = tuning(store), store.encoder()
        if not (tuned and encoder):
            raise InputError(f"The index at {store.location} has no adaptation to undo")
        encode_again(store, load(loadable_name(store, tuned.replaced), runtime=runtime), progress)
    adapted = Path(loadable_name(store, encoder.name))
    if adapted.parent == Path(store.location):
        shutil.rmtree(adapted, ignore_errors=True)
    return tuned.replaced


def store_of(index: Index) -> Store:
    location = index.status().location
    if not Path(location).is_dir():
        raise InputError(f"Only an index in a folder can be adapted, and {location} is none")
    return open_store(location)
