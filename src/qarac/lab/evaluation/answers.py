"""Scores `ask` and `search` on a collection."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from qarac.index import Index
from qarac.lab.evaluation.bench import Bench, Figures
from qarac.lab.evaluation.collections import Collection, Question
from qarac.lab.evaluation.metrics import calibration_error, exact_match, ndcg, token_f1
from qarac.results import Answer
from qarac.text.words import normalise

_MIN_RIGHT_F1 = 0.5  # An answer with at least this F1 counts as right.
_REMOVAL_GROUPS = 48


def score_answers(bench: Bench, collection: Collection, index: Index | None = None) -> Figures:
    """Score `ask` at its defaults. An excerpt is scored as it stands, so its F1 is next to nothing."""
    index = index or bench.indexed(collection.name, collection.documents)[0]
    questions = bench.sampled(collection.questions)
    replies = [(index.ask(asked.text), asked.answers) for asked in bench.each("Asking", questions)]
    given = [(answer, accepted) for answer, accepted in replies if answer.text is not None]
    short = [(answer, accepted) for answer, accepted in given if answer.kind != "excerpt"]
    right = [is_right(*reply) for reply in given]
    return {
        "questions": len(questions),
        "f1": fmean(token_f1(answer.text, accepted) for answer, accepted in replies),
        "exact_match": fmean(exact_match(answer.text, accepted) for answer, accepted in replies),
        "answered": len(given) / len(questions),
        "right_when_answered": fmean(right or [0]),
        "short": len(short) / len(questions),
        "right_when_short": fmean([is_right(*reply) for reply in short] or [0]),
        "calibration_error": calibration_error([answer.confidence for answer, _ in given], right),
    }


def is_right(answer: Answer, accepted: Sequence[str]) -> bool:
    """Judge a short answer by its F1, and an excerpt by whether it holds an accepted answer."""
    if answer.kind in ("excerpt", "steps"):
        return any(normalise(text) in normalise(answer.text or "") for text in accepted)
    return token_f1(answer.text, accepted) >= _MIN_RIGHT_F1


def score_declining(bench: Bench, collection: Collection) -> Figures:
    """Measure how often `ask` answers a question whose own document has been removed from the index."""
    index, folder = bench.indexed(collection.name, collection.documents)
    questions = bench.sampled(collection.questions)
    kinds = [
        index.ask(asked.text).kind for asked in _without_documents(bench, index, folder, questions)
    ]
    return {
        "questions": len(questions),
        "answered": fmean(kind is not None for kind in kinds),
        "short": fmean(kind not in (None, "excerpt") for kind in kinds),
    }


def score_search(bench: Bench, collection: Collection, index: Index | None = None) -> Figures:
    """Score hybrid, vector and keyword search by nDCG@10. A document ranks where its best passage does."""
    index = index or bench.indexed(collection.name, collection.documents)[0]
    questions = bench.sampled(collection.questions)

    def mean_ndcg(task: str, **options: float) -> float:
        scores = []
        for question in bench.each(task, questions):
            hits = index.search(question.text, 30, rerank=False, within=None, **options)
            names = (Path(source.path).stem for hit in hits for source in (hit.source, *hit.copies))
            scores.append(ndcg(list(dict.fromkeys(names)), question.documents))
        return fmean(scores)

    return {
        "questions": len(questions),
        "ndcg_at_10": mean_ndcg("Searching"),
        "ndcg_at_10_vectors_alone": mean_ndcg("Searching by vector", keyword_weight=0),
        "ndcg_at_10_keywords_alone": mean_ndcg("Searching by keyword", keyword_weight=1),
    }


def _without_documents(
    bench: Bench, index: Index, folder: Path, questions: Sequence[Question]
) -> Iterator[Question]:
    """Yield each question while its document is out of the index. Documents take turns in groups."""
    names = sorted({name for question in questions for name in question.documents})
    groups = [
        set(names[start::_REMOVAL_GROUPS]) for start in range(min(_REMOVAL_GROUPS, len(names)))
    ]
    for group in bench.each("Asking without the source", groups):
        index.remove(*(folder / f"{name}.txt" for name in group))
        yield from (question for question in questions if question.documents <= group)
        index.add(folder)
