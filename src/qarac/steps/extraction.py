"""Finds the steps in a text."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from qarac.aliases import Span, StrPath
from qarac.errors import InputError
from qarac.inference.runtime.checkpoint import Floats
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.trained import SHIPPED, Trained, saved_tensors
from qarac.results import Operation, Step
from qarac.steps.areas import KINDS, Words, areas, views_graph, words
from qarac.text.sentences import sentence_spans

DEFAULT = SHIPPED / "steps-1"
MAX_CHARACTERS = 100_000


_ITEM = re.compile(r"\n\s*(?:[-*•]|\d{1,2}[.)]|(?=[A-Z]))")
_NEEDS_NO_OBJECT = ("type", "supply", "scroll", "back", "other")
_SWIPING = re.compile(r"(?i)swip|flick|slid")
_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
_QUOTES = "\"'“”‘’ "


class ParsedSentence(NamedTuple):
    """A sentence's steps. It may tell the reader to do `more`, such as to sign in or to rinse a filter."""

    span: Span
    steps: tuple[Step, ...]
    more: bool


class Extractor:
    """Args:
    name: A folder that `qarac train steps` wrote. The default is the shipped model.
    """

    def __init__(self, name: StrPath | None = None, runtime: Runtime | None = None) -> None:
        self._source = Trained(Path(name or DEFAULT), "steps")
        self._runtime = runtime or Runtime()

    def read(self, text: str, spans: Sequence[Span] | None = None) -> list[ParsedSentence]:
        """Each sentence, or each of these spans."""
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
            )
        spans = list(_sentences(text)) if spans is None else spans
        read = [words(self._network.tokenizer, text[slice(*span)]) for span in spans]
        readings = []
        for span, tokens, views in zip(spans, read, self._network.run(read, "views"), strict=True):
            marked = list(self._marked(text[slice(*span)], tokens, views))
            steps = tuple(_step(span, *one) for one in marked if one[0] != "other")
            readings.append(ParsedSentence(span, steps, len(steps) < len(marked)))
        return readings

    def _marked(
        self, sentence: str, tokens: Words, views: Floats
    ) -> Iterator[tuple[str, str, str, str]]:
        """Each verb's kind, words, object and argument. Of verbs that overlap, the likeliest stays."""
        head, (firsts, widths) = self._head, np.nonzero(tokens.allowed)
        spans = areas(views, head["widths.weight"])[firsts, widths]
        logits = spans @ head["kinds.weight"].T + head["kinds.bias"]
        leads = np.logaddexp.reduce(logits[:, 1:], axis=1) - logits[:, 0]

        def overlapping(row: int) -> np.ndarray:
            return np.asarray(
                (firsts <= firsts[row] + widths[row]) & (firsts[row] <= firsts + widths)
            )

        def words_of(row: int) -> str:
            start, end = (
                tokens.offsets[firsts[row]][0],
                tokens.offsets[firsts[row] + widths[row]][1],
            )
            return " ".join(sentence[start:end].split())

        verbs, taken = [], firsts == 0
        for row in np.argsort(-leads)[: np.sum(leads > 0)]:
            if not taken[row]:
                verbs.append(row)
                taken |= overlapping(row)
        for row in sorted(verbs):
            kind = KINDS[1 + logits[row, 1:].argmax()]
            queries = (head["queries.weight"] @ spans[row] + head["queries.bias"]).reshape(2, -1)
            scores = np.where((taken & (firsts > 0))[:, None], -np.inf, spans @ queries.T)
            on, argument = map(words_of, scores.argmax(axis=0))
            if on or kind in _NEEDS_NO_OBJECT:
                yield kind, words_of(row), on, argument

    @cached_property
    def _network(self) -> Network:
        return Network(self._source, views_graph, self._runtime)

    @cached_property
    def _head(self) -> dict[str, Floats]:
        return {
            name.removeprefix("areas."): value.astype(np.float32)
            for name, value in saved_tensors(self._source.folder).items()
            if name.startswith("areas.")
        }


def _sentences(text: str) -> Iterator[Span]:
    """A list's items are apart, even with no full stops."""
    edges = [0, *(item.start() for item in _ITEM.finditer(text)), len(text)]
    for start, end in pairwise(edges):
        yield from (
            (start + first, start + last) for first, last in sentence_spans(text[start:end])
        )


def _step(sentence: Span, kind: str, verb: str, on: str, argument: str) -> Step:
    """Swiping up scrolls down."""
    if kind == "scroll":
        way = argument.lower().rpartition(" ")[2]
        argument = (_OPPOSITE[way] if _SWIPING.match(verb) else way) if way in _OPPOSITE else ""
    return Step(
        operation=cast(Operation, "type" if kind == "supply" else kind),
        object=on.strip(_QUOTES) or None if kind != "back" else None,
        argument=argument.strip(_QUOTES) or None if kind in ("type", "supply", "scroll") else None,
        is_literal=kind != "supply",
        start=sentence[0],
        end=sentence[1],
    )
