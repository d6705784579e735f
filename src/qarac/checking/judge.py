"""Judges a claim against evidence: its numbers and dates exactly, and its words by the verifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qarac.checking.alignment import Alignment, align
from qarac.checking.parties import Party, in_terms_of
from qarac.inference import Entailment, Verifier
from qarac.inference.verifier import LABELS, load_verifier

# The support that outweighs a figure which the evidence seems to lack, as "50%" does beside "half".
_MIN_UNMATCHED = 0.9


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence, with what it takes to read it alone.

    Attributes:
        context: The title, the headings and the term or option that it stands under.
        lead_in: The words that it completes, as an item does the opening of its list.
        parties: Each party's name, with the term by which the document refers to it.
    """

    text: str
    context: tuple[str, ...] = ()
    lead_in: str = ""
    parties: tuple[Party, ...] = ()

    @property
    def whole(self) -> str:
        return f"{self.lead_in} {self.text}".strip()


class Judgement(NamedTuple):
    """The probabilities that evidence supports and refutes a claim. The rest is that it does neither.

    Attributes:
        label: The likeliest of `LABELS`, if the two are taken to be about the same matter.
    """

    supports: float
    refutes: float
    label: str

    @property
    def strength(self) -> float:
        return self.supports + self.refutes


class Judge:
    """Compares statements, with the shipped verifier unless it is given another."""

    def __init__(self, verifier: Verifier | None = None) -> None:
        self.verifier = load_verifier(verifier)

    def judge(self, pairs: Sequence[tuple[Statement, Statement]]) -> list[Judgement]:
        """Return what each pair's first statement, the evidence, makes of its second, the claim."""
        prepared = [as_read(*pair) for pair in pairs]
        found = self.verifier.classify([texts for texts, _ in prepared]) if pairs else []
        return list(map(_judgement, found, (alignment for _, alignment in prepared)))


def as_read(evidence: Statement, claim: Statement) -> tuple[tuple[str, str], Alignment]:
    """Return the two texts that the verifier reads, without shared context, and their alignment."""

    def labelled(text: str, statement: Statement, other: Statement) -> str:
        labels = ", ".join(label for label in statement.context if label not in other.context)
        return f"[{labels}] {text}" if labels else text

    first = labelled(evidence.whole, evidence, claim)
    alignment = align(first, in_terms_of(evidence.parties, evidence.whole, claim.whole))
    return (first, labelled(alignment.claim, claim, evidence)), alignment


def _judgement(found: Entailment, alignment: Alignment) -> Judgement:
    """Correct the verifier by the alignment.

    Values that differ refute a claim only so far as the verifier finds both texts to be about one thing.
    """
    refutes = found.contradiction * found.same_matter
    supports = found.entailment * found.same_matter
    label = max(LABELS, key=found._asdict().__getitem__)
    if alignment.is_of_another_time:
        return Judgement(0.0, 0.0, label)
    if alignment.clashes:
        return Judgement(0.0, refutes + supports, label)
    is_doubted = alignment.exceeds and (alignment.has_rival or supports < _MIN_UNMATCHED)
    return Judgement(0.0 if is_doubted else supports, refutes, label)
