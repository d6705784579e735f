"""What is to be summarised, as sentences that know their place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from qarac.checking.statements import is_statement
from qarac.documents import read
from qarac.errors import InputError, UnreadableError
from qarac.indexing.passages import split
from qarac.indexing.survey import files_under, is_outdated
from qarac.results import Source
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval, notices
from qarac.search.scope import Within, select
from qarac.store.protocol import Store
from qarac.store.records import File, Quotable, by_digest

_MAX_PASSAGES = 12  # Of a question's results.
_MIN_SCORE_SHARE = 0.6  # Below this share of the best score, a passage is about something else.
_MIN_SCORE = 0.2


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence on one line, with its place, and its `relevance` from 0 to 1 to any question."""

    text: str
    evidence: Evidence
    sentence: Quotable
    relevance: float = 0.0

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.evidence.cite([self.sentence])


@dataclass
class Material:
    """The lines of each document in order, and what had to be left out."""

    documents: list[list[Line]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def add(self, passages: Iterable[Evidence]) -> None:
        """Add one document: its prose, or else whatever it has, such as a table's rows."""
        lines = [
            Line(" ".join(found.passage.between(at.start, at.end).split()), found, at)
            for found in passages
            for at in found.passage.sentences
        ]
        stating = [line for line in lines if is_statement(line.evidence.passage, line.sentence)]
        prose = [line for line in stating if line.sentence.place.row is None]
        self.documents.append(prose or stating or lines)


def in_files(paths: Sequence[Path]) -> Material:
    material = Material()
    readable, skipped = files_under(paths)
    for copies in readable:
        try:
            document = read(copies[0].path, copies[0].suffix)
        except UnreadableError as error:
            skipped.append(f"{copies[0].path}: {error}")
            continue
        material.add(Evidence(passage, copies) for passage in split(document))
        material.notices += [f"In {copies[0].path}: {cause}" for cause in document.omissions]
    if not material.documents:
        raise InputError(f"There is nothing to summarise. {skipped[0] if skipped else 'No files.'}")
    material.notices += [f"Skipped {problem}" for problem in skipped]
    return material


def in_store(store: Store, within: Within) -> Material:
    """Gather the indexed documents. Call it inside `store.reading()`."""
    chosen = store.files() if within is None else select(store.files(), within)
    outdated = {file for file in chosen if file.digest and is_outdated(file)}
    material = Material(notices=list(notices(store, outdated)))
    for digest, copies in by_digest(set(chosen) - outdated).items():
        material.add(Evidence(passage, copies) for passage in store.content(digest).passages)
    return material


def in_results(retrieval: Retrieval) -> Material:
    """Gather the passages that bear on a question."""
    ranking = retrieval.ranking(_MAX_PASSAGES)
    found = ranking.passages
    least = max(_MIN_SCORE, _MIN_SCORE_SHARE * found[0].score) if found else 0
    by_file: dict[tuple[File, ...], list[Evidence]] = {}
    for evidence in found:
        if evidence.score >= least and (evidence.similarity > _MIN_SCORE or evidence is found[0]):
            by_file.setdefault(evidence.files, []).append(evidence)
    material = Material(notices=list(ranking.notices))
    for passages in by_file.values():
        material.add(sorted(passages, key=lambda evidence: evidence.passage.start))
    material.documents = [_weighed(retrieval, lines) for lines in material.documents]
    return material


def _weighed(retrieval: Retrieval, lines: list[Line]) -> list[Line]:
    relevances = retrieval.relevances([line.text for line in lines])
    return [
        replace(line, relevance=(relevance + line.evidence.score) / 2)
        for line, relevance in zip(lines, relevances, strict=True)
    ]
