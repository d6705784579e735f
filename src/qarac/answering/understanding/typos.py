"""Corrects a misspelt word to one that the documents use."""

import re
from collections import Counter
from collections.abc import Callable
from string import ascii_lowercase

from qarac.search.retrieval import Retrieval
from qarac.text.words import terms

# A capital marks a name, which must never turn into another person's.
_CORRECTABLE = re.compile(r"(?<![\w./@'’-])[a-z]{5,24}(?![\w/@'’-]|\.\w)")
_INFLECTION = re.compile(r"(?:e?s|e?d|ing|ly)$")
_MAX_TYPOS = 4
_MAX_PASSAGES = 12


def corrected(
    question: str, search: Retrieval, is_word: Callable[[str], bool]
) -> tuple[str, dict[str, str]]:
    """Return the corrected question, and each typo with its correction. `is_word` vetoes a correction."""
    words = dict.fromkeys(_CORRECTABLE.findall(question))
    unknown = [word for word in words if _is_unknown(word, search)][:_MAX_TYPOS]
    found = {word: meant for word in unknown if (meant := _commonest_neighbour(word, search))}
    found = {word: meant for word, meant in found.items() if not is_word(word)}
    return _CORRECTABLE.sub(lambda word: found.get(word[0], word[0]), question), found


def _is_unknown(word: str, search: Retrieval) -> bool:
    """Tell whether a word is neither in the index nor, with or without an ending, known to the encoder."""
    if search.store.frequency(tuple(terms(word)), 1):
        return False
    root = _INFLECTION.sub("", word)
    forms = {word, word.removesuffix("s"), word.removesuffix("d"), root}
    forms |= {f"{root}e"} if word.endswith("ing") else set()
    return not any(map(search.model.knows_word, forms))


def _commonest_neighbour(word: str, search: Retrieval) -> str | None:
    """Find the commonest word one edit away. The index has only stems, so passages supply the words."""
    neighbours = _one_edit_away(word)
    stems = sorted(set(terms(" ".join(neighbours))))
    numbers = search.store.matching([(stem,) for stem in stems], _MAX_PASSAGES, search.scope)
    text = " ".join(search.store.passage(number)[1].with_context for number in numbers)
    counts = Counter(other for other in re.findall("[a-z]+", text.lower()) if other in neighbours)
    return max(counts, key=counts.__getitem__, default=None)


def _one_edit_away(word: str) -> set[str]:
    """Leave out, add, change or swap one letter in every way. The first is seldom wrong, and stays."""
    edits = set()
    for head, tail in ((word[:at], word[at:]) for at in range(1, len(word) + 1)):
        edits |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        edits |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return edits - {word}
