"""The documents that bear on a question, and so the ones in which a follow-up looks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from qarac.results import Answer, DocumentHits, Hit, Source
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval
from qarac.store.records import File

MAX_DOCUMENTS = 20

_MAX_SNIPPETS = 3
_DEPTH = 200
# Vectors give every passage some score. Below this share of the best one, it is about something else.
_MIN_SCORE_SHARE = 0.55


def documents(retrieval: Retrieval, answer: Answer) -> tuple[DocumentHits, ...]:
    """List the documents that the answer cites, and then the other relevant ones by their best passage."""
    cited = [source for one in (answer, *answer.alternatives) for source in one.sources]
    quoted = cited if answer.kind != "excerpt" or answer.is_sentence else []
    leading = retrieval.top(_DEPTH)
    found = _by_file(one for one in leading if one.score >= _MIN_SCORE_SHARE * leading[0].score)

    order = list(dict.fromkeys(source.document for source in cited))
    # The second step of an inference may have nothing of the question in it.
    if missing := set(order) - {file.id for files in found for file in files}:
        further = retrieval.among(file for file in retrieval.store.files() if file.id in missing)
        found |= _by_file(further.top(_DEPTH))
    rank = {id: number for number, id in enumerate(order)}
    chosen = sorted(found, key=lambda files: rank.get(files[0].id, len(rank)))[:MAX_DOCUMENTS]
    return tuple(
        DocumentHits(
            id=files[0].id, path=str(files[0].path), hits=_snippets(retrieval, found[files], quoted)
        )
        for files in chosen
    )


def _by_file(passages: Iterable[Evidence]) -> dict[tuple[File, ...], list[Evidence]]:
    grouped: dict[tuple[File, ...], list[Evidence]] = {}
    for evidence in passages:
        grouped.setdefault(evidence.files, []).append(evidence)
    return grouped


def _snippets(
    retrieval: Retrieval, passages: Sequence[Evidence], cited: Sequence[Source]
) -> tuple[Hit, ...]:
    """Return a file's best hits. A passage that gives the answer comes first, with that sentence quoted."""

    def citation(evidence: Evidence) -> Source | None:
        passage, document = evidence.passage, evidence.files[0].id
        inside = range(passage.start, passage.end)
        return next((at for at in cited if at.document == document and at.start in inside), None)

    chosen = sorted(passages, key=lambda evidence: citation(evidence) is None)[:_MAX_SNIPPETS]
    return tuple(
        replace(hit, source=citation(evidence) or hit.source)
        for evidence, hit in zip(chosen, map(retrieval.hit, chosen), strict=True)
    )
