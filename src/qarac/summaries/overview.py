"""A folder's overview: a line or two for each document, grouped by subject."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from qarac.aliases import Progress
from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats
from qarac.search.recent import recent_vectors
from qarac.summaries.choosing import Length
from qarac.summaries.kinds import GENERAL, Kind
from qarac.summaries.material import Item
from qarac.summaries.points import Chooser, Quoted, name_of, sample_of, table_points
from qarac.summaries.salience import content

MAX_DOCUMENTS = 50
"""How many documents an overview covers, unless a number of sentences is given."""

_OTHER = "Other"
_MIN_COSINE = 0.4  # To the mean of a group's documents.
_MAX_WORDS = 3
_SURE = 0.15  # With room for so little, a doubtful answer gives way to a principal sentence.
_FEW = 15  # With more documents than this, each has one line.


def overview(
    chooser: Chooser, items: Sequence[Item], length: Length, kind: Kind | None, progress: Progress
) -> tuple[list[Quoted], list[str]]:
    """Return the points, and the paths of the documents for which there is no room: the shortest."""
    by_size = sorted(items, key=lambda item: -item.passages[-1].passage.end)
    kept = {item.files for item in by_size[: length.sentences or MAX_DOCUMENTS]}
    shown = [item for item in items if item.files in kept]
    each = length.sentences // len(shown) if length.sentences else 1 + (len(shown) <= _FEW)
    kinds, points, room = [], list[list[Quoted]](), length.words or float("inf")
    for done, item in enumerate(shown):
        progress(done, len(shown))
        own = kind or chooser.kind_of(item)
        kinds.append("Tables" if item.is_sheet else "" if own is GENERAL else own.plural)
        points.append([])
        for point in _points(chooser, item, own, each):
            if (size := len(point.sentence.text.split())) <= room or not any(points):
                points[-1].append(point)
                room -= size
    progress(1, 1)

    samples = (recent_vectors(chooser.model, sample_of(item)) for item in shown)
    found = _groups(unit(np.array([vectors.mean(axis=0) for vectors in samples])), kinds)
    alone = [at for group in found for at in group if len(group) == 1 and not kinds[at]]
    named = [
        (kinds[group[0]] or _subject([shown[at] for at in group]), group)
        for group in found
        if group[0] not in alone
    ]
    quoted = [
        Quoted(replace(sentence, group=name), line)
        for name, group in [*named, (_OTHER * bool(named), alone)]
        for at in group
        for sentence, line in points[at]
    ]
    covered = {item.files for item, own in zip(shown, points, strict=True) if own}
    return quoted, [str(item.files[0].path) for item in items if item.files not in covered]


def _points(chooser: Chooser, item: Item, kind: Kind, count: int) -> list[Quoted]:
    """Choose a document's first few points, and label each with its name."""
    sure = tuple(
        replace(point, threshold=point.threshold or _SURE) for point in kind.points[:count]
    )
    leading, name = replace(kind, points=sure), item.files[0].path.name
    length = Length(count)
    found = table_points(item, length) if item.is_sheet else chooser.points(item, leading, length)
    return [Quoted(replace(sentence, label=name), line) for sentence, line in found]


def _groups(vectors: Floats, kinds: Sequence[str]) -> list[list[int]]:
    """Group documents of one kind, and any others that are alike. The largest group comes first."""
    found: list[list[int]] = []
    for at, kind in enumerate(kinds):
        peers = [group for group in found if kinds[group[0]] == kind]
        cosines = [float(np.mean(vectors[group] @ vectors[at])) for group in peers]
        if peers and (kind or max(cosines) >= _MIN_COSINE):
            peers[int(np.argmax(cosines))].append(at)
        else:
            found.append([at])
    return sorted(found, key=len, reverse=True)


def _subject(items: Sequence[Item]) -> str:
    """Name a group by the words that most of its titles share, else by its longest document."""
    titles = list(map(name_of, items))
    counts = Counter(term for title in titles for term in content(title))
    shared = {term for term, count in counts.items() if count > max(1, len(titles) / 2)}
    best = max(titles, key=lambda title: len(shared & content(title)))
    words = [word.strip(",:;()") for word in best.split() if shared & content(word)]
    longest = max(items, key=lambda item: len(item.lines))
    return " ".join(list(dict.fromkeys(words))[:_MAX_WORDS]) or name_of(longest)
