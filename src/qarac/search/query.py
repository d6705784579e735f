"""A query, read as plain text: there are no operators."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from qarac.arguments import checked_line
from qarac.inference import Encoder
from qarac.inference.encoder.geometry import unit
from qarac.inference.runtime.checkpoint import Floats
from qarac.store.protocol import Store
from qarac.text.language import is_foreign
from qarac.text.lexicon import STOP_WORDS
from qarac.text.words import UNSPACED, Phrase, terms

MAX_QUERY_CHARACTERS = 2000

# A term in this many passages says little, and ranking all of them would be most of a search's time.
_MAX_COUNT = 10_000
_PRIOR_PASSAGES = 100  # In a tiny index, a word is not common just because it occurs.
_WORD = re.compile(r"\w+(?:[-._/:@+#]+\w+)*[+#]*")


@dataclass(frozen=True, eq=False)
class Query:
    """What to look for.

    Attributes:
        vector: Its topic, of unit length.
        rarity: Each phrase's inverse document frequency.
        absent: The share of that rarity in phrases that no passage has.
        keywords: The phrases that are worth looking up.
        literals: Strings such as `3.12.1` or `C++`, whose punctuation matters, each with its share
            of the query's words.
    """

    text: str
    vector: Floats
    rarity: dict[Phrase, float]
    absent: float
    keywords: list[Phrase]
    literals: dict[str, float]

    @property
    def is_foreign(self) -> bool:
        return is_foreign(self.text)

    def coverage(self, text: str) -> float:
        """Return the share of the query's phrases that a text holds, with the rare ones counting most."""
        words = terms(text)
        present = {*zip(words), *pairwise(words)}
        found = sum(weight for phrase, weight in self.rarity.items() if phrase in present)
        return found / sum(self.rarity.values()) if found else 0.0


def parse(text: str, store: Store, model: Encoder) -> Query:
    text = checked_line("query", text, MAX_QUERY_CHARACTERS)
    words, counts = _WORD.findall(text), _frequencies(text, store)
    total = store.count_passages() + _PRIOR_PASSAGES
    rarity = {phrase: math.log(total / (count + 1)) for phrase, count in counts.items()}
    absent = sum(rarity[phrase] for phrase, count in counts.items() if not count)
    return Query(
        text=text,
        vector=unit(model.embed_queries([text]))[0],
        rarity=rarity,
        absent=absent / sum(rarity.values()) if absent else 0.0,
        keywords=_keywords(counts),
        literals={word: 1 / len(words) for word in words if not word.isalnum()},
    )


def keywords_of(text: str, store: Store) -> list[Phrase]:
    return _keywords(_frequencies(text, store))


def _keywords(counts: dict[Phrase, int]) -> list[Phrase]:
    return [phrase for phrase, count in counts.items() if 0 < count < _MAX_COUNT] or list(counts)


def _frequencies(text: str, store: Store) -> dict[Phrase, int]:
    """Count the passages that have each phrase. Stop words count only if there are no others."""
    content = [word for word in _WORD.findall(text) if _is_content_word(word)]
    kept = _WORD.sub(lambda word: word[0] if word[0] in content or not content else "", text)
    return {phrase: store.frequency(phrase, _MAX_COUNT) for phrase in _phrases(kept)}


def _is_content_word(word: str) -> bool:
    return word.lower() not in STOP_WORDS or (word.isupper() and len(word) > 1)


def _phrases(text: str) -> Iterator[Phrase]:
    """Yield single words and, in scripts without spaces, each pair of neighbouring characters."""
    for chunk in text.split():
        for unspaced, group in groupby(terms(chunk), lambda term: bool(UNSPACED.match(term))):
            run = list(group)
            yield from pairwise(run) if unspaced and len(run) > 1 else zip(run)
