"""The resolver: from text to links, and from sentences to sentences without pronouns."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np

from qarac.aliases import Span, StrPath
from qarac.errors import InputError
from qarac.inference.resolver.pointer import Architecture, pointer_graph, span_probabilities
from qarac.inference.resolver.rewriting import Link, rewrite
from qarac.inference.resolver.windows import Window, windows
from qarac.inference.resolver.words import pronoun_spans, same_name
from qarac.inference.runtime.network import Network
from qarac.inference.runtime.options import Runtime
from qarac.inference.runtime.trained import SHIPPED, Trained

DEFAULT = SHIPPED / "pronouns-2"
THRESHOLD = 0.98

Candidates = dict[Span, float]
"""The probability of each span that a pronoun may refer to. What is left over is that of none."""

_NEGLIGIBLE = 1e-4
_BOUNDARY = "\n\n"
_BLANK_LINE = re.compile(r"\n\s*\n")


class Resolver:
    """Finds what he, she, it, they and their other forms refer to, in English.

    Args:
        name: A folder that `qarac train pronouns` wrote. The default is the shipped model.
        runtime: The backend and the number of threads. The default comes from the environment.
        threshold: The confidence below which a pronoun is left as it is.
    """

    def __init__(
        self,
        name: StrPath | None = None,
        runtime: Runtime | None = None,
        *,
        threshold: float = THRESHOLD,
    ) -> None:
        self.threshold = threshold
        self._source = Trained(Path(name or DEFAULT), "pronouns")
        self._size = Architecture(**self._source.settings).window
        self._runtime = runtime or Runtime()

    @property
    def identity(self) -> str:
        """A string that changes whenever the links may."""
        return f"{self._source.identity}@{self.threshold}"

    def links(self, text: str) -> list[Link]:
        """Find the pronouns in `text` that have a confident antecedent, in order."""
        return self.links_in([text])[0]

    def resolve_sentences(self, paragraphs: Sequence[Sequence[str]]) -> list[list[str]]:
        """Replace the pronouns in `paragraphs`, each a list of sentences that are read together."""
        if any(isinstance(sentences, str) for sentences in paragraphs):
            raise InputError("Give each paragraph as a list of sentences, not as one string")
        texts = [_BOUNDARY.join(sentences) for sentences in paragraphs]
        return [
            [rewrite(text, links, span) for span in _spans(sentences)]
            for sentences, text, links in zip(paragraphs, texts, self.links_in(texts), strict=True)
        ]

    def candidates(self, texts: Sequence[str]) -> list[dict[Span, Candidates]]:
        """Map every pronoun's span to its possible antecedents, for each of `texts`."""
        readable = [text.encode(errors="replace").decode() for text in texts]
        jobs = [
            (number, window)
            for number, text in enumerate(readable)
            for window in windows(self._network.tokenizer, text, pronoun_spans(text), self._size)
        ]
        results = self._network.map(self._read, [window for _, window in jobs])
        found: list[dict[Span, Candidates]] = [{} for _ in texts]
        for (number, _), result in zip(jobs, results, strict=True):
            found[number] |= result
        return found

    def links_in(self, texts: Sequence[str]) -> list[list[Link]]:
        """Find the `links` of each of `texts`, which is faster than one at a time."""
        return [
            self._confident_links(text, found)
            for text, found in zip(texts, self.candidates(texts), strict=True)
        ]

    def _confident_links(self, text: str, found: dict[Span, Candidates]) -> list[Link]:
        links = (best_link(text, pronoun, candidates) for pronoun, candidates in found.items())
        return [link for link in links if link and link.confidence >= self.threshold]

    @cached_property
    def _network(self) -> Network:
        network = Network(self._source, pointer_graph, self._runtime)
        network.tokenizer.no_truncation()
        return network

    def _read(self, window: Window) -> dict[Span, Candidates]:
        (maps,) = self._network.call(ids=window.ids[None], capitals=window.capitals[None])["maps"]
        starts, ends = window.offsets.T.tolist()
        found = {}
        for pronoun, token in window.pronouns.items():
            probabilities = span_probabilities(maps, window, token)
            found[pronoun] = {
                (starts[first], ends[last]): float(probabilities[first, last])
                for first, last in np.argwhere(probabilities > _NEGLIGIBLE)
                if first
            }
        return found


def best_link(text: str, pronoun: Span, candidates: Candidates) -> Link | None:
    """Link a pronoun to its likeliest span. The confidence sums over all the mentions of that name."""
    phrases = {span: text[slice(*span)] for span in candidates}
    usable = [span for span in candidates if not _BLANK_LINE.search(phrases[span])]
    if not usable:
        return None
    best = max(usable, key=candidates.__getitem__)
    mentions = (span for span in usable if same_name(phrases[span], phrases[best]))
    return Link(pronoun, best, min(1.0, sum(candidates[span] for span in mentions)))


def _spans(sentences: Sequence[str]) -> list[Span]:
    starts = accumulate((len(sentence) + len(_BOUNDARY) for sentence in sentences), initial=0)
    return [(start, start + len(text)) for start, text in zip(starts, sentences, strict=False)]
