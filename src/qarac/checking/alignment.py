"""Compares two texts' numbers and dates exactly, so that the model only has to compare words."""

from dataclasses import dataclass
from functools import lru_cache

from qarac.text.amounts import Amount, amounts
from qarac.text.moments import Moment, moments

Quantity = Amount | Moment


@dataclass(frozen=True, slots=True)
class Alignment:
    """A claim, set beside some evidence.

    Attributes:
        claim: With each quantity that the evidence shares spelled as the evidence spells it, and the
            others in its units.
        clashes: A quantity differs from the evidence's of the same kind.
        exceeds: A quantity is not in the evidence, or is more exact than it is there.
        is_of_another_time: Both a year and an amount differ, as two years' figures do; or each text
            is "as of" its own date.
    """

    claim: str
    clashes: bool
    exceeds: bool
    is_of_another_time: bool


def align(evidence: str, claim: str) -> Alignment:
    given, claimed = quantities(evidence), quantities(claim)
    spare = [mine for mine in given if not any(map(mine.agrees, claimed))]
    clashing: list[Quantity] = []
    exceeds = False
    for quantity in reversed(claimed):
        wording = None
        if agreeing := [mine for mine in given if mine.agrees(quantity)]:
            agreeing.sort(key=lambda mine: (not quantity.implies(mine), not mine.implies(quantity)))
            exceeds |= not any(mine.implies(quantity) for mine in agreeing)
            spellings = [evidence[slice(*mine.span)] for mine in agreeing]
            wording = None if claim[slice(*quantity.span)] in spellings else spellings[0]
        else:
            rival = next((mine for mine in spare if mine.measures_as(quantity)), None)
            clashing += [quantity] * (rival is not None)
            exceeds = True
            wording = rival.restate(quantity) if isinstance(rival, Amount) else None
        if wording:
            claim = claim[: quantity.span[0]] + wording + claim[quantity.span[1] :]
    has_year = any(isinstance(other, Moment) and other.has_year for other in clashing)
    has_amount = any(isinstance(other, Amount) for other in clashing)
    are_snapshots = all("as of " in text.lower() for text in (evidence, claim))
    return Alignment(claim, bool(clashing), exceeds, has_year and (has_amount or are_snapshots))


@lru_cache(maxsize=4096)
def quantities(text: str) -> tuple[Quantity, ...]:
    """In the order of the text. Four digits are a year unless a unit follows them."""
    found = list(amounts(text))
    measured = {amount.span[0] for amount in found if amount.unit}
    dates = [
        moment
        for moment in moments(text)
        if not (text[slice(*moment.span)].isdigit() and moment.span[0] in measured)
    ]
    outside = [
        amount
        for amount in found
        if not any(
            start < amount.span[1] and amount.span[0] < end
            for start, end in (date.span for date in dates)
        )
    ]
    everything: list[Quantity] = [*outside, *dates]
    return tuple(sorted(everything, key=lambda quantity: quantity.span))
