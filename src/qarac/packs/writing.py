"""`pack`: finds the most faithful fit that a budget allows."""

import tempfile
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from qarac.aliases import Progress
from qarac.checking.listing import DISMISSED
from qarac.errors import InputError
from qarac.indexing.survey import is_outdated
from qarac.indexing.tuning import tuning
from qarac.inference.encoder.model import Model
from qarac.packs import archive, coding, texts
from qarac.packs.fits import FITS, Fit, as_budget
from qarac.packs.models import Packer
from qarac.packs.texts import Entry
from qarac.results import Packing
from qarac.search.retrieval import notices
from qarac.store.protocol import Store

_SLACK = 0.99  # Aiming just under the room that is left spares a long creep towards it.


def pack(store: Store, model: Model, output: Path, budget: int, progress: Progress) -> Packing:
    from qarac.packs.footprint import installed_bytes  # Its imports would slow every start.

    if not output.parent.is_dir() or (output.exists() and not archive.is_pack(output)):
        raise InputError(f"{output} must be a new file in a folder that exists, or an earlier pack")
    with store.reading():
        files = [file for file in store.files() if file.digest]
        outdated = set(filter(is_outdated, files))
        documents = texts.portable(store, [file for file in files if file not in outdated])
        tuned, warnings = tuning(store), notices(store, outdated)
        facts = {
            "keyword_weight": tuned and tuned.keyword_weight,
            "dismissed": sorted(store.notes(DISMISSED)),
        }
    if not documents:
        raise InputError(" ".join(["There is nothing to pack.", *warnings]))

    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".qarac-") as scratch:
        draft = _Draft(Path(scratch, "pack"), model, documents, facts, progress)
        place = bisect_left(FITS, True, key=lambda fit: draft.write(fit) <= budget)
        fit = FITS[min(place, len(FITS) - 1)]
        if draft.write(fit) > budget:
            _shorten(draft, fit, budget)
        size = draft.path.replace(output).stat().st_size
    progress(1, 1)
    return Packing(
        path=str(output),
        bytes=size,
        parts=draft.parts | {"other": size - sum(draft.parts.values())},
        code_bytes=installed_bytes(),
        passages=texts.count(draft.documents),
        dropped=texts.count(documents) - texts.count(draft.documents),
        notices=warnings,
        **fit._asdict(),
    )


class _Draft:
    """The pack as last written. `parts` has the bytes of its text, vectors, tokenizers and each model."""

    def __init__(
        self,
        path: Path,
        model: Model,
        documents: Sequence[Entry],
        facts: Mapping[str, Any],
        progress: Progress,
    ) -> None:
        self.path, self._facts, self._progress = path, facts, progress
        self.parts: dict[str, int] = {}
        self._packer = Packer(
            model.source,
            lambda: (one.with_context for entry in documents for one in entry.content.passages),
            any(entry.content.tables for entry in documents),
        )
        self._fit: Fit | None = None
        self._tries = 0
        self.hold(documents)

    def hold(self, documents: Sequence[Entry]) -> None:
        self.documents, self._text = documents, texts.encode(documents)

    def write(self, fit: Fit) -> int:
        if fit != self._fit:
            self._progress(self._tries, len(FITS).bit_length() + 2)
            self._fit, self._models, self._tries = fit, self._packer.packed(fit), self._tries + 1
        roles, members = self._models
        vectors = coding.encode({"vectors": texts.vectors(self.documents)}, fit.vector_bits)
        members = {archive.TEXT: self._text, archive.VECTORS: vectors, **members}
        archive.write(self.path, {**self._facts, "roles": roles}, members)
        parts: Counter[str] = Counter()
        for name, data in members.items():
            owner = name.replace("/", ".").partition(".")[0]
            parts["tokenizers" if "tokenizer" in name else owner] += len(data)
        self.parts = dict(parts)
        return self.path.stat().st_size


def _shorten(draft: _Draft, fit: Fit, budget: int) -> None:
    """Drop passages until the pack fits."""
    whole, size = draft.documents, draft.path.stat().st_size
    draft.hold(texts.shortened(whole, 1))
    if (least := draft.write(fit)) > budget:
        full = as_budget(size)
        more = f" With every passage, it is {full}." if full != as_budget(least) else ""
        raise InputError(
            f"No pack fits in {budget:,} bytes. The smallest budget is {as_budget(least)}.{more}"
        )
    passages = texts.count(whole)
    while size > budget:
        passages = max(1, int(_SLACK * passages * (budget - least) / (size - least)))
        draft.hold(texts.shortened(whole, passages))
        size = draft.write(fit)
