"""What is to be summarised, as sentences that know their place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from qarac.checking.statements import title_of
from qarac.documents import read
from qarac.documents.document import Table
from qarac.errors import InputError, UnreadableError
from qarac.indexing.passages import split
from qarac.indexing.survey import files_under, is_outdated
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval, notices
from qarac.search.scope import Within, select
from qarac.store.protocol import Store
from qarac.store.records import File, by_digest
from qarac.summaries.lines import Line, lines_of

_MAX_PASSAGES = 12  # Of a question's results.
_MIN_SCORE_SHARE = 0.6  # Below this share of the best score, a passage is about something else.
_MIN_SCORE = 0.2
_MIN_PROSE_SHARE = (
    0.05  # Of the length of its tables, below which a document is described as a sheet.
)


@dataclass(frozen=True)
class Item:
    """One document: the lines that could be points and its tables. A sheet is little but tables."""

    files: tuple[File, ...]
    title: str
    lines: list[Line]
    passages: Sequence[Evidence]
    tables: Sequence[Table]
    is_sheet: bool

    def row_at(self, start: int) -> Evidence:
        return next(one for one in self.passages if one.passage.end > start)


@dataclass
class Material:
    """The documents in order, and what had to be left out. `is_whole` unless they are search results."""

    items: list[Item] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    is_whole: bool = True

    @property
    def documents(self) -> list[list[Line]]:
        return [item.lines for item in self.items]

    def add(self, found: Iterable[Evidence], tables: Sequence[Table] = ()) -> None:
        passages = list(found)
        lines = lines_of(passages)
        prose = sum(len(line.text) for line in lines if line.sentence.place.row is None)
        tabled = sum(table.rows[-1].end - table.rows[0].start for table in tables)
        is_sheet = passages[0].files[0].is_sheet() or prose < _MIN_PROSE_SHARE * tabled
        title = title_of([evidence.passage for evidence in passages[:1]])
        self.items.append(
            Item(passages[0].files, title, lines, passages, tables, is_sheet and bool(tables))
        )


def in_files(paths: Sequence[Path]) -> Material:
    material = Material()
    readable, skipped = files_under(paths)
    for copies in readable:
        try:
            document = read(copies[0].path, copies[0].suffix)
        except UnreadableError as error:
            skipped.append(f"{copies[0].path}: {error}")
            continue
        material.add((Evidence(passage, copies) for passage in split(document)), document.tables)
        material.notices += [f"In {copies[0].path}: {cause}" for cause in document.omissions]
    if not material.items:
        raise InputError(f"There is nothing to summarise. {skipped[0] if skipped else 'No files.'}")
    material.notices += [f"Skipped {problem}" for problem in skipped]
    return material


def in_store(store: Store, within: Within) -> Material:
    """Gather the indexed documents. Call it inside `store.reading()`."""
    chosen = store.files() if within is None else select(store.files(), within)
    outdated = {file for file in chosen if file.digest and is_outdated(file)}
    material = Material(notices=list(notices(store, outdated)))
    for digest, copies in by_digest(set(chosen) - outdated).items():
        passages = (Evidence(passage, copies) for passage in store.content(digest).passages)
        material.add(passages, list(map(store.table, store.outlines(digest))))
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
    material = Material(notices=list(ranking.notices), is_whole=False)
    for passages in by_file.values():
        material.add(sorted(passages, key=lambda evidence: evidence.passage.start))
    material.items = [replace(one, lines=_weighed(retrieval, one.lines)) for one in material.items]
    return material


def _weighed(retrieval: Retrieval, lines: list[Line]) -> list[Line]:
    relevances = retrieval.relevances([line.text for line in lines])
    return [
        replace(line, relevance=(relevance + line.evidence.score) / 2)
        for line, relevance in zip(lines, relevances, strict=True)
    ]
