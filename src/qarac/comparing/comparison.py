"""The changes between two editions of one document."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qarac.aliases import Span
from qarac.comparing import reasons
from qarac.comparing.changes import Change, ChangeKind
from qarac.comparing.clauses import Clause, clauses, rows_of
from qarac.comparing.edition import Edition
from qarac.comparing.pairing import Gap, Pairing
from qarac.comparing.reasons import Reason
from qarac.comparing.wording import Wording
from qarac.results import Source


class Revision(NamedTuple):
    """A change, and where it goes in the new edition's text.

    Attributes:
        place: The offset at which it stands, or at which its old text would.
        deletions: The old words that are gone, each with the offset at which they would stand.
        origin: The offset from which it moved.
    """

    change: Change
    place: int
    deletions: Sequence[tuple[int, str]] = ()
    origin: int | None = None


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two files' paths, the newer one's text and headings, and the revisions in its order."""

    old: str | None
    new: str | None
    text: str
    headings: Sequence[Span]
    revisions: Sequence[Revision]


def compare_editions(old: Edition, new: Edition) -> Comparison:
    pairing = Pairing(old, new)
    found = clauses(pairing)
    moved = {row for clause in found if clause.is_moved for row in rows_of(old, clause.old)}
    anchors = sorted(pairing.forward.keys() - moved)

    def place_of(row: int) -> int:
        """Return where an old row would stand: after the sentence with the last word that stayed."""
        if not (count := bisect_left(anchors, row)):
            return 0
        return new.sentences[new.sentence_of[pairing.forward[anchors[count - 1]]]].end

    revisions: list[Revision] = []
    for clause in found:
        origin = place_of(old.rows[clause.old[0]].start) if clause.old else 0
        revisions += _revisions(pairing, clause, origin)
    revisions.sort(key=lambda revision: (revision.place, revision.change.new is not None))
    return Comparison(str(old.file.path), str(new.file.path), new.text, new.headings, revisions)


def alone(edition: Edition, kind: ChangeKind) -> Comparison:
    """Describe a file that was "added" or "removed" as one change."""
    source = edition.source(range(len(edition.sentences)))
    source = edition.source(range(len(edition.sentences)), [(source.start, source.end)])
    reason, path = f"The file is {kind}", source.path
    if kind == "added":
        change = Change(kind=kind, old=None, new=source, material=True, reason=reason)
        return Comparison(None, path, edition.text, edition.headings, [Revision(change, 0)])
    change = Change(kind=kind, old=source, new=None, material=True, reason=reason)
    return Comparison(path, None, "", (), [Revision(change, 0, [(0, source.quote)])])


def _revisions(pairing: Pairing, clause: Clause, origin: int) -> Iterator[Revision]:
    """Yield a clause's revision, unless it differs only in layout."""
    old, new = pairing.old, pairing.new
    ours, theirs = Wording(old, rows_of(old, clause.old)), Wording(new, rows_of(new, clause.new))
    gaps = _gaps(pairing, list(ours.spans), list(theirs.spans))
    if not (gaps or clause.is_moved):
        return
    before = _source(old, clause.old, [gap.old for gap in gaps])
    now = _source(new, clause.new, [gap.new for gap in gaps])
    kind: ChangeKind = "changed" if before and now else "added" if now else "removed"
    if before and now:
        found = reasons.edits(pairing, ours, theirs, gaps)
        if clause.is_moved:
            is_material = any(reason.is_material for reason in found)
            kind, found = "moved", [Reason(_move(before, now, origin), is_material), *found]
        reason = reasons.summary(found)
    else:
        reason = reasons.whole(theirs if now else ours, kind)
    change = Change(kind=kind, old=before, new=now, material=reason.is_material, reason=reason.text)
    if now is None:
        yield Revision(change, origin, [(origin, before.quote if before else "")])
        return
    deletions = [
        (_offset(new, gap, now.start), old.text[slice(*old.span(gap.old))])
        for gap in gaps
        if gap.old
    ]
    yield Revision(change, now.start, deletions, origin if clause.is_moved else None)


def _gaps(pairing: Pairing, old: Sequence[int], new: Sequence[int]) -> list[Gap]:
    """Return where a clause's sides differ, leaving out the words that belong to its neighbours."""
    inside = {-1, *old}, {-1, *new}
    ours = [row for row in old if pairing.forward.get(row, -1) in inside[1]]
    theirs = [row for row in new if pairing.backward.get(row, -1) in inside[0]]
    return list(pairing.stretches(ours, theirs, strictly=True))


def _source(edition: Edition, sentences: list[int], marked: list[list[int]]) -> Source | None:
    marks: list[Span] = []
    for rows in marked:
        for row, previous in zip(rows, [-2, *rows], strict=False):
            start = marks.pop()[0] if previous == row - 1 else edition.tokens[row].start
            marks.append((start, edition.tokens[row].end))
    return edition.source(sentences, marks) if sentences else None


def _offset(new: Edition, gap: Gap, default: int) -> int:
    if gap.new:
        return new.tokens[gap.new[0]].start
    return default if gap.after is None else new.tokens[gap.after].end


def _move(old: Source, new: Source, origin: int) -> str:
    before, now = (source.section[-1] if source.section else "" for source in (old, new))
    if before and now and before != now and before not in " ".join(old.quote.split()):
        return f"Moved from '{before}' to '{now}'"
    return f"Moved {'later' if new.start > origin else 'earlier'} in the document"
