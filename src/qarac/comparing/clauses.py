"""Decides which sentences of two editions are versions of each other, in place or moved.

The words are first paired in order over the whole text, so that it doesn't matter where either side's
lines and sentences end. Pairs between sentences that are hardly alike are then undone, and the sentences
that are left over are sought anywhere on the other side.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from qarac.comparing.edition import Edition
from qarac.comparing.pairing import Pairing
from qarac.documents import Kind

_ALIKE = 0.4  # The share of a sentence, by weight, that makes it a version of another.
_ALIKE_IF_MOVED = 0.6
_MIN_MOVED_WORDS = 4
_MAX_EDITED_WORDS = 3  # A sentence that lost no more words than this was edited where it stands.
_MAX_SHORT_WORDS = 8
_MAX_COMMON = 20  # A pair of words in more sentences than this is no help in finding one.
_MAX_JOINED = 6


@dataclass(slots=True)
class Clause:
    """The sentences of each edition that are versions of each other. One side may have none."""

    old: list[int]
    new: list[int]
    is_moved: bool = False


def clauses(pairing: Pairing) -> list[Clause]:
    """Pair the editions' words, and return the clauses that moved or in which any are left unpaired."""
    old, new = pairing.old, pairing.new
    sides = [set(range(len(edition.rows))) for edition in (old, new)]
    _match_in_place(pairing, *sides)
    moved = list(_twins(pairing))
    if moved:
        sides[0] -= {number for clause in moved for number in clause.old}
        sides[1] -= {number for clause in moved for number in clause.new}
        pairing.unpair(list(pairing.forward))
        _match_in_place(pairing, *sides)
    _undo_chance_pairs(pairing, *sides)
    loose = _loose(old, sides[0], pairing.forward), _loose(new, sides[1], pairing.backward)
    moved += _alike(pairing, *loose)
    moved = [clause for clause in _joined(pairing, moved) if _is_telling(old, clause)]
    for clause in moved:
        _match_in_place(pairing, clause.old, clause.new)
    sides = [
        set(range(len(edition.rows))).difference(*(getattr(clause, side) for clause in moved))
        for edition, side in ((old, "old"), (new, "new"))
    ]
    return _placed(pairing, moved, sides[0]) + list(_in_place(pairing, *sides))


def rows_of(edition: Edition, sentences: Iterable[int]) -> list[int]:
    return [row for number in sorted(sentences) for row in edition.rows[number]]


def _match_in_place(pairing: Pairing, old: Iterable[int], new: Iterable[int]) -> None:
    ours, theirs = rows_of(pairing.old, old), rows_of(pairing.new, new)
    pairing.match(pairing.old.words(ours), pairing.new.words(theirs))
    pairing.excuse(ours, theirs)


def _unpaired(edition: Edition, number: int, paired: dict[int, int]) -> list[int]:
    return [row for row in edition.words(edition.rows[number]) if row not in paired]


def _loose(edition: Edition, sentences: Iterable[int], paired: dict[int, int]) -> list[int]:
    """Return the sentences that have words, none of which is paired."""
    words = ((number, edition.words(edition.rows[number])) for number in sorted(sentences))
    return [number for number, rows in words if rows and paired.keys().isdisjoint(rows)]


def _keys(edition: Edition, sentences: Iterable[int]) -> tuple[str, ...]:
    rows = edition.words(rows_of(edition, sentences))
    return tuple(edition.keys[row] for row in rows if edition.tokens[row].is_word)


def _twins(pairing: Pairing) -> Iterator[Clause]:
    """Yield the sentences that found no good partner in place, and that stand unchanged elsewhere."""

    def displaced(edition: Edition, paired: dict[int, int]) -> Iterator[int]:
        for number, sentence in enumerate(edition.sentences):
            lost = sum(edition.tokens[row].is_word for row in _unpaired(edition, number, paired))
            if lost > (0 if sentence.kind is Kind.ROW else _MAX_EDITED_WORDS):
                yield number

    waiting = defaultdict(list)
    for number in reversed(list(displaced(pairing.new, pairing.backward))):
        waiting[_keys(pairing.new, [number])].append(number)
    for number in displaced(pairing.old, pairing.forward):
        if twins := waiting.get(_keys(pairing.old, [number])):
            yield Clause([number], [twins.pop()], is_moved=True)


def _links(pairing: Pairing, old: Iterable[int]) -> dict[tuple[int, int], list[int]]:
    """Return the old rows that each two sentences share."""
    links = defaultdict(list)
    for number in sorted(old):
        for row in pairing.old.rows[number]:
            if row in pairing.forward:
                links[number, pairing.new.sentence_of[pairing.forward[row]]].append(row)
    return links


def _undo_chance_pairs(pairing: Pairing, old: set[int], new: set[int]) -> None:
    """Unpair sentences that share only a few common words, and pair again what that frees."""

    def weights(edition: Edition, number: int, paired: dict[int, int]) -> tuple[float, float]:
        rows = edition.words(edition.rows[number])
        kept = (row for row in rows if row in paired)
        return pairing.weight(edition, kept), pairing.weight(edition, rows)

    chance = []
    for (ours, theirs), rows in _links(pairing, old).items():
        if _unpaired(pairing.old, ours, pairing.forward) or _unpaired(
            pairing.new, theirs, pairing.backward
        ):
            both = (
                weights(pairing.old, ours, pairing.forward),
                weights(pairing.new, theirs, pairing.backward),
            )
            is_kept = all(kept >= _ALIKE * whole for kept, whole in both)
            shorter = min(whole for _, whole in both)
            is_within = pairing.weight(pairing.old, rows) >= _ALIKE_IF_MOVED * shorter
            if not (is_kept or is_within):
                chance += rows
    pairing.unpair(chance)
    ours_left = old.difference(_loose(pairing.old, old, pairing.forward))
    theirs_left = new.difference(_loose(pairing.new, new, pairing.backward))
    rows_left = rows_of(pairing.old, ours_left), rows_of(pairing.new, theirs_left)
    for gap in list(pairing.stretches(*rows_left)):
        pairing.match(pairing.old.words(gap.old), pairing.new.words(gap.new))
    pairing.excuse(*rows_left)


def _alike(pairing: Pairing, old: Sequence[int], new: Sequence[int]) -> Iterator[Clause]:
    """Yield the loose sentences that are much alike, wherever they stand, the likest first."""
    holders = defaultdict(list)
    for number in new:
        for words in _shingles(pairing.new, number):
            holders[words].append(number)
    free = set(old), set(new)
    seeds = []
    for number in old:
        held = (holders.get(words, []) for words in _shingles(pairing.old, number))
        votes = Counter(other for some in held if len(some) <= _MAX_COMMON for other in some)
        seeds += [Clause([number], [other], is_moved=True) for other, _ in votes.most_common(2)]
    for likeness, seed in sorted(
        ((_likeness(pairing, seed), seed) for seed in seeds), key=lambda scored: -scored[0]
    ):
        if likeness > _ALIKE / 2 and seed.old[0] in free[0] and seed.new[0] in free[1]:
            clause = _grown(pairing, seed, *free)
            if _likeness(pairing, clause) >= _ALIKE_IF_MOVED:
                free[0].difference_update(clause.old)
                free[1].difference_update(clause.new)
                yield clause


def _shingles(edition: Edition, number: int) -> list[tuple[str, str]]:
    return list(dict.fromkeys(pairwise(("", *_keys(edition, [number]), ""))))


def _likeness(pairing: Pairing, clause: Clause) -> float:
    """Return the Dice coefficient of the two sides' words, by weight."""
    ours = pairing.old.words(rows_of(pairing.old, clause.old))
    theirs = pairing.new.words(rows_of(pairing.new, clause.new))
    spare = Counter(pairing.new.keys[row] for row in theirs)
    shared = []
    for row in ours:
        if spare[key := pairing.old.keys[row]]:
            spare[key] -= 1
            shared.append(row)
    whole = pairing.weight(pairing.old, ours) + pairing.weight(pairing.new, theirs)
    return 2 * pairing.weight(pairing.old, shared) / whole if whole else 0


def _grown(pairing: Pairing, clause: Clause, old: set[int], new: set[int]) -> Clause:
    """Take in free neighbours while that makes the sides more alike, as where sentences end elsewhere."""
    for _ in range(_MAX_JOINED):
        wider = [Clause(side, clause.new, True) for side in _widened(clause.old, old)]
        wider += [Clause(clause.old, side, True) for side in _widened(clause.new, new)]
        best = max([clause, *wider], key=lambda option: _likeness(pairing, option))
        if best is clause:
            break
        clause = best
    return clause


def _widened(sentences: list[int], free: set[int]) -> Iterator[list[int]]:
    if sentences[0] - 1 in free:
        yield [sentences[0] - 1, *sentences]
    if sentences[-1] + 1 in free:
        yield [*sentences, sentences[-1] + 1]


def _joined(pairing: Pairing, moved: Iterable[Clause]) -> list[Clause]:
    """Join the clauses that moved together."""
    joined: list[Clause] = []
    for clause in sorted(moved, key=lambda clause: clause.old[0]):
        last = joined[-1] if joined else None
        if (
            last
            and are_neighbours(pairing.old, last.old[-1], clause.old[0])
            and are_neighbours(pairing.new, last.new[-1], clause.new[0])
        ):
            last.old += clause.old
            last.new += clause.new
        else:
            joined.append(clause)
    return joined


def are_neighbours(edition: Edition, first: int, second: int) -> bool:
    """Return whether one sentence follows another with only layout between them."""
    between = range(edition.rows[first].stop, edition.rows[second].start)
    return first < second and all(edition.tokens[row].layout is not None for row in between)


def _is_telling(edition: Edition, clause: Clause) -> bool:
    """Return whether a clause is long enough to have moved. A "Yes" elsewhere is another "Yes"."""
    is_row = edition.sentences[clause.old[0]].kind is Kind.ROW
    return is_row or len(_keys(edition, clause.old)) >= _MIN_MOVED_WORDS


def _placed(pairing: Pairing, moved: list[Clause], staying: set[int]) -> list[Clause]:
    """Take the mark off the clauses that were found apart, but that turn out to be in order."""
    links = _links(pairing, staying)
    order = sorted([*links, *((clause.old[0], clause.new[0]) for clause in moved)])
    places = {ours: place for place, (ours, _) in enumerate(order)}
    for clause in moved:
        place = places[clause.old[0]]
        around = order[max(place - 1, 0) : place + 2]
        is_anchored = all(link in links or link[0] == clause.old[0] for link in around)
        clause.is_moved = not is_anchored or any(a[1] > b[1] for a, b in pairwise(around))
    return moved


def _in_place(pairing: Pairing, old: set[int], new: set[int]) -> Iterator[Clause]:
    """Yield the clauses that were edited where they stand, and then the removed and added sentences."""
    links = _links(pairing, old)
    ours = {number for number in old if _unpaired(pairing.old, number, pairing.forward)}
    theirs = {number for number in new if _unpaired(pairing.new, number, pairing.backward)}
    for (one, other), rows in links.items():
        if any(pairing.differs(row, pairing.forward[row]) for row in rows):
            ours.add(one)
            theirs.add(other)
    edited: list[Clause] = []
    for one, other in links:
        if one in ours or other in theirs:
            if not edited or (one != edited[-1].old[-1] and other != edited[-1].new[-1]):
                edited.append(Clause([one], [other]))
            edited[-1].old += [one] * (one != edited[-1].old[-1])
            edited[-1].new += [other] * (other != edited[-1].new[-1])
    yield from edited
    removed = set(_loose(pairing.old, old, pairing.forward))
    added = set(_loose(pairing.new, new, pairing.backward))
    for gap in list(pairing.stretches(rows_of(pairing.old, old), rows_of(pairing.new, new))):
        gone = sorted({pairing.old.sentence_of[row] for row in gap.old} & removed)
        come = sorted({pairing.new.sentence_of[row] for row in gap.new} & added)
        sizes = len(_keys(pairing.old, gone)), len(_keys(pairing.new, come))
        if len(gone) == len(come) == 1 and max(sizes) <= _MAX_SHORT_WORDS:
            _match_in_place(pairing, gone, come)
            yield Clause(gone, come)
        else:
            yield from (Clause(run, []) for run in _paragraphs(pairing.old, gone))
            yield from (Clause([], run) for run in _paragraphs(pairing.new, come))


def _paragraphs(edition: Edition, sentences: Sequence[int]) -> list[list[int]]:
    """Group sentences by paragraph. A heading or a lead-in goes with what follows it."""
    runs: list[list[int]] = []
    for number in sentences:
        if runs and are_neighbours(edition, runs[-1][-1], number):
            last = edition.sentences[runs[-1][-1]]
            is_finished = last.kind is Kind.ROW or edition.text[last.end - 1] in ".!?"
            is_title = last.kind in (Kind.HEADING, Kind.TERM)
            between = edition.sentences[runs[-1][-1] + 1 : number + 1]
            if is_title or not is_finished or not any(sentence.opens for sentence in between):
                runs[-1].append(number)
                continue
        runs.append([number])
    return runs
