"""What a comparison returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from qarac.results import Source

ChangeKind = Literal["changed", "added", "removed", "moved"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """One difference between two editions.

    Attributes:
        old, new: The whole sentences in each edition, with the words that differ as their `marks`.
            Added text has no `old`, and removed text has no `new`.
        material: It changes an amount, date, party, negation, condition or obligation.
        reason: What differs, in words, such as "The amount changes from £1,850 to £2,000".
    """

    kind: ChangeKind
    old: Source | None
    new: Source | None
    material: bool
    reason: str


class Changes(list[Change]):
    """Changes, the material ones first. `notices` names what could not be read and compared."""

    def __init__(self, changes: Iterable[Change] = (), notices: Iterable[str] = ()) -> None:
        super().__init__(changes)
        self.notices = tuple(notices)


def material_first(changes: Iterable[Change], notices: Iterable[str]) -> Changes:
    return Changes(sorted(changes, key=lambda change: not change.material), notices)
