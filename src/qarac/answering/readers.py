"""The models that read what search finds."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from qarac.consistency.checking import PRONOUN_THRESHOLD, Judges
from qarac.consistency.verifier import Verifier
from qarac.errors import InputError, QaracError
from qarac.pronouns import Resolver
from qarac.reasoning.conclusions import Reasoner
from qarac.reasoning.splicer import Splicer
from qarac.runtime.checkpoint import ENTAILMENT, READER, Checkpoint
from qarac.runtime.options import Runtime
from qarac.runtime.reranker import Reranker
from qarac.runtime.span_reader import SpanReader
from qarac.steps.extraction import Extractor
from qarac.tables.engine import Engine, ProgramEngine
from qarac.tables.ranker import Ranker
from qarac.tables.shelf import Shelf


class Readers:
    """Each loads when first used, so that a plain question pays for the first alone.

    Args:
        packed: A pack's folder for each role. No other model is then used.
    """

    def __init__(
        self,
        runtime: Runtime,
        tables: Engine | None = None,
        packed: Mapping[str, Path] | None = None,
    ) -> None:
        self._runtime, self._packed = runtime, packed
        self.can_rerank = packed is None
        self.can_check = packed is None or "verifier" in packed
        self.tables = tables or ProgramEngine(Ranker((packed or {}).get("ranker"), runtime))
        self.shelf = Shelf()

    @cached_property
    def spans(self) -> SpanReader:
        return SpanReader(self._folder("reader") or READER, self._runtime)

    @cached_property
    def judges(self) -> Judges:
        return Judges(
            Verifier(self._folder("verifier"), self._runtime),
            Resolver(self._folder("pronouns"), self._runtime, threshold=PRONOUN_THRESHOLD),
        )

    @cached_property
    def reasoner(self) -> Reasoner:
        return Reasoner(Splicer(self._folder("splicer"), self._runtime))

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self._folder("steps"), self._runtime)

    @cached_property
    def reranker(self) -> Reranker:
        if self._packed is not None:
            raise InputError("A pack has no reranker. Search without --rerank.")
        reranker = Reranker(runtime=self._runtime)
        if reranker.is_new:  # A later question may need the others, when there is no network.
            with suppress(QaracError):
                _ = Checkpoint(READER).folder, Checkpoint(ENTAILMENT).folder
        return reranker

    def _folder(self, role: str) -> Path | None:
        if self._packed is not None and role not in self._packed:
            raise InputError(
                f"This needs the {role}, which the pack lacks. A larger budget has it."
            )
        return None if self._packed is None else self._packed[role]
