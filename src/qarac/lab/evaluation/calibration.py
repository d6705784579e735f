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

_DECLINED_SHARE = 0.83  # The share of the everyday unanswerable questions that must get no excerpt.
_MIN_EXAMPLES = 30  # A kind with fewer, or that is always right or always wrong, keeps its fit.
# How many questions of each public set are asked, and the kinds of reply that its labels can judge.
_PUBLIC_SETS = {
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
    """Fit the regressions with the reranker and without it. Only the excerpt's threshold is set anew."""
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
    """Fit the shortlist's order, and then each kind of answer. `before` holds the fits to replace."""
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
    for kind, judged in examples.items():
        if len(judged) >= _MIN_EXAMPLES and len({right for _, right in judged}) == 2:
            fits[kind] = replace(fit_logistic(judged), threshold=before[kind].threshold)
    return fits | {"excerpt": _with_threshold(fits["excerpt"], unanswerable)}


def dev_trials(bench: Bench) -> Iterator[Trial]:
    """Yield the repository's dev questions, then those of the public sets, then those on tables."""
    for folder, asked in cases(bench.data / "questions-dev").items():
        location = bench.index_of(folder).status().location
        for case in bench.sampled(asked):
            yield Trial(location, case.question, partial(_is_right_for, case), case=case)
    for source, (size, fits) in _PUBLIC_SETS.items():
        collection = source(bench)
        index, folder = bench.indexed(collection.name, collection.documents)
        location = index.status().location
        for question in bench.sampled(collection.questions, size):
            yield Trial(location, question.text, partial(is_right, accepted=question.answers), fits)
        if source is collections.xquad:  # Some are asked again without their own article.
            for question in bench.sampled(collection.questions, size // 3):
                others = tuple(
                    path for path in folder.iterdir() if path.stem not in question.documents
                )
                judge = partial(is_right, accepted=question.answers)
                yield Trial(location, question.text, judge, fits, others)
    rows, _ = tables.wtq_questions(replace(bench, sample=bench.sample or _TABLE_QUESTIONS))
    index, folder = tables.indexed_tables(bench, "wtq-dev", rows)
    for row in rows:
        judge = partial(tables.has_values, expected=row.answers)
        table = folder / f"{tables.table_name(row)}.csv"
        yield Trial(index.status().location, row.question, judge, ("table", "fact"), (table,))


def _inquiries(
    bench: Bench, trials: Sequence[Trial], models: Models, fits: Calibration
) -> Iterator[tuple[Trial, Inquiry]]:
    for trial in bench.each("Asking", trials):
        with closing(open_store(trial.index)) as store, store.reading():
            search = Retrieval.of(store, bench.model, trial.question, within=trial.within)
            yield trial, Inquiry(understand(search, models), models, fits=fits)


def _judged_shortlist(trial: Trial, inquiry: Inquiry) -> list[Example]:
    assert trial.case
    is_answer = trial.case.is_answered_by
    return [
        (entry.signals, is_answer(entry.evidence.passage.text, entry.evidence.files[0].path))
        for entry in inquiry.shortlist
    ]


def _with_threshold(fit: Regression, unanswerable: Sequence[Signals]) -> Regression:
    confidences = [fit.confidence(signals) for signals in unanswerable] or [fit.threshold]
    return replace(fit, threshold=round(float(np.quantile(confidences, _DECLINED_SHARE)), 3))


def _is_right_for(case: Case, answer: Answer) -> bool:
    return outcome(case, answer) == "right"
