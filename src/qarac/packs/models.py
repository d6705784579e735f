"""The models of a pack: each base once, and for each role what training added to its base."""

import json
import lzma
from collections.abc import Callable, Iterable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

from qarac.inference import reader, verifier
from qarac.inference.resolver import resolver
from qarac.inference.runtime import trained
from qarac.inference.runtime.checkpoint import FILES, READER, Checkpoint, WeightSource
from qarac.inference.runtime.tensors import Lazy, joined
from qarac.inference.runtime.trained import Trained
from qarac.packs import coding, vocabulary
from qarac.packs.archive import MAX_MEMBER_BYTES, Archive
from qarac.packs.fits import Fit
from qarac.reasoning import splicer
from qarac.steps import extraction
from qarac.tables.crosstabs import scorer
from qarac.tables.programs import ranker

ROLES = ("encoder", "reader", "ranker", "verifier", "pronouns", "splicer", "steps", "crosstabs")

_WORDS = "embeddings.word_embeddings.weight"
_NOT_FOR_ASKING = ("decoder.", "encoders.stance", "screen.")
_MAX_JSON_BYTES = 10**8


class Packer:
    """Compresses the models. Their vocabularies keep the words of the documents, which `texts` gives."""

    def __init__(
        self, encoder: WeightSource, texts: Callable[[], Iterable[str]], has_tables: bool
    ) -> None:
        self._encoder, self._texts, self._has_tables = encoder, texts, has_tables
        self._used: dict[str, set[int]] = {}

    def packed(self, fit: Fit) -> tuple[dict[str, Any], dict[str, bytes]]:
        """Return the manifest's entry for each role, and the members. A base is named for its first role."""
        roles: dict[str, Any] = {}
        members: dict[str, bytes] = {}
        owners: dict[str, str] = {}
        for role, source in self._sources(fit).items():
            base = source.base if isinstance(source, Trained) else source
            roles[role] = {"base": owners.setdefault(base.identity, role)}
            if roles[role]["base"] == role:
                members |= {f"{role}/{name}": data for name, data in self._base(base, fit).items()}
            if isinstance(source, Trained):
                roles[role] |= {"task": source.task, "model": source.settings | {"base": ""}}
                head = trained.saved_tensors(source.folder)
                wanted = {name: head[name] for name in head if not name.startswith(_NOT_FOR_ASKING)}
                members[f"{role}/head.safetensors"] = coding.encode(wanted, min(8, fit.bits + 1))
        return roles, members

    def _sources(self, fit: Fit) -> dict[str, WeightSource]:
        folders = {"ranker": ranker.DEFAULT, "crosstabs": scorer.DEFAULT}
        folders = folders if self._has_tables else {}
        if fit.small_reader:
            folders["reader"] = reader.SMALL
        if fit.can_check:
            folders |= {
                "verifier": trained.SHIPPED / verifier.SMALL,
                "pronouns": resolver.DEFAULT,
                "splicer": splicer.DEFAULT,
                "steps": extraction.DEFAULT,
            }
        heads = {role: Trained(folder, role) for role, folder in folders.items()}
        return {"encoder": self._encoder, "reader": Checkpoint(READER), **heads}

    def _base(self, base: WeightSource, fit: Fit) -> dict[str, bytes]:
        tokenizer, weights = base.tokenizer(), base.load()
        if base.identity not in self._used:
            self._used[base.identity] = vocabulary.used_by(tokenizer, self._texts())
        settings, unused = vocabulary.pruned(tokenizer, self._used[base.identity], fit.vocabulary)

        def words() -> NDArray[Any]:
            table = np.array(weights[_WORDS])
            table[unused] = 0
            return table

        config = {key: value for key, value in weights.config.items() if key != "_name_or_path"}
        tensors = joined(weights.tensors, Lazy({_WORDS: words}))
        return {
            "config.json": json.dumps(config).encode(),
            "tokenizer.json.xz": lzma.compress(settings.encode(), preset=2),
            "base.safetensors": coding.encode(tensors, fit.bits),
        }


def unpack(archive: Archive, draft: Path) -> None:
    """Write an ordinary model folder for each role."""
    roles: Mapping[str, Any] = archive.facts["roles"]
    for role in (role for role in ROLES if role in roles):
        facts, base = roles[role], ROLES[ROLES.index(roles[role]["base"])]
        (draft / role).mkdir()
        if base == role:
            config, tokenizer, tensors = (draft / role / name for name in FILES)
            config.write_bytes(archive[f"{role}/config.json"])
            with lzma.open(BytesIO(archive[f"{role}/tokenizer.json.xz"])) as text:
                tokenizer.write_bytes(text.read(_MAX_JSON_BYTES))
            _save(archive[f"{role}/base.safetensors"], tensors)
        if "task" in facts:
            model = facts["model"] | {"base": f"../{base}"}
            manifest = {"format": trained.FORMAT, "task": facts["task"], "model": model}
            (draft / role / trained.MANIFEST).write_text(json.dumps(manifest), "utf-8")
            _save(archive[f"{role}/head.safetensors"], draft / role / trained.TENSORS)


def _save(data: bytes, path: Path) -> None:
    save_file(coding.decode(data, MAX_MEMBER_BYTES), path)
