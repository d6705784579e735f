"""`check`: what the documents make of a claim."""

from collections.abc import Sequence
from typing import NamedTuple

from qarac.arguments import checked_statement
from qarac.checking.judge import Judge, Judgement, Statement
from qarac.checking.statements import Stated, links_in, statements, stored_subject
from qarac.inference.resolver import Resolver
from qarac.results import Check, Source, Verdict
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval

MAX_CLAIM_CHARACTERS = 1000
THRESHOLD = 0.5
PRONOUN_THRESHOLD = 0.6  # Lower than for rewriting: an unresolved pronoun misleads too.
FOREIGN = "qarac can't tell: the verifier knows only English, and the claim or its evidence is not."

_VERDICTS: tuple[Verdict, ...] = ("unknown", "supported", "refuted", "disputed")
_PASSAGES = 6
_SENTENCES = 6
_RELEVANT = 0.4  # The least mean of a sentence's cosine to the claim, and its share of its words.
_LAG = 0.25  # How far that may fall behind the best sentence's.
_FULL_RELEVANCE = (
    0.8  # More comes of repeating the claim's words, and leaves no other further behind.
)
_OUTWEIGHED = 0.1  # A side this much less sure than the other makes no dispute.


class CheckingModels(NamedTuple):
    """The models that compare statements. Each loads when first used."""

    judge: Judge
    resolver: Resolver


class Side(NamedTuple):
    """The sentences for a claim, or against it, and the confidence in the best of them."""

    confidence: float
    sources: tuple[Source, ...]


Finding = tuple[Stated, Judgement]


def checked_claim(claim: str) -> str:
    advice = ". Check a longer text as a draft."
    return checked_statement("claim", claim, MAX_CLAIM_CHARACTERS, advice)


def check(retrieval: Retrieval, checkers: CheckingModels, drafted: Stated | None = None) -> Check:
    """The claim is the retrieval's query. `drafted` is the same, where it stands in a draft."""
    found = findings(retrieval, checkers, drafted)
    if any(judgement.supports >= THRESHOLD for _, judgement in found):
        claim = drafted.statement if drafted else Statement(retrieval.query.text)
        found = [(row, _reversed(checkers.judge, row.statement, claim, own)) for row, own in found]
    pro, con = sides(found, THRESHOLD)
    is_unread = not (pro.sources or con.sources) and retrieval.meets_another_language()
    return Check(
        claim=retrieval.query.text,
        verdict=_VERDICTS[bool(pro.sources) + 2 * bool(con.sources)],
        confidence=min(filter(None, (pro.confidence, con.confidence)), default=0.0),
        sources=pro.sources + con.sources,
        supporting=pro.sources,
        refuting=con.sources,
        notices=(FOREIGN,) * is_unread + retrieval.ranking(_PASSAGES).notices,
    )


def findings(
    retrieval: Retrieval, checkers: CheckingModels, drafted: Stated | None = None
) -> list[Finding]:
    """The sentences that bear most on the claim, each with the verifier's judgement."""
    return findings_in(retrieval, retrieval.top(_PASSAGES), checkers, retrieval.query.text, drafted)


def findings_in(
    retrieval: Retrieval,
    passages: Sequence[Evidence],
    checkers: CheckingModels,
    claim: str,
    drafted: Stated | None = None,
) -> list[Finding]:
    """Those of some passages."""
    if retrieval.query.is_foreign:
        return []
    leading = [found for found in passages if not found.is_foreign]
    links = links_in(checkers.resolver, [evidence.passage for evidence in leading])
    stated = [
        row
        for evidence, found in zip(leading, links, strict=True)
        for row in statements(evidence, stored_subject(retrieval.store, evidence.files[0]), found)
        if not (row.is_apart_from(drafted) if drafted else row.is_apart_from_claim(claim))
    ]
    cosines = retrieval.similarities([row.statement.text for row in stated])
    relevance = [
        (cosine + retrieval.query.coverage(" ".join([*row.statement.context, row.statement.text])))
        / 2
        for row, cosine in zip(stated, cosines, strict=True)
    ]
    least = max(_RELEVANT, min(_FULL_RELEVANCE, max(relevance, default=0)) - _LAG)
    ranked = sorted(zip(relevance, stated, strict=True), key=lambda pair: -pair[0])
    chosen = [row for score, row in ranked[:_SENTENCES] if score >= least]
    claimed = drafted.statement if drafted else Statement(claim)
    judged = checkers.judge.judge([(row.statement, claimed) for row in chosen])
    return list(zip(chosen, judged, strict=True))


def _reversed(
    verifier: Judge, evidence: Statement, claim: Statement, judged: Judgement
) -> Judgement:
    """A short sentence often says too little to refute a claim that would itself refute it."""
    if len(evidence.text) >= len(claim.text) or judged.label != "contradiction":
        return judged
    (back,) = verifier.judge([(claim, evidence)])
    return judged._replace(refutes=back.refutes)


def sides(found: Sequence[Finding], threshold: float) -> tuple[Side, Side]:
    """For and against."""
    chances = [(row, (judgement.supports, judgement.refutes)) for row, judgement in found]
    least = max(threshold, max((max(both) for _, both in chances), default=0.0) - _OUTWEIGHED)

    def side(which: int) -> Side:
        sure = [
            (p[which], row) for row, p in chances if p[which] >= least and p[which] > p[1 - which]
        ]
        sure.sort(key=lambda pair: -pair[0])
        return Side(sure[0][0] if sure else 0.0, tuple(at for _, row in sure for at in row.sources))

    return side(0), side(1)
