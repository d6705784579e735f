"""Where indexes are kept when the user names no place, and how a command reaches each one."""

import hashlib
import os
import shlex
from pathlib import Path

import platformdirs

from qarac.inference.runtime.options import cache_folder
from qarac.store.protocol import Store


def default_location() -> str:
    return os.environ.get("QARAC_INDEX") or str(platformdirs.user_data_path("qarac") / "index")


def cached_location(path: Path, model: str | os.PathLike[str] = "") -> Path:
    """Return the folder of the index that the cache keeps for one path and one choice of model."""
    key = hashlib.sha256(os.fsencode(path) + b"\0" + os.fsencode(model))
    return cache_folder() / "indexes" / key.hexdigest()[:24]


def kept_for(store: Store) -> Path | None:
    """Return the path with which `--in` opens this index, if there is one."""
    paths = (root.path for root in store.roots())
    return next((path for path in paths if _is_at(store, cached_location(path))), None)


def update_command(store: Store) -> str:
    """Return the command that brings this index up to date."""
    if path := kept_for(store):
        return shlex.join(["qarac", "index", "--in", str(path)])
    return command(store, "index")


def command(store: Store, *words: str) -> str:
    """Return a command that acts on this index, rather than on the default one."""
    option = () if _is_at(store, default_location()) else ("--index", store.location)
    return shlex.join(["qarac", *words, *option])


def _is_at(store: Store, location: str | Path) -> bool:
    return store.location in (location, str(Path(location).expanduser().resolve()))
