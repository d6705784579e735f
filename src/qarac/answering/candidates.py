"""Possible answers, each with the signals that say how far to trust it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from qarac.results import Source
from qarac.runtime.span_reader import SpanReader
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval

MAX_PASSAGES = 4


class Signals(NamedTuple):
    """What the confidence is computed from.

    Attributes:
        margin: How far the reader prefers this span to "no answer here", in logits.
        similarity: The cosine between the question and the passage.
        coverage: How much of the question's wording the passage holds.
        lag: How far the passage's search score falls behind the best one's.
    """

    margin: float
    similarity: float
    coverage: float
    lag: float


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    sources: tuple[Source, ...]
    signals: Signals


def candidates(retrieval: Retrieval, reader: SpanReader) -> Iterator[Candidate]:
    """The best span of each leading passage. A passage is read only when its turn comes."""
    leading = list(islice(retrieval.evidence(), MAX_PASSAGES))
    for evidence in leading:
        if candidate := _read(retrieval, reader, evidence, leading[0].score - evidence.score):
            yield candidate


def _read(
    retrieval: Retrieval, reader: SpanReader, evidence: Evidence, lag: float
) -> Candidate | None:
    passage, query = evidence.passage, retrieval.query
    prefix = f"{passage.context}\n" if passage.context else ""
    # The reader learned from unbroken paragraphs. One space for one break keeps the offsets.
    text = (prefix + passage.text.rstrip()).replace("\n", " ")
    span = reader.read(_as_question(query.text), text, skip=len(prefix))
    if span is None:
        return None
    start, end = (offset - len(prefix) + passage.start for offset in (span.start, span.end))
    sentences = [
        sentence for sentence in passage.sentences if sentence.start < end and sentence.end > start
    ]
    if not sentences:
        return None
    names = " ".join(file.path.stem for file in evidence.files)
    words = passage.between(max(start, sentences[0].start), min(end, sentences[-1].end))
    signals = Signals(span.margin, evidence.similarity, query.coverage(f"{names} {text}"), lag)
    return Candidate(" ".join(words.split()), evidence.cite(sentences), signals)


def _as_question(text: str) -> str:
    """People type "who signed it"; the reader learned from "Who signed it?"."""
    return text[:1].upper() + text[1:] + ("" if text.endswith(("?", ".")) else "?")
