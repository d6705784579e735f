"""Carries out changes to an index. After an interruption, the next run does only what is left."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from qarac.aliases import Progress
from qarac.errors import InputError
from qarac.indexing.cluster import Outcome, outcomes
from qarac.indexing.encoders import EncoderChoice
from qarac.indexing.plan import Plan, is_under, is_up_to_date, plan, targets
from qarac.indexing.reading import contents
from qarac.indexing.reports import language_hint, report
from qarac.indexing.survey import size
from qarac.indexing.vectors import codes_by_text, encode_again, finish, queued
from qarac.inference import Encoder
from qarac.results import Report
from qarac.store.protocol import Store
from qarac.store.records import Codes, Content

_FEW_PASSAGES = 500  # So many take a few seconds to encode, and are never deferred.
_READING_SHARE = 0.1  # Of the time that a whole run takes.


def add(
    store: Store,
    encoder: EncoderChoice,
    paths: Sequence[Path],
    *,
    exclude: Sequence[str] | None,
    include: Sequence[str] | None,
    reencode: bool,
    defer: bool,
    readers: int | str,
    progress: Progress,
) -> Report:
    """Make the index match what is under the paths now. If it does already, nothing is written."""
    paths = targets(store, paths)
    if not store.exists():
        _ = encoder.preferred().identity  # A model that isn't there must leave no empty index.
    else:
        if not defer:
            store.verify()
        with store.reading():
            if not reencode and _was_finished(store, paths, defer):
                todo = plan(store, paths, exclude, include)
                if is_up_to_date(store, todo, readers if isinstance(readers, int) else 1):
                    encoder.matching(store)
                    progress(1, 1)
                    return report(store, paths, todo.before, 0)
    with store.writing():
        todo = plan(store, paths, exclude, include)
        model = encoder.preferred() if reencode else encoder.matching(store)
        is_new_encoder = reencode or not store.count_passages()
        encoded = encode_again(store, model, progress) if is_new_encoder else 0
        share = 1 - _READING_SHARE if defer or isinstance(readers, str) else _READING_SHARE
        encoded += store_text(store, model, todo, _stage(progress, 0, share), readers)
        if not defer or store.count_unencoded() <= _FEW_PASSAGES:
            encoded += finish(store, model, _stage(progress, share, 1))
        progress(1, 1)
        done = report(store, paths, todo.before, encoded)
        is_english = bool(encoded or done.added) and not model.is_multilingual
        return replace(done, notices=language_hint(store) if is_english else ())


def remove(store: Store, paths: Sequence[Path]) -> Report:
    """Forget the files and roots under the paths."""
    with store.writing(create=False):
        files = [file for file in store.files() if is_under(file.path, paths)]
        roots = [root for root in store.roots() if is_under(root.path, paths)]
        held = [file.path for file in files] + [root.path for root in roots]
        for path in paths:
            if not any(other.is_relative_to(path) for other in held):
                raise InputError(f"Nothing at {path} is in the index")
        store.update(drop_files=files, drop_roots=roots)
    return Report(removed=tuple(str(file.path) for file in files if file.digest))


def store_text(
    store: Store, model: Encoder, todo: Plan, progress: Progress, readers: int | str = 1
) -> int:
    """Apply a plan. Roots count as incomplete until the end.

    Args:
        readers: The number of processes that read, or a cluster's address.

    Returns:
        The number of passages that a cluster encoded. Without one, they are left waiting.
    """
    store.update(
        roots=todo.roots, files=todo.settled, drop_files=todo.drop_files, drop_roots=todo.drop_roots
    )
    done, encoded, total = 0, 0, todo.size
    progress(done, total)
    for digest, outcome in _outcomes(store, model, todo, readers):
        files = todo.unread[digest]
        if isinstance(outcome, str):
            store.update(files=[replace(file, digest=None, problem=outcome) for file in files])
        else:
            store.update(files=files, content=outcome)
            encoded += int(outcome.codes.any(axis=1).sum()) if isinstance(readers, str) else 0
        progress(done := done + size(files[0]), total)
    store.update(roots=[replace(root, complete=True) for root in todo.roots])
    return encoded


def _was_finished(store: Store, paths: Sequence[Path], defer: bool) -> bool:
    """Tell whether earlier runs over these paths left nothing for this one to do."""
    complete, left = {root.path for root in store.roots() if root.complete}, store.count_unencoded()
    can_wait = not left or (defer and left > _FEW_PASSAGES)
    return can_wait and complete.issuperset(paths) and store.count_passages() > 0


def _outcomes(
    store: Store, model: Encoder, todo: Plan, readers: int | str
) -> Iterator[tuple[str, Outcome]]:
    if isinstance(readers, str):
        yield from outcomes(readers, model, todo.unread) if todo.unread else ()
        return
    for digest, outcome in contents(todo.unread, readers):
        if isinstance(outcome, Content):
            outcome = queued(outcome, _earlier_codes(store, todo, digest))
        yield digest, outcome


def _earlier_codes(store: Store, todo: Plan, digest: str) -> dict[str, Codes]:
    """Return the vectors of an edited file's earlier version, since most passages don't change."""
    old = todo.before.get(todo.unread[digest][0].path)
    if old and old.digest and store.files(old.digest):
        return codes_by_text(store.content(old.digest))
    return {}


def _stage(progress: Progress, start: float, end: float) -> Progress:
    """Report one stage's progress as a part of the whole."""
    return lambda done, total: progress(start + (end - start) * done / (total or 1), 1)
