"""Contradictions as a person reviews them: marked, grouped, and without those that were dismissed."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from qarac.aliases import Progress
from qarac.arguments import checked_fraction
from qarac.checking.conflicts import THRESHOLD, Scan
from qarac.checking.memo import no_progress
from qarac.checking.pairing import Pair
from qarac.errors import NotFoundError
from qarac.results import Conflict, Conflicts
from qarac.store.protocol import Store
from qarac.text.words import unshared_words

DISMISSED = "dismissed"


def conflicts(
    store: Store,
    scan: Scan,
    min_confidence: float | None,
    progress: Progress,
    on_found: Callable[[Conflict], object],
) -> Conflicts:
    threshold = THRESHOLD if min_confidence is None else min_confidence
    checked_fraction("minimum confidence", threshold)
    found, dismissed = [], _dismissed(store)
    for confidence, pair in scan.contradictions(progress):
        if confidence >= threshold:
            found.append(conflict := _conflict(confidence, pair))
            if conflict.id not in dismissed:
                on_found(conflict)
    shown = _grouped(conflict for conflict in found if conflict.id not in dismissed)
    hidden = _grouped(conflict for conflict in found if conflict.id in dismissed)
    return Conflicts(shown, scan.notices, len(hidden), hidden)


def dismiss(store: Store, scan: Callable[[], Scan], targets: Sequence[Conflict | str]) -> None:
    """Hide conflicts from later listings. An id stands for its whole group in the default listing."""
    dismissed = _dismissed(store)
    wanted = [item for item in targets if isinstance(item, Conflict) or item not in dismissed]
    groups = []
    if any(isinstance(target, str) for target in wanted):
        found = [_conflict(*row) for row in scan().contradictions(no_progress)]
        groups = _grouped(row for row in found if row.confidence >= THRESHOLD) + _grouped(found)
    chosen = (_named(groups, target) if isinstance(target, str) else target for target in wanted)
    ids = [row.id for conflict in chosen for row in (conflict, *conflict.repeats)]
    store.save_notes(DISMISSED, dict.fromkeys(ids, b""))


def restore(store: Store, scan: Callable[[], Scan], targets: Sequence[Conflict | str]) -> None:
    """Undo `dismiss` for these conflicts with their repeats, or for all if none is given."""
    ids = dismissed = _dismissed(store)
    groups = []
    if any(isinstance(target, str) for target in targets):
        found = [_conflict(*row) for row in scan().contradictions(no_progress)]
        groups = _grouped(row for row in found if row.id in dismissed) + found
    if targets:
        chosen = (_named(groups, item) if isinstance(item, str) else item for item in targets)
        ids = [row.id for conflict in chosen for row in (conflict, *conflict.repeats)]
    store.save_notes(DISMISSED, dict.fromkeys(ids))


def _grouped(found: Iterable[Conflict]) -> list[Conflict]:
    """Sort the conflicts, best first, and fold each into any better one that shares a sentence with it."""
    groups: list[list[Conflict]] = []
    by_quote: dict[str, list[Conflict]] = {}
    for conflict in sorted(found, key=lambda row: -row.confidence):
        quotes = [_plain(source.quote) for source in (conflict.first, conflict.second)]
        group = by_quote.get(quotes[0]) or by_quote.get(quotes[1])
        if group is None:
            groups.append(group := [])
        group.append(conflict)
        by_quote |= dict.fromkeys(quotes, group)
    return [replace(best, repeats=tuple(others)) for best, *others in groups]


def _dismissed(store: Store) -> Collection[str]:
    with store.reading():
        return store.notes(DISMISSED).keys()


def _named(conflicts: Sequence[Conflict], name: str) -> Conflict:
    for conflict in conflicts:
        if any(row.id == name.strip().lower() for row in (conflict, *conflict.repeats)):
            return conflict
    raise NotFoundError(f"No conflict has the id {name}")


def _conflict(confidence: float, pair: Pair) -> Conflict:
    first, second = sorted((row.sources[0] for row in pair), key=lambda at: (at.path, at.start))
    key = "\0".join(sorted(_plain(source.quote) for source in (first, second)))
    return Conflict(
        id=hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest()[:8],
        first=first,
        second=second,
        confidence=confidence,
        first_marks=tuple(unshared_words(first.quote, second.quote)),
        second_marks=tuple(unshared_words(second.quote, first.quote)),
    )


def _plain(quote: str) -> str:
    return " ".join(quote.split())
