"""Whether a written sentence has its names where the source does. The verifier lets a wrong one pass."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qarac.summaries.salience import content
from qarac.text.words import terms

_NAME = re.compile(r"\b[A-Z][\w.&-]*(?: [A-Z][\w.&-]*)*")
_MAX_SUBJECT_DISTANCE = 2  # Sentences back, for a subject that the source has as a pronoun by then.


class _Name(NamedTuple):
    """A run of capitalised words, with the terms before and after it, nearest first."""

    terms: frozenset[str]
    before: list[str]
    after: list[str]

    def stands_as(self, other: "_Name") -> bool:
        sides = ((self.before, other.before), (self.after, other.after))
        return any(mine and mine[:1] == theirs[:1] for mine, theirs in sides)

    def neighbours(self, among: frozenset[str]) -> set[str]:
        """Return the nearest of these terms on each side of the name."""
        nearest = (next(filter(among.__contains__, side), "") for side in (self.before, self.after))
        return set(filter(None, nearest))


class Names:
    """The names of a source, which is given as its sentences and their terms."""

    def __init__(self, texts: Sequence[str], words: Sequence[frozenset[str]]) -> None:
        self._texts, self._words = texts, words
        self._known = frozenset().union(*words)
        names = (name for text in texts for name in _names(text))
        self._proper = {term for name in names if name.before for term in name.terms}

    def agree(self, sentence: str) -> bool:
        """Whether each name is in the source's closest sentence, or else has the same neighbours in another,
        and doesn't stand where the closest sentence has a different name.
        """
        said, rest = content(sentence), content(_NAME.sub(" ", sentence))
        overlaps = [(len(rest & words), len(said & words)) for words in self._words]
        closest = overlaps.index(max(overlaps))
        others = [name for name in _names(self._texts[closest]) if name.terms.isdisjoint(said)]
        for name in _names(sentence):
            if not name.terms <= self._known:
                return False
            is_proper = name.before or len(name.terms) > 1 or name.terms & self._proper
            if name.terms & self._words[closest] or not is_proper:
                continue
            if any(map(name.stands_as, others)) or not self._is_attested(name, said, closest):
                return False
        return True

    def _is_attested(self, name: _Name, said: frozenset[str], closest: int) -> bool:
        earlier = self._words[max(0, closest - _MAX_SUBJECT_DISTANCE) : closest]
        if len(name.before) < 2 and any(name.terms & words for words in earlier):
            return True
        neighbours = name.neighbours(said)
        return any(name.terms & words and neighbours & words for words in self._words)


def _names(text: str) -> Iterator[_Name]:
    for match in _NAME.finditer(text):
        if name_terms := content(match[0]):
            yield _Name(name_terms, terms(text[: match.start()])[::-1], terms(text[match.end() :]))
