"""Questions with the passages that search finds for them, to teach the reranker which one answers."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from qarac.answering.models import Models
from qarac.answering.understanding import Question, understand
from qarac.index import Index
from qarac.inference.encoder.model import load
from qarac.inference.runtime.options import Runtime
from qarac.lab.datasets.cases import Case, cases
from qarac.lab.datasets.rows import Ranked, Rows
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval
from qarac.store import open_store

_SEARCH_DEPTH = 200
_NEGATIVES = 20
_MIN_DISTANCE = 400  # Characters. A passage nearer to the answer often gives part of it.


def rankings(data: Path) -> Rows:
    """Search for each question in the folders that `questions/gather.py` lays out."""
    model, models = load(), Models(Runtime())
    for split in ("train", "dev"):
        for folder, asked in cases(data / f"questions-{split}").items():
            with Index.of(folder) as index:
                index.add(folder)
                location = index.status().location
            with closing(open_store(location)) as store, store.reading():
                for case in asked:
                    for text in (case.question, *case.also):
                        question = understand(Retrieval.of(store, model, text), models)
                        yield from ((split, row) for row in _ranked(case, question))


def _ranked(case: Case, question: Question) -> Iterator[Ranked]:
    found = question.retrieval.top(_SEARCH_DEPTH)
    right = [hit for hit in found if case.is_answered_by(hit.passage.text, hit.files[0].path)]
    others = [question.reranker_input(hit) for hit in found if not _is_near(hit, right)][
        :_NEGATIVES
    ]
    if others and (right or not case.evidence):
        answer = question.reranker_input(right[0]) if right else ""
        yield Ranked(question.text, answer, tuple(others), "questions")


def _is_near(evidence: Evidence, answers: Sequence[Evidence]) -> bool:
    passage = evidence.passage
    return any(
        answer.files == evidence.files
        and answer.passage.sentences[-1].place.section == passage.sentences[-1].place.section
        and answer.passage.start - _MIN_DISTANCE < passage.end
        and passage.start < answer.passage.end + _MIN_DISTANCE
        for answer in answers
    )
