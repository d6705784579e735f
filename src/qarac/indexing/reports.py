"""Describes an index: as it stands, and what a run changed."""

import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from qarac.indexing.plan import is_under
from qarac.indexing.survey import is_outdated
from qarac.results import FileState, ListedFile, Problem, Report, Status
from qarac.store.protocol import Store
from qarac.store.records import File, ReadInfo
from qarac.text.language import is_foreign

_SAMPLED_DOCUMENTS = 50


def status(store: Store) -> Status:
    with store.reading():
        roots, files, readings = store.roots(), store.files(), store.readings()
        encoder, passages = store.encoder(), store.count_passages()
        unencoded = store.count_unencoded()
    skipped, partial = _problems(files, readings)
    paths = [root.path for root in roots]
    return Status(
        location=store.location,
        format=store.format,
        encoder=encoder.name if encoder else "",
        folders=tuple(map(str, paths)),
        missing=tuple(str(path) for path in paths if path.is_absolute() and not path.exists()),
        files=sum(file.digest is not None for file in files),
        documents=len(readings),
        passages=passages,
        unencoded=unencoded,
        complete=not unencoded and all(root.complete for root in roots),
        skipped=skipped,
        partial=partial,
    )


def listed_files(store: Store) -> list[ListedFile]:
    with store.reading():
        files, readings = sorted(store.files(), key=lambda file: file.path), store.readings()
    names = _short_names({file.path for file in files})
    return [
        ListedFile(
            id=file.id,
            path=str(file.path),
            name=names[file.path],
            state=state,
            reason=reason,
            is_sheet=file.is_sheet(),
        )
        for file in files
        for state, reason in [_state(file, readings)]
    ]


def report(
    store: Store, paths: Sequence[Path], before: Mapping[Path, File], encoded: int
) -> Report:
    """Report which files under the paths were added, changed, renamed, removed or skipped."""
    files = [file for file in store.files() if is_under(file.path, paths)]
    old = {str(path): file.digest for path, file in before.items() if file.digest}
    new = {str(file.path): file.digest for file in files if file.digest}

    gone = Counter(old[path] for path in old if path not in new)
    added: list[str] = []
    renamed: list[str] = []
    for path in (path for path in new if path not in old):
        (renamed if gone[new[path]] > 0 else added).append(path)
        gone[new[path]] -= 1
    removed = []
    for path in (path for path in old if path not in new):
        if gone[old[path]] > 0:
            removed.append(path)
            gone[old[path]] -= 1
    changed = [path for path in new if old.get(path, new[path]) != new[path]]
    skipped, partial = _problems(files, store.readings())
    return Report(
        added=tuple(added),
        changed=tuple(changed),
        renamed=tuple(renamed),
        removed=tuple(removed),
        unchanged=len(new) - len(added) - len(changed) - len(renamed),
        skipped=skipped,
        partial=partial,
        encoded=encoded,
    )


def language_hint(store: Store) -> tuple[str, ...]:
    """Suggest the multilingual encoder, if most of a sample of the index's prose is not in English."""
    digests = list(store.readings())
    sample = [
        passage.text
        for digest in digests[:: len(digests) // _SAMPLED_DOCUMENTS + 1]
        for passage in store.opening(digest)
        if passage.sentences[-1].place.row is None
    ]
    if 2 * sum(len(text) for text in sample if is_foreign(text)) <= sum(map(len, sample)):
        return ()
    command = ["qarac", "index", "--index", store.location, "--reencode", "--multilingual"]
    return (
        "Most of this text is not in English, which is all that this encoder knows. Use "
        f"`--model multilingual` with --in, or else run: {shlex.join(command)}",
    )


def _state(file: File, readings: Mapping[str, ReadInfo]) -> tuple[FileState, str | None]:
    if not file.digest:
        return "skipped", file.problem
    if is_outdated(file):
        return "changed", f"{'edited' if file.path.exists() else 'deleted'} since it was indexed"
    omissions = readings[file.digest].omissions
    return ("partial", "; ".join(omissions)) if omissions else ("indexed", None)


def _short_names(paths: Collection[Path]) -> dict[Path, str]:
    """Give each path the shortest end that no other has."""
    names: dict[Path, str] = {}
    depth = 1
    while tails := {path: path.parts[-depth:] for path in paths if path not in names}:
        uses = Counter(tails.values())
        names |= {path: Path(*tail).as_posix() for path, tail in tails.items() if uses[tail] == 1}
        depth += 1
    return names


def _problems(
    files: Collection[File], readings: Mapping[str, ReadInfo]
) -> tuple[tuple[Problem, ...], tuple[Problem, ...]]:
    """Return the files that were skipped, and those that were read only in part."""
    skipped = (Problem(str(file.path), file.problem) for file in files if file.problem)
    partial = (
        Problem(str(file.path), omission)
        for file in files
        if file.digest
        for omission in readings[file.digest].omissions
    )
    return tuple(skipped), tuple(partial)
