"""Questions with their passages, to train the small reader and the question writer."""

import random
from collections.abc import Iterator
from pathlib import Path

from qarac.inference.reader import load_reader
from qarac.lab.datasets import publishers
from qarac.lab.datasets.files import Record
from qarac.lab.datasets.rows import Asked, Read, Rows, split_of
from qarac.text.questions import as_question
from qarac.text.sentences import sentence_spans

_MAX_SQUAD_ROWS = 2600
_UNANSWERED = 5  # One question in this many is also read against a passage that follows its own.


def readings(data: Path) -> Rows:
    """Label passages with the default reader, which makes training on them a distillation."""
    teacher = load_reader()
    for origin, found in (("squad", _squad_passages(data)), ("nq", _nq_passages(data))):
        others = zip(found[::_UNANSWERED], found[7::_UNANSWERED], strict=False)
        for question, passage in [*found, *((pair[0], other[1]) for pair, other in others)]:
            if span := teacher.read(question, passage):
                row = Read(question, passage, span.start, span.end, round(span.margin, 2), origin)
                yield split_of(question, 20), row


def asked(data: Path) -> Rows:
    """Pair each question of SQuAD and NQ with the sentence that answers it."""
    for entry in publishers.squad(data):
        for question, start in _answered(entry):
            sentence = _around(entry["context"], start, 0, 0)
            yield split_of(entry["context"]), Asked(sentence, question)
    for entry in publishers.nq(data):
        text = entry["ctxs"][0]["text"]
        if (start := text.find(entry["answers"][0])) >= 0:
            yield split_of(text), Asked(_around(text, start, 0, 0), as_question(entry["question"]))


def _squad_passages(data: Path) -> list[tuple[str, str]]:
    """Take a few sentences around each answer: nearly as useful as its paragraph, in half the time."""
    rng = random.Random(0)
    found = [
        (question, _around(entry["context"], start, rng.randint(0, 1), rng.randint(0, 1)))
        for entry in publishers.squad(data)
        for question, start in _answered(entry)
    ]
    kept = sorted(rng.sample(range(len(found)), min(len(found), _MAX_SQUAD_ROWS)))
    return [found[row] for row in kept]


def _nq_passages(data: Path) -> list[tuple[str, str]]:
    found = (
        (row["question"], "{title} {text}".format(**row["ctxs"][0])) for row in publishers.nq(data)
    )
    return [(as_question(question), " ".join(text.split())) for question, text in found]


def _answered(entry: Record) -> Iterator[tuple[str, int]]:
    for item in entry["qas"]:
        if item["answers"]:
            yield item["question"].strip(), item["answers"][0]["answer_start"]


def _around(text: str, offset: int, before: int, after: int) -> str:
    spans = sentence_spans(text)
    at = next((row for row, (_, end) in enumerate(spans) if offset < end), len(spans) - 1)
    run = spans[max(0, at - before) : at + after + 1]
    return " ".join(text[run[0][0] : run[-1][1]].split())
