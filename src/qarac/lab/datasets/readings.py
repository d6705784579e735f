"""Questions with their passages: to learn to read them as the default reader does, and to ask them."""

import random
from collections.abc import Iterator
from pathlib import Path

from qarac.inference.reader import load_reader
from qarac.lab.datasets import publishers
from qarac.lab.datasets.files import Record
from qarac.lab.datasets.rows import Asked, Read, Rows, split_of
from qarac.text.questions import as_question
from qarac.text.sentences import sentence_spans

_SQUAD_READ = 2600
_UNANSWERED = 5  # One question in this many is also read against a passage that follows its own.


def readings(data: Path) -> Rows:
    """Labelled by the default reader, which makes training on them a distillation."""
    teacher = load_reader()
    for origin, found in (("squad", _squad_passages(data)), ("nq", _nq_passages(data))):
        others = zip(found[::_UNANSWERED], found[7::_UNANSWERED], strict=False)
        for question, passage in [*found, *((own[0], other[1]) for own, other in others)]:
            if span := teacher.read(question, passage):
                row = Read(question, passage, span.start, span.end, round(span.margin, 2), origin)
                yield split_of(question, 20), row


def asked(data: Path) -> Rows:
    """Each of SQuAD's and NQ's questions, after the sentence that answers it."""
    for entry in publishers.squad(data):
        for question, start in _answered(entry):
            sentence = _around(entry["context"], start, 0, 0)
            yield split_of(entry["context"]), Asked(sentence, question)
    for entry in publishers.nq(data):
        text = entry["ctxs"][0]["text"]
        if (start := text.find(entry["answers"][0])) >= 0:
            yield split_of(text), Asked(_around(text, start, 0, 0), as_question(entry["question"]))


def _squad_passages(data: Path) -> list[tuple[str, str]]:
    """A few sentences around each answer teach nearly as much as its paragraph, in half the time."""
    chance = random.Random(0)
    found = [
        (question, _around(entry["context"], start, chance.randint(0, 1), chance.randint(0, 1)))
        for entry in publishers.squad(data)
        for question, start in _answered(entry)
    ]
    kept = sorted(chance.sample(range(len(found)), min(len(found), _SQUAD_READ)))
    return [found[row] for row in kept]


def _nq_passages(data: Path) -> list[tuple[str, str]]:
    return [
        (
            as_question(entry["question"]),
            " ".join("{title} {text}".format(**entry["ctxs"][0]).split()),
        )
        for entry in publishers.nq(data)
    ]


def _answered(entry: Record) -> Iterator[tuple[str, int]]:
    return (
        (one["question"].strip(), one["answers"][0]["answer_start"])
        for one in entry["qas"]
        if one["answers"]
    )


def _around(text: str, offset: int, before: int, after: int) -> str:
    spans = sentence_spans(text)
    at = next((row for row, (_, end) in enumerate(spans) if offset < end), len(spans) - 1)
    run = spans[max(0, at - before) : at + after + 1]
    return " ".join(text[run[0][0] : run[-1][1]].split())
