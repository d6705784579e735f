"""Carries out changes to an index. After an interruption, the next run does only what is left."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from qarac.aliases import Progress
from qarac.documents import read
from qarac.errors import InputError, UnreadableError
from qarac.indexing.cluster import outcomes
from qarac.indexing.encoders import EncoderChoice, recorded
from qarac.indexing.passages import unencoded
from qarac.indexing.plan import Plan, is_under, plan, targets
from qarac.indexing.reports import language_hint, report
from qarac.indexing.survey import size
from qarac.inference import Encoder
from qarac.results import Report
from qarac.store.protocol import Store
from qarac.store.records import Codes, Content, File, Passage, to_codes

_BATCH_PASSAGES = 256  # Enough to fill the cores, and little to lose if the process is killed.


def add(
    store: Store,
    encoder: EncoderChoice,
    paths: Sequence[Path],
    *,
    exclude: Sequence[str] | None,
    include: Sequence[str] | None,
    reencode: bool,
    progress: Progress,
    cluster: str | None = None,
) -> Report:
    """Make the index match what is under the paths now."""
    paths = targets(store, paths)
    if not store.exists():
        _ = encoder.preferred().identity  # A model that isn't there must leave no empty index.
    with store.writing():
        todo = plan(store, paths, exclude, include)
        model = encoder.preferred() if reencode else encoder.matching(store)
        is_new_encoder = reencode or not store.count_passages()
        encoded = encode_again(store, model, progress) if is_new_encoder else 0
        encoded += carry_out(store, model, todo, progress, cluster)
        done = report(store, paths, todo.before, encoded)
        is_english = bool(encoded) and not model.is_multilingual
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


def carry_out(
    store: Store, model: Encoder, todo: Plan, progress: Progress, cluster: str | None = None
) -> int:
    """Apply a plan, and count the passages encoded. Roots count as incomplete until the end."""
    store.update(
        roots=todo.roots, files=todo.settled, drop_files=todo.drop_files, drop_roots=todo.drop_roots
    )
    if cluster and todo.unread:
        encoded = _run_remote(cluster, store, model, todo, progress)
    else:
        encoded = _run_local(store, model, todo, progress)
    store.update(roots=[replace(root, complete=True) for root in todo.roots])
    progress(todo.size, todo.size)
    return encoded


def _run_remote(address: str, store: Store, model: Encoder, todo: Plan, progress: Progress) -> int:
    done, encoded, total = 0, 0, todo.size
    for digest, outcome in outcomes(address, model, todo.unread):
        files = todo.unread[digest]
        if isinstance(outcome, str):
            _skip(store, files, outcome)
        else:
            store.update(files=files, content=outcome)
            encoded += len(outcome.passages)
        progress(done := done + size(files[0]), total)
    return encoded


def _skip(store: Store, files: Sequence[File], problem: str) -> None:
    store.update(files=[replace(file, digest=None, problem=problem) for file in files])


def _run_local(store: Store, model: Encoder, todo: Plan, progress: Progress) -> int:
    done, encoded, total = 0, 0, todo.size
    for drafts in _batches(store, todo):
        codes = _earlier_codes(store, todo, drafts)
        wanted = (passage.with_context for draft in drafts for passage in draft.passages)
        texts = [text for text in dict.fromkeys(wanted) if text not in codes]
        weight = sum(size(todo.unread[draft.digest][0]) for draft in drafts)
        for start in range(0, len(texts), _BATCH_PASSAGES):
            progress(done + weight * start / len(texts), total)
            batch = texts[start : start + _BATCH_PASSAGES]
            codes.update(zip(batch, _encode(model, batch), strict=True))
        for draft in drafts:
            rows = np.stack([codes[passage.with_context] for passage in draft.passages])
            store.update(files=todo.unread[draft.digest], content=replace(draft, codes=rows))
        done += weight
        encoded += len(texts)
    return encoded


def encode_again(
    store: Store, model: Encoder, progress: Progress, known: Mapping[str, Codes] | None = None
) -> int:
    """Replace all vectors with this model's in one transaction, reusing any that are `known` by text."""
    total = store.count_passages()
    done = 0

    def encode(passages: Sequence[Passage]) -> Codes:
        nonlocal done
        progress(done, total)
        done += len(passages)
        texts, ready = [passage.with_context for passage in passages], known or {}
        new = iter(_encode(model, [text for text in texts if text not in ready]))
        return np.stack([ready[text] if text in ready else next(new) for text in texts])

    store.set_encoder(recorded(store, model), encode)
    return done


def _encode(model: Encoder, texts: Sequence[str]) -> Codes:
    return to_codes(model.embed_texts(texts))


def _batches(store: Store, todo: Plan) -> Iterator[list[Content]]:
    """Read the new documents, a batch at a time, and record the files that can't be read."""
    drafts: list[Content] = []
    waiting = 0
    for digest, files in todo.unread.items():
        try:
            document = read(files[0].path, files[0].suffix)
        except UnreadableError as error:
            _skip(store, files, str(error))
            continue
        drafts.append(unencoded(digest, document))
        waiting += len(drafts[-1].passages)
        if waiting >= _BATCH_PASSAGES:
            yield drafts
            drafts, waiting = [], 0
    yield drafts


def _earlier_codes(store: Store, todo: Plan, drafts: Sequence[Content]) -> dict[str, Codes]:
    """Return the vectors of edited files' earlier versions by text, since most passages don't change."""
    codes: dict[str, Codes] = {}
    for draft in drafts:
        old = todo.before.get(todo.unread[draft.digest][0].path)
        if old and old.digest and store.files(old.digest):
            content = store.content(old.digest)
            texts = (passage.with_context for passage in content.passages)
            codes.update(zip(texts, content.codes, strict=True))
    return codes
