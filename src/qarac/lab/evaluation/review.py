"""`review` on CUAD's contracts, and the fit of the model that knows their clauses by their wording."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarac.answering.models import Models
from qarac.errors import MissingExtraError
from qarac.inference.runtime.options import Runtime
from qarac.lab.datasets.cases import bare
from qarac.lab.evaluation.bench import Bench, Figures
from qarac.lab.evaluation.cuad import contracts, overlaps
from qarac.reviewing.cells import Clauses
from qarac.reviewing.clauses import clauses
from qarac.reviewing.questions import lists
from qarac.reviewing.wording import Wording, features
from qarac.summaries.material import in_files

CATEGORIES = {
    "Parties": "Parties",
    "Date": "Agreement Date",
    "Term": "Expiration Date",
    "Renewal": "Renewal Term",
    "Governing law": "Governing Law",
    "Termination": "Termination For Convenience",
}
"""CUAD's name for each point that is scored."""

_FITTED = CATEGORIES | {"Liability": "Cap On Liability"}
_RIDGE = 2.0
_MIN_CONTRACTS = 4  # A feature must be in this many, which keeps out the parties' names.
_MAX_WEIGHTS = 1000
_FRAGMENT = 20  # Lines from the middle of a contract, which stand for a document of another kind.

Flags = NDArray[np.bool_]


def score_review(bench: Bench) -> Figures:
    """Count the cells that quote the marked clause, and those left empty where none is marked.

    These are the cells that `Index.review` gives. A listed question needs no index, so none is built.
    """
    models, found = Models(Runtime()), contracts(bench)
    points = [point for point in lists()["contract"] if point.label in CATEGORIES]
    counts = defaultdict[str, Counter[str]](Counter)
    for path, marked in bench.each("Reviewing", found):
        document = Clauses(in_files([path]).items[0], bench.model, models)
        for point in points:
            cell, wanted = document.cell(point), marked[CATEGORIES[point.label]]
            is_right = bool(cell.source and _quotes(point.label, cell.source.quote, wanted))
            outcomes = [f"{'marked' if wanted else 'unmarked'} {cell.state}"]
            outcomes += [f"right {cell.state}"] * is_right
            if cell.answer.kind == "fact":
                is_marked = any(bare(cell.answer.text or "") in bare(text) for text in wanted)
                outcomes += ["short", *["short right"] * is_marked]
            counts[point.label].update(outcomes)
    by_question = {label: _shares(count) for label, count in counts.items()}
    total = _shares(sum(counts.values(), Counter()))
    return {"contracts": len(found)} | total | {"by_question": by_question}


def fit_wording(bench: Bench) -> Figures:
    """Fit `reviewing/wording.json` on the dev split, whichever is asked for."""
    try:
        from sklearn.feature_extraction import DictVectorizer
    except ModuleNotFoundError as error:
        raise MissingExtraError("Fitting the clauses' wording", "train") from error
    documents = []
    for path, marked in bench.each("Reading", contracts(replace(bench, split="dev"))):
        lines = clauses(in_files([path]).items[0].passages)
        documents.append((lines, features(lines), marked))
    uses = Counter(name for _, rows, _ in documents for name in set[str]().union(*rows))
    known = {name: 1 for name, count in uses.items() if count >= _MIN_CONTRACTS}
    vectorizer = DictVectorizer().fit([known])
    wholes = [vectorizer.transform(rows) for _, rows, _ in documents]
    middles = [slice(len(rows) // 2, len(rows) // 2 + _FRAGMENT) for _, rows, _ in documents]
    fragments = [
        vectorizer.transform(features(lines[middle]))
        for (lines, _, _), middle in zip(documents, middles, strict=True)
    ]
    fits = {}
    for point in bench.each(
        "Fitting", [one for one in lists()["contract"] if one.label in _FITTED]
    ):
        examples = []
        for at, (lines, _, marked) in enumerate(documents):
            wanted = marked[_FITTED[point.label]]
            right = np.array([_quotes(point.label, line.text, wanted) for line in lines])
            if right.any() or not wanted:
                examples.append((wholes[at], right))
            if not right[middles[at]].any():
                examples.append((fragments[at], right[middles[at]]))
        fits[point.question] = asdict(_fitted(examples, vectorizer.feature_names_))
    return fits


def _quotes(label: str, quote: str, marked: Sequence[str]) -> bool:
    """Tell whether a quote has a marked clause. Of the parties it needs two, by names of several words."""
    if label != "Parties" or not marked:
        return overlaps(quote, marked)
    names = [name for name in marked if len(name.split()) > 1] or marked
    return sum(overlaps(quote, [name]) for name in names) >= min(2, len(names))


def _shares(count: Counter[str]) -> Figures:
    marked, unmarked = (
        sum(count[f"{side} {state}"] for state in ("found", "unsure", "absent"))
        for side in ("marked", "unmarked")
    )

    def share(part: int, whole: int) -> float | None:
        return part / whole if whole else None

    return {
        "marked": marked,
        "quoted": share(count["right found"], marked),
        "quoted_as_unsure": share(count["right unsure"], marked),
        "wrongly_absent": share(count["marked absent"], marked),
        "unmarked": unmarked,
        "empty": share(unmarked - count["unmarked found"], unmarked),
        "absent": share(count["unmarked absent"], unmarked),
        "precision": share(count["right found"], count["marked found"] + count["unmarked found"]),
        "short": count["short"],
        "short_in_clause": share(count["short right"], count["short"]),
    }


def _fitted(examples: Sequence[tuple[Any, Flags]], names: Sequence[str]) -> Wording:
    """Fit a softmax over each document's lines and "none", and again on its strongest features."""
    from scipy.optimize import minimize
    from scipy.sparse import vstack

    matrix = vstack([rows for rows, _ in examples]).tocsr()
    right = np.concatenate([flags for _, flags in examples])
    sizes = np.array([len(flags) for _, flags in examples])
    starts, has_none = np.cumsum(sizes) - sizes, np.array([not one.any() for _, one in examples])

    def loss(parameters: NDArray[np.float64], x: Any) -> tuple[float, NDArray[np.float64]]:
        weights, none = parameters[:-1], np.exp(parameters[-1])
        odds = np.exp(x @ weights)
        of_all = np.add.reduceat(odds, starts) + none
        of_right = np.add.reduceat(odds * right, starts) + none * has_none
        errors = odds / np.repeat(of_all, sizes) - odds * right / np.repeat(of_right, sizes)
        of_bias = np.sum(none / of_all - none * has_none / of_right)
        value = np.log(of_all / of_right).sum() + _RIDGE / 2 * weights @ weights
        return value, np.append(x.T @ errors + _RIDGE * weights, of_bias)

    kept = np.arange(len(names))
    for _ in range(2):
        start, x = np.append(np.zeros(len(kept)), 3.0), matrix[:, kept]
        fit = minimize(loss, start, (x,), "L-BFGS-B", jac=True, options={"maxiter": 60}).x
        strongest = np.argsort(-np.abs(fit[:-1]), kind="stable")[:_MAX_WEIGHTS]
        kept, weights = kept[strongest], fit[strongest].round(3).tolist()
    return Wording(
        dict(zip((names[at] for at in kept.tolist()), weights, strict=True)), round(fit[-1], 3)
    )
