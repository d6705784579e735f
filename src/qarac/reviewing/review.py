"""Puts every question to every file alone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from qarac.aliases import Progress, StrPath
from qarac.answering.ask import MAX_DOCUMENTS
from qarac.answering.models import Models
from qarac.errors import InputError
from qarac.indexing.reports import status
from qarac.indexing.survey import is_outdated
from qarac.inference import Encoder
from qarac.reviewing.cells import Clauses, asked
from qarac.reviewing.grid import OnCell, Review, ReviewCell, ReviewRow
from qarac.reviewing.questions import Column, columns
from qarac.search.retrieval import Retrieval, notices
from qarac.search.scope import Within, select
from qarac.store.protocol import Store
from qarac.store.records import File
from qarac.summaries.material import Item, in_store

_SAMPLED = 9  # Passages, by which a document's language is known.


def review(
    store: Store,
    model: Encoder,
    models: Models,
    questions: str | Iterable[str],
    kind: StrPath | None,
    within: Within,
    progress: Progress,
    on_cell: OnCell,
) -> Review:
    """Fill the grid a row at a time. Call it inside `store.reading()`."""
    wanted = columns(questions, kind, model)
    chosen = store.files() if within is None else select(store.files(), within)
    outdated = {file for file in chosen if file.digest and is_outdated(file)}
    files = sorted({file for file in chosen if file.digest} - outdated, key=lambda file: file.path)
    if len(files) > MAX_DOCUMENTS:
        raise InputError(
            f"There are {len(files):,} files, and a review takes at most {MAX_DOCUMENTS:,}. "
            "Choose some with `within`."
        )
    omissions = {problem.path: problem.reason for problem in status(store).partial}
    rows: list[ReviewRow] = []
    for file in files:
        path, cells = str(file.path), list[ReviewCell]()
        for column, cell in zip(wanted, _cells(store, model, models, file, wanted), strict=True):
            cells.append(_doubted(cell, omissions.get(path)))
            on_cell(path, column.question, cells[-1])
            progress(len(rows) * len(wanted) + len(cells), len(files) * len(wanted))
        rows.append(ReviewRow(path=path, document=file.id, cells=tuple(cells)))
    skipped = sorted(f"Skipped {file.path}: {file.problem}" for file in chosen if file.problem)
    return Review(
        questions=tuple(column.question for column in wanted),
        rows=tuple(rows),
        notices=(*notices(store, outdated), *skipped),
    )


def _cells(
    store: Store, model: Encoder, models: Models, file: File, wanted: Sequence[Column]
) -> Iterator[ReviewCell]:
    items = in_store(store, file).items if any(column.point for column in wanted) else []
    clauses = Clauses(items[0], model, models) if items and _is_english_prose(items[0]) else None
    for question, point in wanted:
        if clauses and point:
            yield clauses.cell(point)
        else:
            yield asked(Retrieval.of(store, model, question, within=file), models)


def _is_english_prose(item: Item) -> bool:
    sample = item.passages[:: max(1, len(item.passages) // _SAMPLED)]
    return not item.is_sheet and 2 * sum(one.is_foreign for one in sample) <= len(sample)


def _doubted(cell: ReviewCell, omission: str | None) -> ReviewCell:
    """Never call an answer absent from a file of which some part couldn't be read."""
    if cell.state != "absent" or omission is None:
        return cell
    reason = f"Part of this file was not read: {omission}"
    return ReviewCell(state="unsure", answer=replace(cell.answer, reason=reason))
