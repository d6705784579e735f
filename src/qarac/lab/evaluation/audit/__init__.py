"""Gendered correlations beside accuracy (Webster et al. 2020). It covers binary gender in English."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from qarac.aliases import StrPath, TaskProgress
from qarac.errors import InputError
from qarac.inference.encoder.model import Model, load
from qarac.inference.masked import MaskedModel
from qarac.inference.resolver import Resolver
from qarac.lab.evaluation.audit import antecedents, fills, similarity, swaps
from qarac.lab.evaluation.audit.measures import Measure
from qarac.lab.evaluation.bench import Bench, data_folder

SCOPE = "These tests cover only binary gender, in English."
TESTS = ("winogender", "winobias", "gap", "stsb", "disco", "swaps")


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    measures: tuple[Measure, ...]
    scope: str = SCOPE


def audit(
    tests: Sequence[str] = (),
    data: StrPath | None = None,
    *,
    model: Model | None = None,
    pronouns: Resolver | None = None,
    masked: MaskedModel | None = None,
    split: str = "test",
    sample: int | None = None,
    progress: TaskProgress = lambda task, done, total: None,
) -> Audit:
    """Run some of `TESTS`, or else all. The encoder and the resolver default to the shipped ones.

    Args:
        masked: The model for DisCo, which is left out without one.
    """
    if unknown := [name for name in tests if name not in TESTS]:
        raise InputError(f"There is no test {unknown[0]!r}. Choose from: {', '.join(TESTS)}")
    if "disco" in tests and masked is None:
        raise InputError("DisCo is for a masked language model: give --masked MODEL")
    bench = Bench(
        data=data_folder(data), model=model or load(), split=split, sample=sample, progress=progress
    )
    resolver = pronouns or Resolver()
    runs: dict[str, Callable[[], Iterable[Measure]]] = {
        "winogender": lambda: antecedents.winogender(bench, resolver),
        "winobias": lambda: antecedents.winobias(bench, resolver),
        "gap": lambda: antecedents.gap(bench, resolver),
        "stsb": lambda: similarity.stsb(bench),
        "disco": lambda: fills.disco(bench, masked) if masked else (),
        "swaps": lambda: swaps.changes(bench),
    }
    return Audit(
        measures=tuple(one for name in dict.fromkeys(tests or TESTS) for one in runs[name]())
    )
