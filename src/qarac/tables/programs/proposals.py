"""Every program that a question may mean, each with the parts that the ranker scores."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice, starmap
from typing import NamedTuple

from qarac.tables.programs import bounds, choices, filters, relations
from qarac.tables.programs.choices import Choice
from qarac.tables.programs.filters import Filter
from qarac.tables.programs.outputs import Average, Count, Holds, Output, Spread, Sum
from qarac.tables.programs.parts import Links, Part
from qarac.tables.programs.program import Program
from qarac.tables.programs.selections import Beside, Between, Condition, Is, Pick, Ranks, Selection

_MAX_FILTERS = 60
_MAX_GROUPS = 150
_MAX_PROPOSALS = 12_000

Group = tuple[Filter, ...]
_Picking = tuple[Pick | None, Choice]
_Ending = tuple[Output, Choice]


class Proposal(NamedTuple):
    """A candidate program, with its parts and the question's words that it uses. None means to refuse."""

    program: Program | None
    parts: tuple[Part, ...]
    words: frozenset[int] = frozenset()


def proposals(links: Links, given: Sequence[Condition] = ()) -> list[Proposal]:
    """Return the refusal, and then every candidate program. Each has the conditions that are `given`."""
    found = _filters(links)[:_MAX_FILTERS]
    proposer = _Proposer(links, found, tuple(given))
    groups = islice(proposer.groups(), _MAX_GROUPS)
    programs = chain.from_iterable(starmap(proposer.of, groups))
    refusal = Part("refusal", traits=(f"filters {min(len(found), 3)}",))
    return [Proposal(None, (refusal,)), *islice(programs, _MAX_PROPOSALS)]


def _filters(links: Links) -> list[Filter]:
    stretches = list(bounds.stretches(links))
    named = [*filters.values(links), *bounds.points(links, stretches)]
    either = list(filters.unions(links, named))
    return [
        *named,
        *either,
        *bounds.limits(links, stretches),
        *bounds.ranges(links, stretches),
        *filters.flags(links),
        *filters.negations(links, named + either),
        *filters.presences(links),
        *relations.versus(links),
        *relations.beside(links, named),
    ]


class _Proposer:
    def __init__(self, links: Links, found: list[Filter], given: tuple[Condition, ...]) -> None:
        self._links, self._filters, self._given = links, found, given
        self._picks = dict(choices.picks(links))
        self._lookups = dict(choices.lookups(links))
        self._aggregates = dict(choices.aggregates(links))
        self._leaders = dict(choices.leaders(links))
        self._comparisons = dict(choices.comparisons(links, found))
        self._cue = links.question.cue_traits("extreme")[:1]
        self._leftover = cache(self._unused)

    def groups(self) -> Iterator[tuple[Group, int]]:
        """Yield each set of compatible filters, the smallest first, with how many rows meet it."""
        queue: list[tuple[Group, int]] = [((), 0)]
        for group, start in queue:
            matched = Selection(self._conditions(group)).size(self._links.frame)
            if matched or len(group) < 2 or all(map(_is_certain, group)):
                yield group, matched
                queue += [
                    ((*group, added), at + 1)
                    for at, added in enumerate(self._filters[start:], start)
                    if all(_go_together(added, other) for other in group)
                    and (len(group) < 2 or all(map(_is_certain, (*group, added))))
                ]

    def of(self, group: Group, matched: int) -> Iterator[Proposal]:
        conditions, tests = self._conditions(group), [member.part for member in group]
        used = frozenset(at for member in group for at in member.words)
        anchored = {test.anchor.column for test in conditions if isinstance(test, Beside)}
        for (pick, by), (output, choice) in self._endings(group, matched):
            if used.isdisjoint(by.words) and used.isdisjoint(choice.words):
                parts, words = (*tests, *by.parts, *choice.parts), used | by.words | choice.words
                columns = frozenset(part.column for part in parts) | anchored
                shape = self._shape(group, matched, (pick, by), (output, choice))
                parts += (*map(Part, shape), self._leftover(words, columns))
                yield Proposal(Program(Selection(conditions, pick), output), parts, words)

    def _conditions(self, group: Group) -> tuple[Condition, ...]:
        return (*self._given, *(member.condition for member in group))

    def _endings(self, group: Group, matched: int) -> Iterator[tuple[_Picking, _Ending]]:
        """Pair each pick, or none, with each output that can follow it."""
        outputs = self._lookups | self._aggregates
        outputs |= self._leaders if matched > 1 else {}
        outputs |= self._comparisons if matched and len(group) < 2 else {}
        for item in outputs.items():
            if matched != 1 or not _needs_several(item[0]):
                yield (None, Choice()), item
        holds = {key: choice for key, choice in self._comparisons.items() if isinstance(key, Holds)}
        sums = {key: c for key, c in self._aggregates.items() if isinstance(key, Sum | Average)}
        for pick, by in (self._picks | _nearest(group)).items() if matched > 1 else ():
            outputs = self._lookups | holds | (sums if pick.ranks.last > pick.ranks.first else {})
            yield from (((pick, by), item) for item in outputs.items())

    def _shape(self, group: Group, matched: int, picking: _Picking, end: _Ending) -> Iterator[str]:
        """Yield the roles of the extra parts that tell the ranker how the others fit together."""
        (pick, by), (output, choice) = picking, end
        role, order = choice.parts[0].role, by.parts[0].role if pick else "unpicked"
        kinds = "+".join(sorted(member.part.role.partition(" ")[0] for member in group))
        yield f"{role} of {self._links.size(matched)} {bool(pick)}"
        yield f"{role.partition(' ')[0]} {kinds} {order}"
        yield f"{role.partition(' ')[0]} {order.partition(' ')[0]} {self._cue}"
        for condition in (member.condition for member in group):
            if isinstance(condition, Beside) and output.column == condition.anchor.column:
                yield f"{role} of anchor's column"
            if isinstance(condition, Is | Between) and output.column == condition.column:
                yield f"{role} of tested column {kinds}"
            if isinstance(condition, Is | Between) and pick and pick.column == condition.column:
                yield "pick of tested column"
        if pick and output.column == pick.column is not None:
            yield f"{role} of picked column"

    def _unused(self, words: frozenset[int], columns: frozenset[int | None]) -> Part:
        """Make a part that counts the values, figures and columns that are named but not used."""
        links, question = self._links, self._links.question
        used = words.union(*(links.headings[at].words for at in columns if at is not None))
        figures = [number.words for number in question.numbers if not number.text.isalpha()]
        figures += [period.words for period in question.periods]
        named = {
            "values": {frozenset(mention.words) for mention in links.whole_mentions},
            "figures": {frozenset(span) for span in figures if not links.titled.issuperset(span)},
            "names": {heading.words for heading in links.headings if heading.fit == "whole"},
        }
        counts = {kind: sum(map(used.isdisjoint, spans)) for kind, spans in named.items()}
        return Part("leftover", traits=tuple(f"{kind} {min(2, n)}" for kind, n in counts.items()))


def _nearest(group: Group) -> dict[Pick, Choice]:
    """Pick the row next to an anchor: the row after another is the first of all those after it."""
    return {
        Pick(condition.column, Ranks(condition.sign == "<")): Choice((Part("nearest"),))
        for condition, _, part, _ in group
        if isinstance(condition, Beside) and part.role.startswith("sequence")
    }


def _is_certain(candidate: Filter) -> bool:
    """Whether a filter is so surely meant that it stays even where no row then matches."""
    role, fit = candidate.part.role, candidate.fit
    if role == "is":
        return fit == "whole" or (fit == "part" and "share 0" not in candidate.part.traits)
    if role == "cell =":
        return fit in ("year", "day", "months")
    return isinstance(candidate.condition, Between | Is) and role not in ("filled", "some")


def _go_together(one: Filter, other: Filter) -> bool:
    first, second = one.condition, other.condition
    if one.words & other.words or (isinstance(first, Beside) and isinstance(second, Beside)):
        return False
    if first.column == second.column and {one.part.role, other.part.role} & {"filled", "some"}:
        return False
    if isinstance(first, Is) and isinstance(second, Is) and first.column == second.column:
        return first.negated or second.negated or not first.codes.isdisjoint(second.codes)
    return True


def _needs_several(output: Output) -> bool:
    """Whether an output would only repeat a lookup if it were given a single row."""
    match output:
        case Spread() | Average() | Sum(other=None) | Count(column=int()):
            return True
    return False
