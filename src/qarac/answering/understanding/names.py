"""The documents that a question names by their file, folder, title or parties.

A word names documents if it is in what they are called, they write it as a proper noun, and hardly
any other document has it. So "Hertz" names a contract, but "logs" doesn't name logs.html.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from qarac.checking.statements import title_of
from qarac.documents import Kind
from qarac.search.retrieval import Retrieval
from qarac.store.protocol import Store
from qarac.store.records import File, Passage
from qarac.text.lexicon import STOP_WORDS
from qarac.text.words import terms

_MIN_SHARE = 0.85  # Of the passages with a name, those in the documents that are called by it.
_CAPITALISED_SHARE = 0.8
_MAX_COUNT = 5000  # Passages. A word in more is not looked into.
_MAX_TITLED = 3  # Documents that may share a title or a party.
_SAMPLE = 8  # Passages in which a word's letter case is counted.
_MAX_WORDS = 40
_PREAMBLE = 1600  # Characters.

_TOKEN = re.compile(r"(?i:v(?=\d))?\d+(?:\.\d+)*|[^\W\d_]+?(?=[vV]\d)|[^\W\d_]+(?:['’]s\b)?")
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_IN_PROSE = re.compile(r"(?<=[\w,] )[^\W\d_]+(?![\w/@-]|\.\w)")
_PARTY = re.compile(
    r"(?i)\b(?:inc|corp|l\.?l\.?[cp]|ltd|plc|gmbh)\b|\bby\s+and\s+(?:between|among)\b"
    r"|\b(?:agreement|contract|lease)\b[^.]{0,120}\bbetween\b"
)


@dataclass(frozen=True)
class _Name:
    """A run of the question's tokens, and the files that are called so."""

    tokens: range
    files: frozenset[File]
    is_party: bool = False


def named_documents(question: str, search: Retrieval) -> tuple[frozenset[File], str]:
    """Return the files that a question names, and the question without any names but a party's."""
    tokens = list(_TOKEN.finditer(question))[:_MAX_WORDS]
    words = [re.sub(r"['’]s$", "", token[0]) for token in tokens]
    found = [_with_edition(name, words) for name in _names(words, search.store)]
    names = [name for name in found if not any(other.files < name.files for other in found)]
    files = frozenset(file for name in names for file in name.files)
    if search.allowed is not None:
        files &= search.allowed
    if not files:
        return files, question
    dropped = {at for name in found if not name.is_party for at in _widened(name, words)}
    if all(at in dropped or word.lower() in STOP_WORDS for at, word in enumerate(words)):
        return files, question
    for at in sorted(dropped, reverse=True):
        question = question[: tokens[at].start()] + question[tokens[at].end() :]
    return files, " ".join(re.sub(r"\s[\s.-]*(?=[,?:])|^[\s,:-]+|\s-(?=\s)", "", question).split())


def _names(words: Sequence[str], store: Store) -> Iterator[_Name]:
    """Find the words that name files, and the pairs that a file's name runs together, as BESTBUY does."""
    single = ((range(at, at + 1), word) for at, word in enumerate(words))
    joined = ((range(at, at + 2), "".join(pair)) for at, pair in enumerate(pairwise(words)))
    total = store.count_passages()
    for tokens, word in (*single, *joined):
        if len(word) < 2 or not word.isalpha() or word.lower() in STOP_WORDS:
            continue
        phrase = tuple(terms(word))
        if not 0 < store.frequency(phrase, _MAX_COUNT) < min(_MAX_COUNT, total):
            continue
        counts = store.counts_by_document(phrase)
        called, is_party = _called(phrase[0], counts, store)
        digests = {file.digest for file in called if file.digest}
        is_theirs = sum(counts[digest] for digest in digests) >= _MIN_SHARE * sum(counts.values())
        is_sheet = all(file.is_sheet() for file in called)  # The table engine weighs their names.
        if not is_sheet and is_theirs and _is_proper(phrase[0], called, store):
            yield _Name(tokens, called, is_party)


def _called(term: str, counts: dict[str, int], store: Store) -> tuple[frozenset[File], bool]:
    """Find the files with the term in their name, title or parties, and whether it is only a party."""
    files = [file for digest in counts for file in store.files(digest)]
    labelled = {file for file in files if term in terms(file.label)}
    likely = sorted(counts, key=counts.__getitem__)[-_MAX_TITLED:]
    others = {file for file in files if file.digest in likely} - labelled
    if sum(counts[digest] for digest in likely) < _MIN_SHARE * sum(counts.values()):
        others = set()
    openings = {file: store.opening(file.digest or "") for file in others}
    titled = {file for file, opening in openings.items() if term in terms(title_of(opening))}
    parties = {file for file, opening in openings.items() if term in terms(_preamble(opening))}
    return frozenset(labelled | titled | parties), not (labelled or titled)


def _preamble(opening: Sequence[Passage]) -> str:
    """Return the text in which a contract or a company's report introduces its parties, if it has any."""
    text = "".join(passage.text for passage in opening)[:_PREAMBLE]
    return text if _PARTY.search(text) else ""


def _is_proper(term: str, files: Iterable[File], store: Store) -> bool:
    """Tell a proper noun by its letter case in mid-sentence or, failing that, in the files' names."""
    scope = {file.digest for file in files if file.digest}
    passages = (store.passage(number)[1] for number in store.matching([(term,)], _SAMPLE, scope))
    prose = (
        text
        for passage in passages
        for sentence, text in zip(passage.sentences, passage.texts(), strict=True)
        if sentence.kind in (Kind.PROSE, Kind.ITEM)
    )
    in_prose = _spellings(term, _IN_PROSE.findall(" \n".join(prose)))
    in_labels = _spellings(term, (word for file in files for word in file.label.split()))
    seen = in_prose or in_labels
    return bool(seen) and sum(not word.islower() for word in seen) >= _CAPITALISED_SHARE * len(seen)


def _spellings(term: str, words: Iterable[str]) -> list[str]:
    return [word for word in words if word[:2].lower() == term[:2] and terms(word) == [term]]


def _with_edition(name: _Name, words: Sequence[str]) -> _Name:
    """Narrow a name's files by a number that follows it, as in "GPL version 3", or by a year anywhere."""
    after = name.tokens.stop + ("".join(words[name.tokens.stop :][:1]).lower() in ("version", "v"))
    if number := _NUMBER.search("".join(words[after : after + 1])):
        for is_exact in (True, False):
            if files := {file for file in name.files if _has_edition(file, number[0], is_exact)}:
                return _Name(range(name.tokens.start, after + 1), frozenset(files), name.is_party)
    years = set(filter(_YEAR.fullmatch, words))
    dated = frozenset(file for file in name.files if years & set(_YEAR.findall(file.label)))
    return _Name(name.tokens, dated or name.files, name.is_party)


def _has_edition(file: File, number: str, is_exact: bool) -> bool:
    """Tell whether a file's name has a version number. 2 matches 2.0 exactly, and 2.1 roughly."""
    wanted = number.removesuffix(".0")
    return any(
        edition.removesuffix(".0") == wanted if is_exact else edition.startswith(f"{wanted}.")
        for edition in _NUMBER.findall(file.label)
    )


def _widened(name: _Name, words: Sequence[str]) -> range:
    """Extend a name over neighbouring words that are in the files' names too, as in "Fuse Medical"."""
    shared = set.intersection(*(set(terms(file.label)) for file in name.files))
    start, stop = name.tokens.start, name.tokens.stop
    while start and shared.issuperset(terms(words[start - 1])):
        start -= 1
    while stop < len(words) and shared.issuperset(terms(words[stop])):
        stop += 1
    return range(start, stop)
