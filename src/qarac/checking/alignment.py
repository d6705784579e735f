"""Compares two texts' numbers and dates exactly, so that the model only has to compare words."""

import re
from dataclasses import dataclass
from functools import lru_cache

from qarac.text.amounts import Amount, amounts
from qarac.text.moments import Moment, moments

Quantity = Amount | Moment

_DIGITS = re.compile(r"\d+(?:,\d{3})*")


@dataclass(frozen=True, slots=True)
class Alignment:
    """How a claim's numbers and dates compare with those of some evidence.

    Attributes:
        claim: With each quantity that the evidence shares spelled as the evidence spells it, and the
            others in its units.
        clashes: A quantity differs from the evidence's of the same kind.
        exceeds: A quantity is not in the evidence, or is more exact than it is there.
        has_rival: The evidence has a quantity that the claim lacks, or has one less exactly.
        is_of_another_time: Both a year and an amount differ, as two years' figures do; or each text
            is "as of" its own date.
    """

    claim: str
    clashes: bool
    exceeds: bool
    has_rival: bool
    is_of_another_time: bool


def align(evidence: str, claim: str) -> Alignment:
    given, claimed = _beside(evidence, claim), _beside(claim, evidence)
    unmatched = [fact for fact in given if not any(map(fact.agrees, claimed))]
    clashing: list[Quantity] = []
    exceeds = is_inexact = False
    for quantity in reversed(claimed):
        wording = None
        if agreeing := [fact for fact in given if fact.agrees(quantity)]:
            agreeing.sort(key=lambda fact: (not quantity.implies(fact), not fact.implies(quantity)))
            is_implied = any(fact.implies(quantity) for fact in agreeing)
            is_inexact |= not is_implied
            spellings = [evidence[slice(*fact.span)] for fact in agreeing]
            own = claim[slice(*quantity.span)]
            wording = None if not is_implied or own in spellings else spellings[0]
            if wording and _has_unit(quantity) != _has_unit(agreeing[0]):
                wording = _with_digits_of(wording, own)
        else:
            rival = next((fact for fact in unmatched if fact.measures_as(quantity)), None)
            clashing += [quantity] * (rival is not None)
            exceeds = True
            wording = rival.restate(quantity) if isinstance(rival, Amount) else None
        if wording:
            claim = claim[: quantity.span[0]] + wording + claim[quantity.span[1] :]
    has_year = any(isinstance(other, Moment) and other.has_year for other in clashing)
    has_amount = any(isinstance(other, Amount) for other in clashing)
    are_snapshots = all("as of " in text.lower() for text in (evidence, claim))
    is_of_another_time = has_year and (has_amount or are_snapshots)
    return Alignment(
        claim,
        bool(clashing),
        exceeds or is_inexact,
        bool(unmatched or is_inexact),
        is_of_another_time,
    )


def _with_digits_of(model: str, text: str) -> str:
    """Group a number's digits as another text does, and leave its unit, or its lack of one, alone."""
    spellings = {digits.replace(",", ""): digits for digits in _DIGITS.findall(model)}
    return _DIGITS.sub(lambda digits: spellings.get(digits[0].replace(",", ""), digits[0]), text)


def _has_unit(quantity: Quantity) -> bool:
    return isinstance(quantity, Amount) and bool(quantity.unit)


def _beside(text: str, other: str) -> list[Quantity]:
    """Find a text's quantities. What looks like a year is an amount if the other text has it as one."""
    values = {one.value for one in quantities(other) if isinstance(one, Amount)}
    same = {one.span: one for one in amounts(text) if one.value in values} if values else {}
    return [same.get(quantity.span, quantity) for quantity in quantities(text)]


@lru_cache(maxsize=4096)
def quantities(text: str) -> tuple[Quantity, ...]:
    """Find a text's amounts and dates, in order. Four digits are a year unless a unit follows them."""
    found = list(amounts(text))
    measured = {amount.span[0] for amount in found if amount.unit}
    dates = [
        moment
        for moment in moments(text)
        if not (text[slice(*moment.span)].isdigit() and moment.span[0] in measured)
    ]
    dated = {at for date in dates for at in range(*date.span)}
    kept: list[Quantity] = [amount for amount in found if dated.isdisjoint(range(*amount.span))]
    return tuple(sorted([*kept, *dates], key=lambda quantity: quantity.span))
