"""`reason`: the best wording of what follows from two premises, if anything does."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial

from qarac.arguments import checked_statement
from qarac.inference.encoder.model import Model, load
from qarac.reasoning.splicer import Proposal, Splicer
from qarac.reasoning.splices import as_sentence, overlap, words
from qarac.results import Conclusion
from qarac.text.lexicon import word_set

MAX_PREMISE_CHARACTERS = 600
THRESHOLD = 0.5

_MAX_FINALISTS = 4
_FLUENCY_WEIGHT = 0.15  # Beside a candidate's expected overlap with the conclusion.
_COPULAS = word_set("copulas")

Premises = tuple[str, str]


class Reasoner:
    """Draws conclusions. A `model`'s decoder adds its own candidate to the splicer's."""

    def __init__(self, splicer: Splicer, model: Model | None = None) -> None:
        self._splicer = splicer
        self._model = model

    def conclude(self, pairs: Sequence[Premises], threshold: float = THRESHOLD) -> list[Conclusion]:
        """Draw a conclusion from each pair, reading it both ways round so that its order can't matter."""
        ordered = [(min(pair), max(pair)) for pair in pairs]
        proposals = self._splicer.propose([turn for pair in ordered for turn in (pair, pair[::-1])])
        return [
            self._conclusion(pair, forward, back, threshold)
            for pair, forward, back in zip(ordered, proposals[::2], proposals[1::2], strict=True)
        ]

    def _conclusion(
        self, premises: Premises, forward: Proposal, back: Proposal, threshold: float
    ) -> Conclusion:
        follows = 0.0 if shares_a_predicate(premises) else (forward.follows + back.follows) / 2
        wordings: dict[str, float] = {}
        for proposal, pair in ((forward, premises), (back, premises[::-1])):
            for splice, probability in proposal.splices.items():
                text = splice.agreeing(pair).text(pair)
                wordings[text] = wordings.get(text, 0) + probability / 2
        if follows < threshold or not (best := self._best(premises, wordings)):
            return Conclusion(text=None, confidence=0.0)
        return Conclusion(text=best, confidence=follows)

    def _best(self, premises: Premises, wordings: dict[str, float]) -> str | None:
        """Choose the wording that overlaps most with all the likely splices, and that reads well."""
        likely = [(words(text), p) for text, p in wordings.items()]
        decoded = [as_sentence(decoded_sum(self._model, premises))] if self._model else []
        given = [words(premise) for premise in premises]
        expected = {
            text: sum(p * overlap(said, splice) for splice, p in likely)
            for text in (*wordings, *decoded)
            if (said := words(text)) not in given
        }
        finalists = [text for text, _ in Counter(expected).most_common(_MAX_FINALISTS)]
        finalists += [text for text in decoded if text in expected]
        scores = {
            text: expected[text] + _FLUENCY_WEIGHT * fluency
            for text, fluency in zip(finalists, self._splicer.fluency(finalists), strict=True)
        }
        return max(scores, key=scores.__getitem__, default=None)


def reason(
    premise0: str, premise1: str, *, from_vectors: bool = False, model: Model | None = None
) -> Conclusion:
    """Return what follows from two statements, in either order. Its text is None if nothing does.

    Args:
        premise0, premise1: The two statements, of at most 600 characters each.
        from_vectors: Give the pure `D(AE(P0) + AE(P1))`, which never declines and is often garbled.
            Its confidence is 0, since nothing judges it.
        model: The QARAC model whose decoder is used, in place of the shipped one.
    """
    checked = partial(checked_statement, "premise")
    premises = checked(premise0, MAX_PREMISE_CHARACTERS), checked(premise1, MAX_PREMISE_CHARACTERS)
    splicer, shipped = _shipped()
    model = model or shipped
    if from_vectors:
        return Conclusion(text=decoded_sum(model, premises), confidence=0.0)
    return Reasoner(splicer, model if model.has_decoder else None).conclude([premises])[0]


def decoded_sum(model: Model, premises: Premises) -> str:
    return model.decode(model.encode_answers(sorted(premises)).sum(axis=0))[0]


def shares_a_predicate(premises: Premises) -> bool:
    """Whether premises only share a predicate, as "Roses are plants" and "Ferns are plants" do."""

    def predicate(premise: str) -> list[str]:
        said = words(premise)
        start = next((at + 1 for at, word in enumerate(said) if word in _COPULAS), len(said))
        return [word.removesuffix("s") for word in said[start:] if word not in ("a", "an")]

    first, second = map(predicate, premises)
    is_denied = any(words(premise)[:1] == ["no"] for premise in premises)
    is_repeated = words(premises[0]) == words(premises[1])
    return is_repeated or (bool(first) and first == second and not is_denied)


@cache
def _shipped() -> tuple[Splicer, Model]:
    return Splicer(), load()
