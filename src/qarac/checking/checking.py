"""`check`: what the documents make of a claim."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from qarac.arguments import checked_statement
from qarac.checking.judge import Judge, Judgement, Statement
from qarac.checking.statements import Stated, links_in, stored_statements
from qarac.inference import Reranker
from qarac.inference.resolver import Resolver
from qarac.results import Check, Source, Verdict
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval
from qarac.text.words import content_stems

MAX_CLAIM_CHARACTERS = 1000
THRESHOLDS = 0.75, 0.84
"""The probabilities that it takes to support a claim, and to refute one."""
PRONOUN_THRESHOLD = 0.6  # Lower than for rewriting: an unresolved pronoun misleads too.
FOREIGN = "qarac can't tell: the verifier knows only English, and the claim or its evidence is not."

_VERDICTS: tuple[Verdict, ...] = ("unknown", "supported", "refuted", "disputed")
_MAX_PASSAGES = 6
_MAX_SENTENCES, _MAX_WIDENED = 3, 1
# A sentence's relevance is the mean of its cosine to the claim and its share of the claim's words.
_MIN_RELEVANCE = 0.28
_RELEVANCE_MARGIN = 0.25  # How far it may fall behind the best sentence's.
_RELEVANCE_CAP = 0.8  # More comes only of repeating the claim, and must not push others out.
_MIN_SUSPICION = 0.25
_DISPUTE_MARGIN = 0.08  # A side this much less sure than the other makes no dispute.


class CheckingModels(NamedTuple):
    """The models that compare statements. Each loads when first used."""

    judge: Judge
    resolver: Resolver
    reranker: Callable[[], Reranker | None]
    threads: int


class Side(NamedTuple):
    """The sentences for a claim, or against it, and the confidence in the best of them."""

    confidence: float
    sources: tuple[Source, ...]


Finding = tuple[Stated, Judgement]


def checked_claim(claim: str) -> str:
    advice = ". Check a longer text as a draft."
    return checked_statement("claim", claim, MAX_CLAIM_CHARACTERS, advice)


def check_statement(
    retrieval: Retrieval, models: CheckingModels, claim: str, drafted: Stated | None = None
) -> Check:
    """Judge a claim by what the retrieval finds. If it comes from a draft, `drafted` is its place there."""
    found = findings_in(retrieval, retrieval.top(_MAX_PASSAGES), models, claim, drafted)
    if sides(found, *THRESHOLDS)[0].sources:
        found = [(row, _reversed(models.judge, row.statement, claim, was)) for row, was in found]
    pro, con = sides(found, *THRESHOLDS)
    is_unread = not (pro.sources or con.sources) and retrieval.meets_another_language()
    return Check(
        claim=claim,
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
    """Judge the sentences that bear most on the claim. If none settles it, the best get their neighbours."""
    if retrieval.query.is_foreign:
        return []
    english = [evidence for evidence in passages if not evidence.is_foreign]
    links = links_in(models.resolver, [evidence.passage for evidence in english])
    stated = [
        row
        for evidence, found in zip(english, links, strict=True)
        for row in stored_statements(retrieval.store, evidence, found)
        if not (row.is_apart_from(drafted) if drafted else row.is_apart_from_claim(claim))
    ]
    headings = drafted.statement.context if drafted else ()

    def claimed(evidence: Statement) -> Statement:
        """A draft's heading counts where it parallels the evidence's: "Paris shop", "Rome shop"."""
        theirs = content_stems(" ".join(evidence.context))
        return Statement(claim, tuple(one for one in headings if content_stems(one) & theirs))

    def judged(rows: Sequence[Stated]) -> list[Finding]:
        found = models.judge.judge([(row.statement, claimed(row.statement)) for row in rows])
        return list(zip(rows, found, strict=True))

    findings = judged(chosen := _most_relevant(retrieval, stated))
    if any(side.sources for side in sides(findings, *THRESHOLDS)):
        return findings
    widened = {row.widened(stated) for row in chosen[:_MAX_WIDENED]} - set(chosen)
    return findings + judged(sorted(widened, key=lambda row: row.sentence.start))


def _reversed(judge: Judge, evidence: Statement, claim: str, judged: Judgement) -> Judgement:
    """Judge again with the claim as the evidence, since a short sentence often says too little to refute."""
    if len(evidence.whole) >= len(claim) or judged.refutes < _MIN_SUSPICION:
        return judged
    (back,) = judge.judge([(Statement(claim), evidence)])
    return judged._replace(refutes=back.refutes)


def _most_relevant(retrieval: Retrieval, stated: Sequence[Stated]) -> list[Stated]:
    cosines = retrieval.similarities([row.statement.whole for row in stated])
    texts = (" ".join([*row.statement.context, row.statement.whole]) for row in stated)
    coverages = map(retrieval.query.coverage, texts)
    relevance = [(cosine + share) / 2 for cosine, share in zip(cosines, coverages, strict=True)]
    least = max(_MIN_RELEVANCE, min(_RELEVANCE_CAP, max(relevance, default=0)) - _RELEVANCE_MARGIN)
    ranked = sorted(zip(relevance, stated, strict=True), key=lambda pair: -pair[0])
    return [row for score, row in ranked[:_MAX_SENTENCES] if score >= least]


def sides(found: Sequence[Finding], to_support: float, to_refute: float) -> tuple[Side, Side]:
    """Return the side that supports the claim, and the side that refutes it."""
    best = max((max(judged.supports, judged.refutes) for _, judged in found), default=0.0)

    def side(rows: Iterable[tuple[Stated, float, float]], threshold: float) -> Side:
        least = max(threshold, best - _DISPUTE_MARGIN)
        sure = [(p, row) for row, p, opposite in rows if p >= least and p > opposite]
        sure.sort(key=lambda pair: -pair[0])
        return Side(sure[0][0] if sure else 0.0, tuple(at for _, row in sure for at in row.sources))

    return (
        side(((row, judged.supports, judged.refutes) for row, judged in found), to_support),
        side(((row, judged.refutes, judged.supports) for row, judged in found), to_refute),
    )
