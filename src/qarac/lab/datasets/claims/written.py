"""The judge's rows: model-written claims on manuals and contracts, and those documents' own look-alikes."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path

from qarac.checking.judge import Statement
from qarac.checking.statements import statements_of
from qarac.documents import read
from qarac.indexing.passages import split as split_passages
from qarac.inference.runtime.checkpoint import ENTAILMENT
from qarac.inference.verifier import load_verifier
from qarac.lab.datasets.cases import bare
from qarac.lab.datasets.claims.sources import as_row, nearest_pairs
from qarac.lab.datasets.files import rows
from qarac.lab.datasets.rows import Claim, Rows
from qarac.store.records import File
from qarac.text.questions import is_polar
from qarac.text.words import content_stems

_LABELS = {"supported": "entailment", "refuted": "contradiction", "unknown": "neutral"}
_MAX_CHARACTERS = 260  # Of a look-alike. Longer ones teach no more, and cost much more.
_TERSE_WORDS = 10
_MAX_STATEMENTS = 120  # Of each file, among which look-alikes are sought.


@dataclass(frozen=True)
class Written:
    """A line of `claims.jsonl`, which `questions/README.md` describes."""

    corpus: str
    file: str
    claim: str
    verdict: str
    evidence: Sequence[str]
    heading: str


def written_claims(data: Path) -> Rows:
    rng = random.Random(0)
    for split, case, found in _cases(data):
        texts = [bare(statement.text) for statement in found]
        near = [at for at, text in enumerate(texts) if bare(case.evidence[0]) in text]
        if len(near) == 1:
            yield from ((split, row) for row in _rows(case, found, near[0], rng))


def look_alikes(data: Path) -> Rows:
    """Take each collection to be consistent, and keep the similar pairs that a stock model finds opposed."""
    stock = load_verifier(ENTAILMENT)
    for (split, _), cases in groupby(_cases(data), lambda row: (row[0], row[1].corpus)):
        files = {case.file: found for _, case, found in cases}
        short = (
            [one for one in found if len(one.whole) < _MAX_CHARACTERS] for found in files.values()
        )
        chosen = {one.text: one for found in short for one in found[:_MAX_STATEMENTS]}
        pairs = list(nearest_pairs(list(chosen.values())))[:: 2 if split == "train" else 20]
        alike = [as_row(*pair, "consistent", "look_alikes") for pair in pairs]
        judged = stock.classify([(row.evidence, row.claim) for row in alike])
        yield from (
            (split, row) for row, by in zip(alike, judged, strict=True) if by.contradiction > 0.3
        )


def _cases(data: Path) -> Iterator[tuple[str, Written, Sequence[Statement]]]:
    for split in ("train", "dev"):
        folder = data / f"questions-{split}"
        for case in rows(folder / "claims.jsonl", lambda row: Written(**row), encoding="utf-8"):
            yield split, case, _statements(folder / "documents" / case.corpus / case.file)


@cache
def _statements(path: Path) -> Sequence[Statement]:
    passages = split_passages(read(path))
    found = statements_of(passages, (File(path, "."),), [()] * len(passages))
    return [row.statement for row in found]


def _rows(
    case: Written, found: Sequence[Statement], at: int, rng: random.Random
) -> Iterator[Claim]:
    """Pair a claim with its evidence, and sometimes the other way round, or with a likely distractor."""
    label, noted = _LABELS[case.verdict], Statement(case.claim, (case.heading,))
    is_asked = is_polar(case.claim)
    claim = noted if not is_asked and rng.random() < 0.3 else Statement(case.claim)
    widens = rng.random() < 0.12
    run = found[max(0, at - widens) : at + len(case.evidence)]
    evidence = replace(run[0], text=" ".join(statement.text for statement in run))
    is_terse = len(case.claim.split()) <= _TERSE_WORDS and case.corpus == "invented"
    yield as_row(evidence, claim, label, "terse" if is_terse else "written")
    if not is_asked and len(case.evidence) == 1 and rng.random() < 0.3:
        back = label if label == "contradiction" else "consistent"
        yield as_row(noted, found[at], back, "reversed")
    if label != "contradiction" and rng.random() < 0.3:
        wanted = content_stems(case.claim)
        others = (one for one in found[max(0, at - 40) : at + 40] if one not in run)
        if rival := max(
            others, key=lambda one: len(wanted & content_stems(one.text)), default=None
        ):
            yield as_row(rival, claim, "neutral" if label == "neutral" else "consistent", "rivals")
