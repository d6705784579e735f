"""Widens the best passages to excerpts that begin and end where a person would.

Each sentence around a passage is worth its share of the chance of answering, and each place to cut
has a cost. The excerpt is the run of sentences with the most worth, less the cost of its two cuts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, product

from qarac.answering.shortlist import Prospect
from qarac.documents import Kind
from qarac.results import Source
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval
from qarac.store.protocol import Store
from qarac.store.records import Passage, Quotable

MAX_CHARACTERS = 1500
MAX_EXCERPTS = 3

# Worth and costs are in units of the central passage's chance.
_SAME_SECTION, _SAME_HEADING = (
    0.3,
    0.03,
)  # The worth of a whole excerpt of text that is only nearby.
_NEW_ENTRY, _NEW_HEADING = 0.04, 0.12  # To run on into one.
_BETWEEN_BLOCKS, _WITHIN_LIST, _WITHIN_BLOCK, _AFTER_NAME = 0.02, 0.08, 0.2, 1.0  # To cut there.
_NAMES = (Kind.HEADING, Kind.TERM)
_SEEDS = 2  # The best passages, of which the one with the likelier surroundings goes first.


@dataclass(frozen=True, eq=False)
class Window:
    """An excerpt, as one passage.

    Attributes:
        centre: The passage from which it grew.
        chance: That of all the shortlisted text in it.
    """

    evidence: Evidence
    centre: Prospect
    chance: float

    def cited(self, retrieval: Retrieval) -> tuple[Source, ...]:
        """One source for each file, with the centre's section and its best sentence marked."""
        sentences = self.evidence.passage.sentences
        best = retrieval.best_sentence(self.centre.evidence.passage)
        span = best.start - sentences[0].start, best.end - sentences[0].start
        marks = (span,) if best in sentences and len(sentences) > 1 else ()
        place = best.place if best in sentences else sentences[0].place
        return tuple(
            replace(source, marks=marks, section=place.section, heading=place.heading)
            for source in self.evidence.cite(sentences)
        )


def windows(store: Store, prospects: Sequence[Prospect]) -> tuple[Window, ...]:
    """Up to three that don't overlap, best first."""
    chosen: list[Window] = []
    while len(chosen) < MAX_EXCERPTS:
        free = [one for one in prospects if not any(_overlap(one, other) for other in chosen)]
        if not free:
            break
        grown = [_grown(store, centre, free, chosen) for centre in free[:_SEEDS]]
        chosen.append(max(grown, key=lambda window: window.chance))
    return tuple(chosen)


def surroundings(store: Store, evidence: Evidence, reach: int) -> Passage:
    """A passage joined with those that come within `reach` characters of it."""
    own, digest = evidence.passage, evidence.files[0].digest or ""
    parts = store.passages_between(digest, own.start - reach, own.end + reach)
    sentences = tuple(sentence for part in parts for sentence in part.sentences)
    return Passage(parts[0].start, "".join(part.text for part in parts), own.context, sentences)


def _overlap(prospect: Prospect, window: Window) -> bool:
    one, other = prospect.evidence.passage, window.evidence.passage
    is_same_document = prospect.evidence.files == window.evidence.files
    return is_same_document and one.sentences[0].start < other.end and other.start < one.end


def _grown(
    store: Store, centre: Prospect, prospects: Sequence[Prospect], taken: Sequence[Window]
) -> Window:
    evidence = centre.evidence
    around = surroundings(store, evidence, MAX_CHARACTERS)
    sentences = around.sentences
    chances = [_chance(one, evidence, prospects) for one in sentences]
    home = evidence.passage.sentences[-1]
    worth = [
        chance / max(centre.chance, 1e-9) + _nearby_worth(one, home, evidence, taken)
        for one, chance in zip(sentences, chances, strict=True)
    ]
    totals = [0.0, *accumulate(worth)]
    cuts = [
        _WITHIN_BLOCK * bool(around.start),
        *(_cut(around, *pair) for pair in pairwise(sentences)),
        0,
    ]
    joins = [0.0, *accumulate(_join(*pair) for pair in pairwise(sentences))]

    def value(run: tuple[int, int]) -> float:
        first, last = run
        inside = totals[last + 1] - totals[first] - (joins[last] - joins[first])
        return inside - cuts[first] - cuts[last + 1]

    first = sentences.index(evidence.passage.sentences[0])
    last = first + len(evidence.passage.sentences) - 1
    while first < last and sentences[last].end - sentences[first].start > MAX_CHARACTERS:
        last -= 1
    runs = (
        (start, stop)
        for start, stop in product(range(first, -1, -1), range(last, len(sentences)))
        if sentences[stop].end - sentences[start].start <= MAX_CHARACTERS
    )
    first, last = max(runs, key=value, default=(first, last))
    run = sentences[first : last + 1]
    passage = Passage(run[0].start, around.between(run[0].start, run[-1].end), around.context, run)
    return Window(replace(evidence, passage=passage), centre, sum(chances[first : last + 1]))


def _chance(sentence: Quotable, evidence: Evidence, prospects: Sequence[Prospect]) -> float:
    """A passage's chance is spread over its sentences, by their length."""
    for prospect in prospects:
        passage = prospect.evidence.passage
        if (
            passage.start <= sentence.start < passage.end
            and prospect.evidence.files == evidence.files
        ):
            whole = sum(one.end - one.start for one in passage.sentences)
            return prospect.chance * (sentence.end - sentence.start) / whole
    return 0.0


def _nearby_worth(
    sentence: Quotable, home: Quotable, evidence: Evidence, taken: Sequence[Window]
) -> float:
    shown = (one.evidence.passage for one in taken if one.evidence.files == evidence.files)
    if any(one.start <= sentence.start < one.end for one in shown):
        return -1e9
    place, share = sentence.place, (sentence.end - sentence.start) / MAX_CHARACTERS
    is_sheet_row = place.row is not None and not place.section
    if sentence.kind is Kind.POINTER or is_sheet_row or place.heading != home.place.heading:
        return -_SAME_HEADING * share
    is_inside = place.section[: len(home.place.section)] == home.place.section
    return share * (_SAME_SECTION if is_inside else _SAME_HEADING)


def _cut(around: Passage, before: Quotable, after: Quotable) -> float:
    if before.kind in _NAMES and len(after.place.section) >= len(before.place.section):
        return _AFTER_NAME if after.kind is not Kind.HEADING else _BETWEEN_BLOCKS
    if not after.opens:
        return _WITHIN_BLOCK
    if before.place.section != after.place.section:
        return 0.0
    if around.between(before.start, before.end).endswith(":"):
        return _WITHIN_BLOCK
    return _WITHIN_LIST if after.kind in (Kind.ITEM, Kind.CODE) else _BETWEEN_BLOCKS


def _join(before: Quotable, after: Quotable) -> float:
    if before.place.section == after.place.section or before.kind in _NAMES:
        return 0.0
    return _NEW_ENTRY if before.place.heading == after.place.heading else _NEW_HEADING
