"""Widens the best passages to excerpts that begin and end where a person would.

Each sentence around a passage is worth its share of the probability of answering, and each place to cut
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

# Worth and costs are in units of the central passage's probability.
_SAME_SECTION_WORTH, _SAME_HEADING_WORTH = 0.3, 0.03  # Of a whole excerpt of merely nearby text.
_NEW_ENTRY_COST, _NEW_HEADING_COST = 0.04, 0.12  # Of running on into one.
_BETWEEN_BLOCKS, _WITHIN_LIST, _WITHIN_BLOCK, _AFTER_NAME = 0.02, 0.08, 0.2, 1.0  # Costs of a cut.
_NAMES = (Kind.HEADING, Kind.TERM)
_SEEDS = 2  # This many of the best passages are widened, and the likeliest excerpt goes first.


@dataclass(frozen=True, eq=False)
class Window:
    """An excerpt, the `centre` that it grew from, and the `probability` of all its shortlisted text."""

    evidence: Evidence
    centre: Prospect
    probability: float

    def cited(self, retrieval: Retrieval) -> tuple[Source, ...]:
        """Return a source for each file, with the centre's section and with its best sentence marked."""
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
    """Widen the best passages to at most three excerpts that don't overlap, best first."""
    chosen: list[Window] = []
    while len(chosen) < MAX_EXCERPTS:
        free = [one for one in prospects if not any(_overlap(one, other) for other in chosen)]
        if not free:
            break
        grown = [_widened(store, centre, free, chosen) for centre in free[:_SEEDS]]
        chosen.append(max(grown, key=lambda window: window.probability))
    return tuple(chosen)


def surroundings(store: Store, evidence: Evidence, reach: int) -> Passage:
    """Join a passage with those that come within `reach` characters of it."""
    centre, digest = evidence.passage, evidence.files[0].digest or ""
    parts = store.passages_between(digest, centre.start - reach, centre.end + reach)
    sentences = tuple(sentence for part in parts for sentence in part.sentences)
    return Passage(parts[0].start, "".join(part.text for part in parts), centre.context, sentences)


def _overlap(prospect: Prospect, window: Window) -> bool:
    passage, shown = prospect.evidence.passage, window.evidence.passage
    is_same_document = prospect.evidence.files == window.evidence.files
    return is_same_document and passage.sentences[0].start < shown.end and shown.start < passage.end


def _widened(
    store: Store, centre: Prospect, prospects: Sequence[Prospect], taken: Sequence[Window]
) -> Window:
    evidence = centre.evidence
    around = surroundings(store, evidence, MAX_CHARACTERS)
    sentences = around.sentences
    shares = [_probability(sentence, evidence, prospects) for sentence in sentences]
    home = evidence.passage.sentences[-1]
    worth = [
        share / max(centre.probability, 1e-9) + _nearby_worth(sentence, home, evidence, taken)
        for sentence, share in zip(sentences, shares, strict=True)
    ]
    totals = [0.0, *accumulate(worth)]
    inner_cuts = (_cut_cost(around, *pair) for pair in pairwise(sentences))
    cuts = [_WITHIN_BLOCK * bool(around.start), *inner_cuts, 0]
    joins = [0.0, *accumulate(_join_cost(*pair) for pair in pairwise(sentences))]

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
    return Window(replace(evidence, passage=passage), centre, sum(shares[first : last + 1]))


def _probability(sentence: Quotable, evidence: Evidence, prospects: Sequence[Prospect]) -> float:
    """Return a sentence's share of its passage's probability, in proportion to its length."""
    for prospect in prospects:
        passage = prospect.evidence.passage
        is_same_document = prospect.evidence.files == evidence.files
        if is_same_document and passage.start <= sentence.start < passage.end:
            whole = sum(one.end - one.start for one in passage.sentences)
            return prospect.probability * (sentence.end - sentence.start) / whole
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
        return -_SAME_HEADING_WORTH * share
    is_inside = place.section[: len(home.place.section)] == home.place.section
    return share * (_SAME_SECTION_WORTH if is_inside else _SAME_HEADING_WORTH)


def _cut_cost(around: Passage, before: Quotable, after: Quotable) -> float:
    if before.kind in _NAMES and len(after.place.section) >= len(before.place.section):
        return _AFTER_NAME if after.kind is not Kind.HEADING else _BETWEEN_BLOCKS
    if not after.opens:
        return _WITHIN_BLOCK
    if before.place.section != after.place.section:
        return 0.0
    if around.between(before.start, before.end).endswith(":"):
        return _WITHIN_BLOCK
    return _WITHIN_LIST if after.kind in (Kind.ITEM, Kind.CODE) else _BETWEEN_BLOCKS


def _join_cost(before: Quotable, after: Quotable) -> float:
    if before.place.section == after.place.section or before.kind in _NAMES:
        return 0.0
    return _NEW_ENTRY_COST if before.place.heading == after.place.heading else _NEW_HEADING_COST
