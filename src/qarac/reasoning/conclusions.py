"""`reason`: the best wording of what follows from two premises, if anything does."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from qarac.arguments import checked_statement
from qarac.inference.encoder.model import Model, load
from qarac.reasoning.splicer import Proposal, Splicer
from qarac.reasoning.splices import as_sentence, overlap, words
from qarac.results import Conclusion

MAX_PREMISE_CHARACTERS = 600
THRESHOLD = 0.5

_FINALISTS = 4
_FLUENCY = 0.15  # Its weight beside a candidate's expected overlap with the conclusion.
_COPULAS = ("is", "are", "was", "were")

Premises = tuple[str, str]


class Reasoner:
    """Draws conclusions. A `model`'s decoder adds its own candidate to the splicer's."""

    def __init__(self, splicer: Splicer, model: Model | None = None) -> None:
        self._splicer = splicer
        self._model = model

    def conclude(self, pairs: Sequence[Premises], threshold: float = THRESHOLD) -> list[Conclusion]:
        """Each pair is read both ways round, so that its order can't matter."""
        ordered = [(min(pair), max(pair)) for pair in pairs]
        proposals = self._splicer.propose([turn for pair in ordered for turn in (pair, pair[::-1])])
        return [
            self._conclusion(pair, one, other, threshold)
            for pair, one, other in zip(ordered, proposals[::2], proposals[1::2], strict=True)
        ]

    def _conclusion(
        self, premises: Premises, one: Proposal, other: Proposal, threshold: float
    ) -> Conclusion:
        follows = 0.0 if shares_a_predicate(premises) else (one.follows + other.follows) / 2
        chances: dict[str, float] = {}
        for proposal, pair in ((one, premises), (other, premises[::-1])):
            for splice, chance in proposal.splices.items():
                text = splice.agreeing(pair).text(pair)
                chances[text] = chances.get(text, 0) + chance / 2
        if follows < threshold or not (best := self._best(premises, chances)):
            return Conclusion(text=None, confidence=0.0)
        return Conclusion(text=best, confidence=follows)

    def _best(self, premises: Premises, chances: dict[str, float]) -> str | None:
        """The candidate that is nearest to all the likely splices, and reads well."""
        likely = [(words(text), chance) for text, chance in chances.items()]
        decoded = [as_sentence(decoded_sum(self._model, premises))] if self._model else []
        given = [words(premise) for premise in premises]
        expected = {
            text: sum(chance * overlap(said, splice) for splice, chance in likely)
            for text in (*chances, *decoded)
            if (said := words(text)) not in given
        }
        finalists = [text for text, _ in Counter(expected).most_common(_FINALISTS)]
        finalists += [text for text in decoded if text in expected]
        scores = {
            text: expected[text] + _FLUENCY * fluency
            for text, fluency in zip(finalists, self._splicer.fluency(finalists), strict=True)
        }
        return max(scores, key=scores.__getitem__, default=None)


def reason(
    premise0: str, premise1: str, *, from_vectors: bool = False, model: Model | None = None
) -> Conclusion:
    """What follows from two statements, in either order.

    Args:
        from_vectors: Give the pure `D(AE(P0) + AE(P1))`, which never declines and is often garbled.
            Its confidence is 0, since nothing judges it.
        model: The QARAC model whose decoder is used, in place of the shipped one.
    """
    premises = _checked(premise0), _checked(premise1)
    splicer, shipped = _shipped()
    if from_vectors:
        return Conclusion(text=decoded_sum(model or shipped, premises), confidence=0.0)
    model = model or shipped
    return Reasoner(splicer, model if model.has_decoder else None).conclude([premises])[0]


def decoded_sum(model: Model, premises: Premises) -> str:
    return model.decode(model.encode_answers(sorted(premises)).sum(axis=0))[0]


def shares_a_predicate(premises: Premises) -> bool:
    """ "All roses are plants" and "All ferns are plants" say nothing of roses and ferns together."""

    def predicate(premise: str) -> list[str]:
        said = words(premise)
        start = next((at + 1 for at, word in enumerate(said) if word in _COPULAS), len(said))
        return [word.removesuffix("s") for word in said[start:] if word not in ("a", "an")]

    first, second = map(predicate, premises)
    is_denied = any(words(premise)[:1] == ["no"] for premise in premises)
    return words(premises[0]) == words(premises[1]) or (
        bool(first) and first == second and not is_denied
    )


@cache
def _shipped() -> tuple[Splicer, Model]:
    return Splicer(), load()


def _checked(premise: str) -> str:
    return checked_statement("premise", premise, MAX_PREMISE_CHARACTERS)
