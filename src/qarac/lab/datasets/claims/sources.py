"""The sources of the verifier's rows. Only MultiNLI's and SciFact's labels were made by people."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from qarac.checking.judge import Statement, as_read
from qarac.inference.encoder.geometry import unit
from qarac.inference.encoder.model import load
from qarac.inference.runtime.checkpoint import ENCODER
from qarac.lab.datasets import publishers
from qarac.lab.datasets.claims import facts as made_up
from qarac.lab.datasets.mutations import as_question, as_statement, falsified, other_value, retold
from qarac.lab.datasets.phrases import NAME, sentences_of
from qarac.lab.datasets.rows import Claim, Rows, split_of
from qarac.text.sentences import sentence_spans
from qarac.text.words import stems

HELD_ARTICLES = (2, 3, 5, 7)
"""Of SQuAD's training articles, those that the verifier never trains on."""

_HELD_SUBJECTS = ("course", "river")
_MAX_CHARACTERS = 330  # Longer sentences teach no more, and cost much more.
_MIN_NEIGHBOUR_COSINE = 0.6
_FULL_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)+\b")
_NOTES = ("Notes", "Summary", "Key facts", "draft", "Revision notes", "FAQ")


def entailments(data: Path) -> Rows:
    for pair in publishers.nli(data, "multinli_1.0_train"):
        if len(pair.sentence0) <= _MAX_CHARACTERS:
            evidence, split = Statement(pair.sentence0), split_of(pair.sentence0)
            text = pair.sentence1
            claim = Statement((len(text) % 4 == 0 and as_question(text)) or text)
            yield split, as_row(evidence, claim, pair.label, "multinli")


def scifact(data: Path) -> Rows:
    """Pair each claim with its rationales, or with the likeliest sentences of an abstract with none."""
    abstracts = publishers.scifact_abstracts(data)
    for claim in publishers.scifact_claims(data, "train"):
        for key in claim.cited:
            title, text = abstracts[key]
            sentences = sentences_of(text)
            label, numbers = claim.evidence.get(key, ("neutral", ()))
            by_overlap = sorted(sentences, key=lambda s: -len(stems(s) & stems(claim.text)))
            chosen = [sentences[number] for number in numbers if number < len(sentences)]
            pairs = [(sentence, label) for sentence in chosen or by_overlap[:2]]
            pairs += [(s, "neutral") for s in by_overlap[-1:] if chosen and s not in chosen]
            for sentence, name in pairs:
                evidence = Statement(sentence, (title,))
                yield split_of(key), as_row(evidence, Statement(claim.text), name, "scifact")


def restatements(data: Path) -> Rows:
    """Pair Wikipedia's sentences with claims made from SQuAD's questions, which are worded afresh."""
    rng = random.Random(0)
    for number, (title, paragraphs) in enumerate(publishers.squad_articles(data)):
        split = "dev" if number in HELD_ARTICLES else "train"
        asked = [
            (entry, paragraph["context"])
            for paragraph in paragraphs
            for entry in paragraph["qas"]
            if entry["answers"]
        ]
        alike = defaultdict(list)
        for entry, _ in asked:
            alike[_opening(entry["question"])].append(entry["answers"][0]["text"])
        for entry, text in asked:
            question, answer = entry["question"], entry["answers"][0]
            start, end = next(s for s in sentence_spans(text) if s[1] > answer["answer_start"])
            sentence, true = text[start:end], as_statement(question, answer["text"])
            asks_much = len(stems(question) - stems(f"{title} {sentence}")) > 5
            if not true or len(sentence) > _MAX_CHARACTERS or asks_much:
                continue
            wrong = _wrong_answer(answer["text"], alike[_opening(question)], sentence, rng)
            false = [*falsified(true, sentence, rng), wrong and as_statement(question, wrong)]
            claims = [(true, "entailment")] * (rng.random() < 0.7)
            claims += [(claim, "contradiction") for claim in false[-2:] if claim]
            others = [
                s
                for s in sentences_of(text)
                if answer["text"] not in s and len(s) <= _MAX_CHARACTERS
            ]
            for claim, label in claims:
                evidence, stated = _placed(sentence, claim, title, rng)
                yield split, as_row(evidence, stated, label, "restatements")
            if others and claims and rng.random() < 0.5:
                nearest = max(others, key=lambda other: len(stems(other) & stems(question)))
                evidence, stated = _placed(nearest, rng.choice(claims)[0], title, rng)
                yield split, as_row(evidence, stated, "apart", "restatements")


def neighbours(data: Path) -> Rows:
    """Label the most alike sentences of consistent text as no conflict, and falsified copies as one."""
    rng = random.Random(0)
    for split, statements in _wikipedia(data).items():
        for first, second in nearest_pairs(statements):
            if rng.random() < 0.25:
                second = Statement(second.text, (rng.choice(_NOTES),))
            yield split, as_row(first, second, "apart", "neighbours")
            if rng.random() < 0.2 and (false := [*falsified(first.text, first.text, rng)]):
                pair = _placed(first.text, rng.choice(false), first.context[0], rng)
                yield split, as_row(*pair, "contradiction", "neighbours")


def copies(data: Path) -> Rows:
    """Make true copies of sentences beside false ones. With only the false, any copy would look false."""
    rng = random.Random(0)
    for split, statements in _wikipedia(data).items():
        for before, row in pairwise(statements):
            true = retold(row.text, rng)
            pairs = [(row.text, true, "entailment")]
            if len(true) < 0.8 * len(row.text) and rng.random() < 0.3:
                pairs.append((true, row.text, "neutral"))
            false = [*falsified(true, row.text, rng), *_misnamed(true, before.text, rng)]
            if false and rng.random() < 0.6:
                pairs.append((row.text, rng.choice(false), "contradiction"))
            for evidence, claim, label in pairs:
                pair = _placed(evidence, claim, row.context[0], rng)
                yield split, as_row(*pair, label, "copies")


def facts(data: Path) -> Rows:
    for kind, pair in made_up.generated():
        yield "dev" if kind in _HELD_SUBJECTS else "train", as_row(*pair, "facts")


def _wikipedia(data: Path) -> dict[str, list[Statement]]:
    """Return each split's sentences, in order and under their titles."""
    held: dict[str, list[Statement]] = defaultdict(list)
    for number, (title, paragraphs) in enumerate(publishers.squad_articles(data)):
        held["dev" if number in HELD_ARTICLES else "train"] += [
            Statement(sentence, (title,))
            for paragraph in paragraphs
            for sentence in sentences_of(paragraph["context"])
        ]
    for entry in publishers.nq(data):
        gold = entry["nq_annotated_gold"]
        held["train"] += [Statement(s, (gold["title"],)) for s in sentences_of(gold["long_answer"])]
    return {
        split: [row for row in dict.fromkeys(found) if 30 < len(row.text) <= _MAX_CHARACTERS]
        for split, found in held.items()
    }


def as_row(evidence: Statement, claim: Statement, label: str, origin: str) -> Claim:
    return Claim(*as_read(evidence, claim)[0], label, origin)


def _placed(
    sentence: str, claim: str, title: str, rng: random.Random
) -> tuple[Statement, Statement]:
    """Give a claim its context: none as if typed, the evidence's own document, or another."""
    context = rng.choice([(), (title,), (rng.choice(_NOTES),)])
    return Statement(sentence, (title,)), Statement(claim, context)


def nearest_pairs(statements: Sequence[Statement]) -> Iterator[tuple[Statement, Statement]]:
    vectors = unit(load(ENCODER).embed_texts([row.text for row in statements]))
    for number, vector in enumerate(vectors):
        cosines = vectors @ vector
        for other in np.argsort(-cosines)[1:3]:
            if _MIN_NEIGHBOUR_COSINE < cosines[other] < 0.95:
                yield statements[number], statements[other]


def _misnamed(sentence: str, other: str, rng: random.Random) -> Iterator[str]:
    """Swap a name of the sentence for one of the other sentence's, if both have any."""
    names, others = (list(_FULL_NAME.finditer(text)) for text in (sentence, other))
    rivals = [name[0] for name in others if not stems(name[0]) & stems(sentence)]
    if names and rivals:
        start, end = rng.choice(names).span()
        yield sentence[:start] + rng.choice(rivals) + sentence[end:]


def _wrong_answer(answer: str, alike: list[str], sentence: str, rng: random.Random) -> str | None:
    token = r"\d+(?:[.,]\d+)*|\w+"
    changed = re.sub(token, lambda word: other_value(word[0], rng) or word[0], answer)
    if changed != answer:
        return changed
    names = [name for name in alike if NAME.fullmatch(name) and not stems(name) & stems(sentence)]
    return rng.choice(names) if names and NAME.fullmatch(answer) else None


def _opening(question: str) -> str:
    first, second, *_ = [*question.lower().split(), ""]
    return first if first in ("who", "where") else f"{first} {second}"
