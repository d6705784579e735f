"""`check`: what the documents make of a claim."""

from collections.abc import Iterable, Sequence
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
_MAX_PASSAGES = 6
_MAX_SENTENCES = 6
# A sentence's relevance is the mean of its cosine to the claim and its share of the claim's words.
_MIN_RELEVANCE = 0.4
_RELEVANCE_MARGIN = 0.25  # How far it may fall behind the best sentence's.
_RELEVANCE_CAP = 0.8  # More comes only of repeating the claim, and must not push others out.
_DISPUTE_MARGIN = 0.1  # A side this much less sure than the other makes no dispute.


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


def check(retrieval: Retrieval, models: CheckingModels, drafted: Stated | None = None) -> Check:
    """Check the retrieval's query as a claim. If it comes from a draft, `drafted` is its place there."""
    text = retrieval.query.text
    found = findings_in(retrieval, retrieval.top(_MAX_PASSAGES), models, text, drafted)
    if any(judgement.supports >= THRESHOLD for _, judgement in found):
        claim = drafted.statement if drafted else Statement(text)
        found = [(row, _reversed(models.judge, row.statement, claim, was)) for row, was in found]
    pro, con = sides(found, THRESHOLD)
    is_unread = not (pro.sources or con.sources) and retrieval.meets_another_language()
    return Check(
        claim=text,
        verdict=_VERDICTS[bool(pro.sources) + 2 * bool(con.sources)],
        confidence=min(filter(None, (pro.confidence, con.confidence)), default=0.0),
        sources=pro.sources + con.sources,
        supporting=pro.sources,
        refuting=con.sources,
        notices=(FOREIGN,) * is_unread + retrieval.ranking(_MAX_PASSAGES).notices,
    )


def findings_in(
    retrieval: Retrieval,
    passages: Sequence[Evidence],
    models: CheckingModels,
    claim: str,
    drafted: Stated | None = None,
) -> list[Finding]:
    """Return the passages' sentences that bear most on the claim, each with its judgement."""
    if retrieval.query.is_foreign:
        return []
    english = [evidence for evidence in passages if not evidence.is_foreign]
    links = links_in(models.resolver, [evidence.passage for evidence in english])
    stated = [
        row
        for evidence, found in zip(english, links, strict=True)
        for row in statements(evidence, stored_subject(retrieval.store, evidence.files[0]), found)
        if not (row.is_apart_from(drafted) if drafted else row.is_apart_from_claim(claim))
    ]
    cosines = retrieval.similarities([row.statement.text for row in stated])
    texts = (" ".join([*row.statement.context, row.statement.text]) for row in stated)
    coverages = map(retrieval.query.coverage, texts)
    relevance = [(cosine + share) / 2 for cosine, share in zip(cosines, coverages, strict=True)]
    least = max(_MIN_RELEVANCE, min(_RELEVANCE_CAP, max(relevance, default=0)) - _RELEVANCE_MARGIN)
    ranked = sorted(zip(relevance, stated, strict=True), key=lambda pair: -pair[0])
    chosen = [row for score, row in ranked[:_MAX_SENTENCES] if score >= least]
    claimed = drafted.statement if drafted else Statement(claim)
    judged = models.judge.judge([(row.statement, claimed) for row in chosen])
    return list(zip(chosen, judged, strict=True))


def _reversed(judge: Judge, evidence: Statement, claim: Statement, judged: Judgement) -> Judgement:
    """Judge again with the claim as the evidence, since a short sentence often says too little to refute."""
    if len(evidence.text) >= len(claim.text) or judged.label != "contradiction":
        return judged
    (back,) = judge.judge([(claim, evidence)])
    return judged._replace(refutes=back.refutes)


def sides(found: Sequence[Finding], threshold: float) -> tuple[Side, Side]:
    """Return the side that supports the claim, and the side that refutes it."""
    best = max((max(judged.supports, judged.refutes) for _, judged in found), default=0.0)
    least = max(threshold, best - _DISPUTE_MARGIN)

    def side(rows: Iterable[tuple[Stated, float, float]]) -> Side:
        sure = [(p, row) for row, p, opposite in rows if p >= least and p > opposite]
        sure.sort(key=lambda pair: -pair[0])
        return Side(sure[0][0] if sure else 0.0, tuple(at for _, row in sure for at in row.sources))

    supporting = side((row, judged.supports, judged.refutes) for row, judged in found)
    return supporting, side((row, judged.refutes, judged.supports) for row, judged in found)
