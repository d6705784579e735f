"""Every program that a question may mean, each with the parts that the ranker scores."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from qarac.tables.programs import bounds, choices, filters, relations
from qarac.tables.programs.choices import Choice
from qarac.tables.programs.filters import Filter
from qarac.tables.programs.outputs import Average, Count, Holds, Output, Spread, Sum
from qarac.tables.programs.parts import Links, Part
from qarac.tables.programs.program import Program
from qarac.tables.programs.selections import Beside, Between, Condition, Is, Pick, Ranks, Selection

_MOST_FILTERS = 60
_MOST_GROUPS = 150
_MOST_PROPOSALS = 12_000

Group = tuple[Filter, ...]


class Proposal(NamedTuple):
    """`words` are those of the question that the program accounts for. No program is a refusal."""

    program: Program | None
    parts: tuple[Part, ...]
    words: frozenset[int] = frozenset()


def proposals(links: Links, given: Sequence[Condition] = ()) -> list[Proposal]:
    """The first is the refusal. `given` are conditions that every program has."""
    found = _filters(links)[:_MOST_FILTERS]
    proposer = _Proposer(links, found, tuple(given))
    programs = (
        one for group in islice(proposer.groups(), _MOST_GROUPS) for one in proposer.of(*group)
    )
    refusal = Part("refusal", traits=(f"filters {min(len(found), 3)}",))
    return [Proposal(None, (refusal,)), *islice(programs, _MOST_PROPOSALS)]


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
        self._cue = links.question.leaning("extreme")[:1]
        self._leftover = cache(self._unused)

    def groups(self) -> Iterator[tuple[Group, int]]:
        """Sets of filters that go together, the smallest first, with how many rows meet them."""
        queue: list[tuple[Group, int]] = [((), 0)]
        for group, start in queue:
            matched = Selection(self._conditions(group)).size(self._links.frame)
            if matched or len(group) < 2 or all(map(_is_plain, group)):
                yield group, matched
                queue += [
                    ((*group, one), at + 1)
                    for at, one in enumerate(self._filters[start:], start)
                    if all(_go_together(one, other) for other in group)
                    and (len(group) < 2 or all(map(_is_plain, (*group, one))))
                ]

    def of(self, group: Group, matched: int) -> Iterator[Proposal]:
        conditions, own = self._conditions(group), tuple(one.part for one in group)
        used = frozenset(at for one in group for at in one.words)
        anchored = {one.anchor.column for one in conditions if isinstance(one, Beside)}
        for (pick, by), (output, choice) in self._endings(group, matched):
            if used.isdisjoint(by.words) and used.isdisjoint(choice.words):
                parts, words = (*own, *by.parts, *choice.parts), used | by.words | choice.words
                columns = frozenset(part.column for part in parts) | anchored
                shape = self._shape(group, matched, pick, by, output, choice)
                parts += (*map(Part, shape), self._leftover(words, columns))
                yield Proposal(Program(Selection(conditions, pick), output), parts, words)

    def _conditions(self, group: Group) -> tuple[Condition, ...]:
        return (*self._given, *(one.condition for one in group))

    def _endings(
        self, group: Group, matched: int
    ) -> Iterator[tuple[tuple[Pick | None, Choice], tuple[Output, Choice]]]:
        """Each pick, or none, with each output that can follow it."""
        outputs = self._lookups | self._aggregates
        outputs |= self._leaders if matched > 1 else {}
        outputs |= self._comparisons if matched and len(group) < 2 else {}
        for item in outputs.items():
            if matched != 1 or not _needs_several(item[0]):
                yield (None, Choice()), item
        holds = {key: choice for key, choice in self._comparisons.items() if isinstance(key, Holds)}
        sums = {
            key: choice
            for key, choice in self._aggregates.items()
            if isinstance(key, Sum | Average)
        }
        for pick, by in (self._picks | _nearest(group)).items() if matched > 1 else ():
            outputs = self._lookups | holds | (sums if pick.ranks.last > pick.ranks.first else {})
            yield from (((pick, by), item) for item in outputs.items())

    def _shape(
        self,
        group: Group,
        matched: int,
        pick: Pick | None,
        by: Choice,
        output: Output,
        choice: Choice,
    ) -> Iterator[str]:
        """The roles of the parts that say how the others fit together."""
        role, order = choice.parts[0].role, by.parts[0].role if pick else "unpicked"
        kinds = "+".join(sorted(one.part.role.partition(" ")[0] for one in group))
        yield f"{role} of {self._links.size(matched)} {bool(pick)}"
        yield f"{role.partition(' ')[0]} {kinds} {order}"
        yield f"{role.partition(' ')[0]} {order.partition(' ')[0]} {self._cue}"
        for condition in (one.condition for one in group):
            if isinstance(condition, Beside) and output.column == condition.anchor.column:
                yield f"{role} of anchor's column"
            if isinstance(condition, Is | Between) and output.column == condition.column:
                yield f"{role} of tested column {kinds}"
            if isinstance(condition, Is | Between) and pick and pick.column == condition.column:
                yield "pick of tested column"
        if pick and output.column == pick.column is not None:
            yield f"{role} of picked column"

    def _unused(self, words: frozenset[int], columns: frozenset[int | None]) -> Part:
        """What the question names and a program leaves alone."""
        links, question = self._links, self._links.question
        used = words.union(*(links.headings[at].words for at in columns if at is not None))
        figures = [one.words for one in question.numbers if not one.text.isalpha()]
        figures += [one.words for one in question.periods]
        named = {
            "values": {frozenset(one.words) for one in links.mentions if one.fit == "whole"},
            "figures": {frozenset(own) for own in figures if not links.titled.issuperset(own)},
            "names": {one.words for one in links.headings if one.fit == "whole"},
        }
        traits = (
            f"{kind} {min(2, sum(map(used.isdisjoint, some)))}" for kind, some in named.items()
        )
        return Part("leftover", traits=tuple(traits))


def _nearest(group: Group) -> dict[Pick, Choice]:
    """The row after another is the first of all those after it."""
    return {
        Pick(one.condition.column, Ranks(one.condition.sign == "<")): Choice((Part("nearest"),))
        for one in group
        if isinstance(one.condition, Beside) and one.part.role.startswith("sequence")
    }


def _is_plain(one: Filter) -> bool:
    """Whether a filter is so surely meant that it stays even where no row then matches."""
    if one.part.role == "is":
        return one.fit == "whole" or (one.fit == "part" and "share 0" not in one.part.traits)
    if one.part.role == "cell =":
        return one.fit in ("year", "day", "months")
    return isinstance(one.condition, Between | Is) and one.part.role not in ("filled", "some")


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
    """Of one row, these would only repeat a lookup."""
    match output:
        case Spread() | Average() | Sum(other=None) | Count(column=int()):
            return True
    return False
