"""Fits the confidence of `ask` on dev data. The result is the content of `calibration.json`.

The shortlist's order is fitted first, since every answerer's signals follow from it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from qarac.answering.ask import proposals
from qarac.answering.confidence import Calibration, Regression, Signals, shipped
from qarac.answering.inquiry import Inquiry
from qarac.answering.models import Models
from qarac.answering.understanding import understand
from qarac.index import Index
from qarac.inference.runtime.options import Runtime
from qarac.lab.datasets.cases import Case, cases
from qarac.lab.evaluation import collections, tables
from qarac.lab.evaluation.answers import is_right
from qarac.lab.evaluation.bench import Bench, Figures
from qarac.lab.evaluation.everyday import outcome
from qarac.lab.evaluation.regression import Example, fit_logistic, fit_softmax
from qarac.results import Answer
from qarac.search.retrieval import Retrieval
from qarac.store import open_store

_DECLINED = 0.83  # The share of the everyday unanswerable questions that must get no excerpt.
_FEWEST_EXAMPLES = 30  # A kind that is proposed less often keeps its fit.
# How many questions of each public set are asked, and the kinds of reply that its labels can judge.
_PUBLIC = {
    collections.xquad: (300, ("excerpt", "fact", "inferred")),
    collections.nq: (200, ("fact", "inferred")),
    collections.qasc: (200, ("inferred",)),
    collections.boolq: (500, ("yes_no",)),
}
_TABLE_QUESTIONS = 150


@dataclass(frozen=True)
class Trial:
    """A question, where it is asked, and how a reply to it is judged.

    Attributes:
        fits: The regressions that learn from it, or None for all.
        case: Its evidence, if it is one of the everyday questions.
    """

    index: str
    question: str
    is_right: Callable[[Answer], bool]
    fits: Collection[str] | None = None
    within: tuple[Path, ...] | None = None
    case: Case | None = None


def fit_calibration(bench: Bench) -> Figures:
    """The thresholds of all but the excerpt are choices, and are kept as they are."""
    trials = list(dev_trials(replace(bench, split="dev")))
    figures = {}
    for name, is_reranked in (("reranked", True), ("plain", False)):
        models = Models(Runtime())
        models.can_rerank = is_reranked
        fits = fitted(bench, trials, models, shipped(reranked=is_reranked))
        figures[name] = {kind: asdict(fit) for kind, fit in fits.items()}
    return figures


def fitted(
    bench: Bench, trials: Sequence[Trial], models: Models, before: Calibration
) -> Calibration:
    everyday = [trial for trial in trials if trial.case and trial.case.evidence]
    lists = [_judged_shortlist(*pair) for pair in _inquiries(bench, everyday, models, before)]
    fits = {**before, "passage": fit_softmax(lists)}

    examples: dict[str, list[Example]] = defaultdict(list)
    unanswerable: list[Signals] = []
    for trial, inquiry in _inquiries(bench, trials, models, fits):
        for proposal in proposals(inquiry):
            if proposal.answer.text is not None and proposal.fit in (trial.fits or fits):
                examples[proposal.fit].append((proposal.signals, trial.is_right(proposal.answer)))
            if proposal.fit == "excerpt" and trial.case and not trial.case.evidence:
                unanswerable.append(proposal.signals)
    # People ask more that isn't there than a writer of questions does, so those count twice.
    examples["excerpt"] += [(signals, False) for signals in unanswerable]
    for kind, own in examples.items():
        if len(own) >= _FEWEST_EXAMPLES:
            fits[kind] = replace(fit_logistic(own), threshold=before[kind].threshold)
    return fits | {"excerpt": _declining(fits["excerpt"], unanswerable)}


def dev_trials(bench: Bench) -> Iterator[Trial]:
    for folder, own in cases(bench.data / "questions-dev").items():
        location = _location(bench.index_of(folder))
        for case in bench.sampled(own):
            yield Trial(location, case.question, partial(_meets, case), case=case)
    for source, (size, fits) in _PUBLIC.items():
        collection = source(bench)
        index, folder = bench.indexed(collection.name, collection.documents)
        location = _location(index)
        for one in bench.sampled(collection.questions, size):
            yield Trial(location, one.text, partial(is_right, accepted=one.answers), fits)
        if source is collections.xquad:
            for one in bench.sampled(collection.questions, size // 3):
                others = tuple(path for path in folder.iterdir() if path.stem not in one.documents)
                yield Trial(
                    location, one.text, partial(is_right, accepted=one.answers), fits, others
                )
    rows, _ = tables.wtq_questions(replace(bench, sample=bench.sample or _TABLE_QUESTIONS))
    index, folder = tables.indexed_tables(bench, "wtq-dev", rows)
    for row in rows:
        judge = partial(tables.has_values, expected=row.answers)
        yield Trial(
            _location(index),
            row.question,
            judge,
            ("table", "fact"),
            (folder / f"{tables.table_name(row)}.csv",),
        )


def _inquiries(
    bench: Bench, trials: Sequence[Trial], models: Models, fits: Calibration
) -> Iterator[tuple[Trial, Inquiry]]:
    for trial in bench.each("Asking", trials):
        with closing(open_store(trial.index)) as store, store.reading():
            search = Retrieval.of(store, bench.model, trial.question, within=trial.within)
            yield trial, Inquiry(understand(search, models), models, fits=fits)


def _judged_shortlist(trial: Trial, inquiry: Inquiry) -> list[Example]:
    return [
        (
            one.signals,
            trial.case.is_answered_by(one.evidence.passage.text, one.evidence.files[0].path),
        )
        for one in inquiry.shortlist
        if trial.case
    ]


def _declining(fit: Regression, unanswerable: Sequence[Signals]) -> Regression:
    confidences = [fit.confidence(signals) for signals in unanswerable] or [fit.threshold]
    return replace(fit, threshold=round(float(np.quantile(confidences, _DECLINED)), 3))


def _meets(case: Case, answer: Answer) -> bool:
    return outcome(case, answer) == "right"


def _location(index: Index) -> str:
    return index.status().location
