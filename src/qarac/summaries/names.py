"""Whether a written sentence has its names where the source does. The verifier lets a wrong one pass."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qarac.summaries.salience import content
from qarac.text.words import terms

_NAME = re.compile(r"\b[A-Z][\w.&-]*(?: [A-Z][\w.&-]*)*")
_SUBJECT_REACH = 2  # Sentences back, for a subject that the source has as a pronoun by then.


class _Name(NamedTuple):
    """A run of capitalised words, with the terms before and after it, nearest first."""

    own: frozenset[str]
    before: list[str]
    after: list[str]

    def stands_as(self, other: "_Name") -> bool:
        sides = ((self.before, other.before), (self.after, other.after))
        return any(mine and mine[:1] == theirs[:1] for mine, theirs in sides)

    def company(self, among: frozenset[str]) -> set[str]:
        """The nearest of these terms on each side."""
        nearest = (next(filter(among.__contains__, side), "") for side in (self.before, self.after))
        return set(filter(None, nearest))


class Names:
    """The names of a source, which is given as its sentences and their terms."""

    def __init__(self, texts: Sequence[str], words: Sequence[frozenset[str]]) -> None:
        self._texts, self._words = texts, words
        self._known = frozenset().union(*words)
        self._proper = {
            term for text in texts for name in _names(text) if name.before for term in name.own
        }

    def agree(self, sentence: str) -> bool:
        """Each name is in the sentence that says the rest, or else keeps the same company in another,
        and doesn't stand where that sentence has a different name."""
        said, rest = content(sentence), content(_NAME.sub(" ", sentence))
        lead = max(
            range(len(self._words)),
            key=lambda row: (len(rest & self._words[row]), len(said & self._words[row])),
        )
        others = [name for name in _names(self._texts[lead]) if name.own.isdisjoint(said)]
        for name in _names(sentence):
            if not name.own <= self._known:
                return False
            is_proper = name.before or len(name.own) > 1 or name.own & self._proper
            if name.own & self._words[lead] or not is_proper:
                continue
            if any(map(name.stands_as, others)) or not self._is_attested(name, said, lead):
                return False
        return True

    def _is_attested(self, name: _Name, said: frozenset[str], lead: int) -> bool:
        earlier = self._words[max(0, lead - _SUBJECT_REACH) : lead]
        if len(name.before) < 2 and any(name.own & words for words in earlier):
            return True
        company = name.company(said)
        return any(name.own & words and company & words for words in self._words)


def _names(text: str) -> Iterator[_Name]:
    for match in _NAME.finditer(text):
        if own := content(match[0]):
            yield _Name(own, terms(text[: match.start()])[::-1], terms(text[match.end() :]))
