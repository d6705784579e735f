"""Opens a pack: once into the cache, as an ordinary index and ordinary model folders."""

import hashlib
import lzma
import os
import shutil
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from safetensors import SafetensorError

from qarac.checking.listing import DISMISSED
from qarac.errors import InputError, QaracError
from qarac.indexing.tuning import Tuning, save_tuning
from qarac.inference.encoder.model import load
from qarac.inference.runtime.checkpoint import fingerprint
from qarac.inference.runtime.options import cache_folder
from qarac.packs import coding, models, texts
from qarac.packs.archive import MAX_MEMBER_BYTES, TEXT, VECTORS, Archive
from qarac.store.records import EncoderRecord, Root, to_codes
from qarac.store.sqlite import SqliteStore

_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, EOFError, RecursionError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, SafetensorError),
)


class Pack(SqliteStore):
    """A read-only store. `models` has the folder of each role that the pack has a model for."""

    def __init__(self, path: Path) -> None:
        cache = cache_folder().resolve()  # The index there records its encoder's whole path.
        key = hashlib.sha256(os.fsencode(cache / fingerprint([path]))).hexdigest()[:24]
        home = cache / "packs" / key
        if not home.exists():
            _unpack_once(path, home)
        super().__init__(home / "index")
        self.location = str(path)
        self.models = {role: home / role for role in models.ROLES if (home / role).is_dir()}

    def writing(self, *, create: bool = True) -> AbstractContextManager[None]:
        raise self._refusal()

    def save_notes(self, kind: str, saved: Mapping[str, bytes | None], /) -> None:
        """Refuse dismissals. Remembered judgements may go to the cache, since losing them costs only time."""
        if kind == DISMISSED:
            raise self._refusal()
        super().save_notes(kind, saved)

    def _refusal(self) -> InputError:
        return InputError(
            f"{self.location} is a pack, which is read-only. Change its index, and pack that again."
        )


def _unpack_once(path: Path, home: Path) -> None:
    """Unpack into the cache under a lock, so that the folder appears whole or not at all."""
    import filelock

    home.parent.mkdir(parents=True, exist_ok=True)
    draft = home.with_suffix(".draft")
    with filelock.FileLock(home.with_suffix(".lock")):
        if home.exists():
            return
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            with zipfile.ZipFile(path) as file:
                models.unpack(archive := Archive(file), draft)
                _unpack_index(archive, draft, home)
            draft.rename(home)
        except InputError:
            raise
        except _DAMAGE as error:
            raise QaracError(f"The pack {path} is damaged ({error}). Copy it again.") from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _unpack_index(archive: Archive, draft: Path, home: Path) -> None:
    codes = to_codes(coding.decode(archive[VECTORS], MAX_MEMBER_BYTES)["vectors"].astype("float32"))
    store = SqliteStore(draft / "index")
    with store.writing():
        encoder = EncoderRecord(str(home / "encoder"), load(draft / "encoder").identity)
        store.set_encoder(encoder, lambda passages: codes[:0])
        for files, content in texts.decode(archive[TEXT], codes):
            roots = [Root(file.root, complete=True) for file in files]
            store.update(roots=roots, files=files, content=content)
    store.save_notes(DISMISSED, dict.fromkeys(archive.facts["dismissed"], b""))
    if (weight := archive.facts["keyword_weight"]) is not None:
        save_tuning(store, encoder.identity, Tuning(weight, ""))
    store.close()
