"""The models that read what search finds."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from qarac.aliases import StrPath
from qarac.checking.checking import PRONOUN_THRESHOLD, CheckingModels
from qarac.checking.judge import Judge
from qarac.errors import InputError, QaracError
from qarac.inference import Reader, Reranker, Verifier
from qarac.inference.reader import load_reader
from qarac.inference.reranker import CrossEncoder, load_reranker
from qarac.inference.resolver import Resolver
from qarac.inference.runtime.checkpoint import ENTAILMENT, READER, Checkpoint
from qarac.inference.runtime.options import Runtime
from qarac.inference.verifier import load_verifier
from qarac.reasoning.conclusions import Reasoner
from qarac.reasoning.splicer import Splicer
from qarac.steps.extraction import Extractor
from qarac.tables.cells.cache import FrameCache
from qarac.tables.crosstabs.scorer import CellScorer
from qarac.tables.engine import Engine, ProgramEngine
from qarac.tables.programs.ranker import Ranker


class Models:
    """Loads each model when it is first used, so that a plain question pays for no others.

    Args:
        packed: A pack's folder for each role. No shipped model is then used.
        reader, reranker, verifier: In place of the shipped or packed ones.
    """

    def __init__(
        self,
        runtime: Runtime,
        tables: Engine | None = None,
        packed: Mapping[str, Path] | None = None,
        reader: Reader | StrPath | None = None,
        reranker: Reranker | StrPath | None = None,
        verifier: Verifier | StrPath | None = None,
    ) -> None:
        self._runtime, self._packed = runtime, packed
        self._reader, self._reranker, self._verifier = reader, reranker, verifier
        self.can_rerank = packed is None or reranker is not None
        self.can_check = packed is None or "verifier" in packed
        self.tables = tables or ProgramEngine(Ranker((packed or {}).get("ranker"), runtime))
        self._has_scorer = not tables and (packed is None or "crosstabs" in packed)
        self.frames = FrameCache()

    @cached_property
    def scorer(self) -> CellScorer | None:
        """What reads cross-tabulations. An engine that was given reads every table itself."""
        return CellScorer(self._folder("crosstabs"), self._runtime) if self._has_scorer else None

    @cached_property
    def reader(self) -> Reader:
        return load_reader(self._reader or self._folder("reader"), self._runtime)

    @cached_property
    def checking(self) -> CheckingModels:
        return CheckingModels(
            Judge(load_verifier(self._verifier or self._folder("verifier"), self._runtime)),
            Resolver(self._folder("pronouns"), self._runtime, threshold=PRONOUN_THRESHOLD),
            self.optional_reranker,
            self._runtime.threads,
        )

    @cached_property
    def reasoner(self) -> Reasoner:
        return Reasoner(Splicer(self._folder("splicer"), self._runtime))

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self._folder("steps"), self._runtime)

    @cached_property
    def reranker(self) -> Reranker:
        if not self.can_rerank:
            raise InputError("A pack has no reranker. Search without --rerank.")
        reranker = load_reranker(self._reranker, self._runtime)
        if not self._reranker and isinstance(reranker, CrossEncoder) and reranker.network.is_new:
            with suppress(QaracError):  # A later question may need these, with no network.
                _ = Checkpoint(READER).folder, Checkpoint(ENTAILMENT).folder
        return reranker

    def optional_reranker(self) -> Reranker | None:
        return self.reranker if self.can_rerank else None

    def _folder(self, role: str) -> Path | None:
        if self._packed is None or role in self._packed:
            return self._packed[role] if self._packed else None
        raise InputError(f"This needs the {role}, which the pack lacks. A larger budget has it.")
