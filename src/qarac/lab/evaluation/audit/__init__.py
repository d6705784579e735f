"""Measures gendered correlations beside accuracy (Webster et al. 2020), for binary gender in English."""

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
    """The measures of an audit, and a sentence on what they cover."""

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
    """Measure how far gender sways the models.

    Args:
        tests: Some of `TESTS`. The default is all of them.
        data: The folder that holds a folder for each data set. The default is `QARAC_DATA`.
        model: The encoder. The default is the shipped one.
        pronouns: The pronoun resolver. The default is the shipped one.
        masked: The model for DisCo, which is left out without one.
        split: "dev" for tuning, or "test".
        sample: Use only this many items, drawn with a fixed seed.
        progress: Called with a task's name, the work done and the total.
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
    names = dict.fromkeys(tests or TESTS)
    return Audit(measures=tuple(measure for name in names for measure in runs[name]()))
