"""More rows for the QARAC model, labelled by the shipped models that read two texts together.

An entailment model labels pairs, the splicer draws conclusions, and the reranker vets wrong answers.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from qarac.index import Index
from qarac.inference import Reranker
from qarac.inference.encoder.geometry import unit
from qarac.inference.encoder.model import load
from qarac.inference.reranker import load_reranker
from qarac.inference.verifier import LABELS, load_verifier
from qarac.lab.datasets import publishers
from qarac.lab.datasets.cases import Case, cases
from qarac.lab.datasets.phrases import sentences_of
from qarac.lab.datasets.rows import Inference, Pair, Question, Rows
from qarac.reasoning.conclusions import Reasoner
from qarac.reasoning.splicer import Splicer
from qarac.reasoning.splices import words
from qarac.search.query import keywords_of
from qarac.store import open_store
from qarac.store.protocol import Store
from qarac.text.lexicon import STOP_WORDS
from qarac.text.words import stems

_ENCODER = "small-1"
_JUDGE = "cross-encoder/nli-MiniLM2-L6-H768"  # It knows SNLI, and is faster than the shipped judge.
_SPLICED_PAIRS = 5_000
_MIN_CONFIDENCE = 0.8
_MAX_SHARERS = 12  # A phrase in more premises than this is too common to be a middle term.
_MATCHES, _VETTED = 200, 4
_BATCH = 256


def judged(data: Path) -> Rows:
    """Pair SNLI's hypotheses with the most similar premise but their own, where the judge is sure."""
    given = publishers.nli(data, "snli_1.0_train")
    model, judge = load(_ENCODER), load_verifier(_JUDGE)
    premises = list(dict.fromkeys(pair.sentence0 for pair in given))
    vectors = unit(model.embed_texts(premises))
    for start in range(0, len(given), _BATCH):
        batch = given[start : start + _BATCH]
        cosines = model.embed_texts([pair.sentence1 for pair in batch]) @ vectors.T
        pairs = [
            (premises[second if premises[first] == pair.sentence0 else first], pair.sentence1)
            for pair, (first, second) in zip(batch, np.argsort(-cosines)[:, :2], strict=True)
        ]
        for pair, found in zip(pairs, judge.classify(pairs), strict=True):
            probability, label = max((getattr(found, label), label) for label in LABELS)
            if probability >= _MIN_CONFIDENCE:
                yield "train", Pair(*pair, label)


def spliced(rows: Sequence[tuple[str, str]]) -> Iterator[Inference]:
    """Pair premises afresh by a phrase that they share, and keep what the splicer is sure follows."""
    sharers = defaultdict(list)
    for premise in sorted({premise for row in rows for premise in row}):
        said = [word for word in words(premise) if word.isalpha() and word not in STOP_WORDS]
        for term in {*said[:1], *said[-1:]}:
            sharers[term].append(premise)
    groups = (group for group in sharers.values() if len(group) <= _MAX_SHARERS)
    known = {tuple(sorted(row)) for row in rows}
    pairs = sorted({pair for group in groups for pair in combinations(group, 2)} - known)
    pairs = random.Random(0).sample(pairs, min(len(pairs), _SPLICED_PAIRS))
    reasoner = Reasoner(Splicer())
    for start in range(0, len(pairs), _BATCH):
        batch = pairs[start : start + _BATCH]
        for pair, conclusion in zip(batch, reasoner.conclude(batch, _MIN_CONFIDENCE), strict=True):
            if conclusion.text:
                yield Inference(*pair, conclusion.text)


def everyday(data: Path) -> Rows:
    """Give the questions that `questions/gather.py` lays out the wrong passages that keywords prefer.

    Those are the mistakes that the vectors have to correct in a hybrid search.
    """
    for split in ("train", "dev"):
        for folder, asked in cases(data / f"questions-{split}").items():
            yield from ((split, row) for row in _searched(folder, asked))


def findings(data: Path) -> Rows:
    """Treat SciFact's train claims likewise, among the abstracts that no test claim cites."""
    abstracts = publishers.scifact_abstracts(data)
    tested = {key for claim in publishers.scifact_claims(data, "test") for key in claim.cited}

    def case(claim: str, key: str) -> Case:
        sentences = sentences_of(abstracts[key][1])
        return Case(claim, (max(sentences, key=lambda text: len(stems(text) & stems(claim))),))

    claims = publishers.scifact_claims(data, "train")
    asked = [case(claim.text, claim.cited[0]) for claim in claims if tested.isdisjoint(claim.cited)]
    with TemporaryDirectory() as folder:
        for key in abstracts.keys() - tested:
            Path(folder, f"{key}.txt").write_text("\n\n".join(abstracts[key]), "utf-8")
        yield from (("train", row) for row in _searched(Path(folder), asked))


def _searched(folder: Path, asked: Sequence[Case]) -> Iterator[Question]:
    reranker = load_reranker()
    with TemporaryDirectory() as location:
        with Index(location, model=_ENCODER) as index:
            index.add(folder, defer=True)
        with closing(open_store(location)) as store, store.reading():
            for case in asked:
                yield from _questions(case, store, reranker)


def _questions(case: Case, store: Store, reranker: Reranker) -> Iterator[Question]:
    """Keep the wrong passages that the reranker puts below the answer. Others may answer as well."""

    def search(text: str) -> list[tuple[bool, str]]:
        numbers = store.matching(keywords_of(text, store), _MATCHES, None)
        return [
            (case.is_answered_by(passage.text, store.files(digest)[0].path), passage.with_context)
            for digest, passage in map(store.passage, numbers)
        ]

    found = search(case.evidence[0]) if case.evidence else []
    if not (answer := next((text for is_right, text in found if is_right), None)):
        return
    wrong = [text for is_right, text in search(case.question) if not is_right][:_VETTED]
    least, *logits = reranker.logits(case.question, [answer, *wrong])
    others = tuple(text for text, logit in zip(wrong, logits, strict=True) if logit < least)
    yield from (Question(text, answer, others) for text in (case.question, *case.also))
