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

_Verb = tuple[str, str, str, str]  # Its kind, words, object and argument.


class ParsedSentence(NamedTuple):
    """A sentence's steps. `more` is true if it also asks for something else, such as to rinse a filter."""

    span: Span
    steps: tuple[Step, ...]
    more: bool


class Extractor:
    """Finds steps. `name` is a folder that `qarac train steps` wrote, or None for the shipped model."""

    def __init__(self, name: StrPath | None = None, runtime: Runtime | None = None) -> None:
        self._source = Trained(Path(name or DEFAULT), "steps")
        self._runtime = runtime or Runtime()

    def read(self, text: str, spans: Sequence[Span] | None = None) -> list[ParsedSentence]:
        """Parse each sentence of a text, or each of the given spans."""
        if len(text) > MAX_CHARACTERS:
            limit = f"{MAX_CHARACTERS:,}"
            raise InputError(f"The text has {len(text):,} characters, and the limit is {limit}")
        spans = list(_sentences(text)) if spans is None else spans
        inputs = [words(self._network.tokenizer, text[slice(*span)]) for span in spans]
        readings = []
        outputs = self._network.run(inputs, "views")
        for span, tokens, views in zip(spans, inputs, outputs, strict=True):
            marked = list(self._marked(text[slice(*span)], tokens, views))
            steps = tuple(_step(span, *verb) for verb in marked if verb[0] != "other")
            readings.append(ParsedSentence(span, steps, len(steps) < len(marked)))
        return readings

    def _marked(self, sentence: str, tokens: Words, views: Floats) -> Iterator[_Verb]:
        """Find a sentence's verbs of instruction. Of verbs that overlap, the likeliest stays."""
        head, (firsts, widths) = self._head, np.nonzero(tokens.allowed)
        spans = areas(views, head["widths.weight"])[firsts, widths]
        logits = spans @ head["kinds.weight"].T + head["kinds.bias"]
        log_odds = np.logaddexp.reduce(logits[:, 1:], axis=1) - logits[:, 0]
        lasts = firsts + widths

        def words_of(row: int) -> str:
            start, end = tokens.offsets[firsts[row]][0], tokens.offsets[lasts[row]][1]
            return " ".join(sentence[start:end].split())

        verbs, taken = [], firsts == 0
        for row in np.argsort(-log_odds)[: np.sum(log_odds > 0)]:
            if not taken[row]:
                verbs.append(row)
                taken |= (firsts <= lasts[row]) & (firsts[row] <= lasts)
        for row in sorted(verbs):
            kind = KINDS[1 + logits[row, 1:].argmax()]
            queries = (head["queries.weight"] @ spans[row] + head["queries.bias"]).reshape(2, -1)
            scores = np.where((taken & (firsts > 0))[:, None], -np.inf, spans @ queries.T)
            target, argument = map(words_of, scores.argmax(axis=0))
            if target or kind in _NEEDS_NO_OBJECT:
                yield kind, words_of(row), target, argument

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
    """Split a text into sentences, and a list into its items even if they have no full stops."""
    edges = [0, *(item.start() for item in _ITEM.finditer(text)), len(text)]
    for start, end in pairwise(edges):
        for first, last in sentence_spans(text[start:end]):
            yield start + first, start + last


def _step(sentence: Span, kind: str, verb: str, target: str, argument: str) -> Step:
    """Make a step from a verb. A swipe scrolls the opposite way: swiping up scrolls down."""
    if kind == "scroll":
        direction = argument.lower().rpartition(" ")[2]
        scrolled = _OPPOSITE.get(direction) if _SWIPING.match(verb) else direction
        argument = scrolled if scrolled in _OPPOSITE else ""
    return Step(
        operation=cast(Operation, "type" if kind == "supply" else kind),
        object=target.strip(_QUOTES) or None if kind != "back" else None,
        argument=argument.strip(_QUOTES) or None if kind in ("type", "supply", "scroll") else None,
        is_literal=kind != "supply",
        start=sentence[0],
        end=sentence[1],
    )
