"""One side of a comparison: a document's tokens, by sentence, with its layout told from its words."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import pairwise

from qarac.aliases import Span
from qarac.comparing.furniture import furniture, margins
from qarac.comparing.numbering import Numbering
from qarac.comparing.tokens import mended, tokens_of
from qarac.documents import FORMATS, Kind
from qarac.errors import UnreadableError
from qarac.results import Source
from qarac.search.evidence import stable_id
from qarac.store.records import File, Passage, Quotable

MAX_CHARACTERS = 5_000_000

_REFERENCE = "§ reference"
_MAX_SENTENCE_CHARS = 2500
_MIN_HEADER_TOKENS, _MAX_TITLE_TOKENS = 3, 10
_RUNNING_TEXT = (Kind.PROSE, Kind.ITEM)


class Edition:
    """A document that is ready to compare. A *row* is a token's place in `tokens`.

    Attributes:
        rows: The rows of each sentence.
        sentence_of: The sentence that each row is in.
        running: The keys of each header and footer.
        keys: What each row is aligned by. All cross-references are alike, since they may be renumbered.
    """

    def __init__(self, file: File, passages: Sequence[Passage]) -> None:
        self.file = file
        self.text = "".join(passage.text for passage in passages)
        if len(self.text) > MAX_CHARACTERS:
            raise UnreadableError(f"too large to compare: over {MAX_CHARACTERS:,} characters")
        self.tokens = tokens_of(self.text)
        starts = [token.start for token in self.tokens]
        sentences = [sentence for passage in passages for sentence in passage.sentences]
        is_word = FORMATS[file.suffix].reader.startswith("word:")
        self.running: set[tuple[str, ...]] = set()
        for start, end in furniture(self.text) + (margins(sentences) if is_word else []):
            rows = range(bisect_left(starts, start), bisect_left(starts, end))
            self.mark_as_layout(rows)
            self.running.add(tuple(self.tokens[row].key for row in rows))
        self.numbering = Numbering(self.text, self.tokens)
        self.sentences = self._mended(sentences, starts)
        self.rows = _rows(self.sentences, starts)
        self.sentence_of = [number for number, rows in enumerate(self.rows) for _ in rows]
        self.keys = [_REFERENCE if token.is_reference else token.key for token in self.tokens]

    @cached_property
    def names(self) -> set[str]:
        """The keys of the words that are written with a capital more often than not."""
        votes: Counter[str] = Counter()
        for token in self.tokens:
            votes[token.key] += 1 if self.text[token.start].isupper() else -1
        return set(+votes)

    @property
    def headings(self) -> list[Span]:
        return [(one.start, one.end) for one in self.sentences if one.kind is Kind.HEADING]

    def words(self, rows: Sequence[int]) -> list[int]:
        """Return the rows that aren't layout."""
        return [row for row in rows if self.tokens[row].layout is None]

    def mark_as_layout(self, rows: Sequence[int]) -> None:
        for row in rows:
            self.tokens[row].layout = self.tokens[rows[0]].start

    def adopt(self, running: Iterable[tuple[str, ...]]) -> None:
        """Mark as layout the whole lines that the other edition has as a header or footer.

        This edition's own are sought too if they are long. A short one may also be its title.
        """
        sizes = defaultdict(set)
        pieces = {piece for piece in running if len(piece) >= _MIN_HEADER_TOKENS}
        pieces |= {piece for piece in self.running if len(piece) > _MAX_TITLE_TOKENS}
        for piece in pieces:
            sizes[piece[0]].add(len(piece))
        rows = sorted(self.numbering.rows.union(self.words(range(len(self.tokens)))))
        for at, row in enumerate(rows):
            for size in sizes.get(self.tokens[row].key, ()) if self._starts_line(row) else ():
                found = rows[at : at + size]
                keys = tuple(self.tokens[other].key for other in found)
                if keys in pieces and self._starts_line(found[-1] + 1):
                    self.mark_as_layout(found)

    def written(self, row: int) -> str:
        return mended(self.text[self.tokens[row].start : self.tokens[row].end])

    def span(self, rows: Sequence[int]) -> Span:
        return self.tokens[rows[0]].start, self.tokens[rows[-1]].end

    def starts_sentence(self, row: int) -> bool:
        """Return whether only layout comes before a row in its sentence."""
        earlier = range(self.rows[self.sentence_of[row]].start, row)
        return all(self.tokens[other].layout is not None for other in reversed(earlier))

    def source(self, sentences: Sequence[int], marks: Sequence[Span] = ()) -> Source:
        """Quote from the first of some sentences to the last. `marks` are offsets in the whole text."""
        first, last = self.sentences[sentences[0]], self.sentences[sentences[-1]]
        start = min([first.start, *(left for left, _ in marks)])
        end = max([last.end, *(right for _, right in marks)])
        quote = self.text[start:end]
        return Source(
            id=stable_id(self.file, quote, first.repeat),
            path=str(self.file.path),
            quote=quote,
            start=start,
            end=end,
            document=self.file.id,
            marks=tuple((left - start, right - start) for left, right in marks),
            **asdict(first.place),
        )

    def _starts_line(self, row: int) -> bool:
        if not 0 < row < len(self.tokens):
            return True
        return "\n" in self.text[self.tokens[row - 1].end : self.tokens[row].start]

    def _mended(self, sentences: Sequence[Quotable], starts: Sequence[int]) -> list[Quotable]:
        """Join the parts of a sentence that was cut by a page break, or because it was long."""
        mended: list[Quotable] = []
        unfinished, last = None, 0
        for sentence, rows in zip(sentences, _rows(sentences, starts), strict=True):
            words = self.words(rows)
            if words and unfinished is not None and self._continues(last, words[0], sentence):
                first = mended[unfinished]
                if sentence.end - first.start <= _MAX_SENTENCE_CHARS:
                    del mended[unfinished:]
                    sentence = first._replace(end=sentence.end)
            mended.append(sentence)
            if words:
                last = words[-1]
                is_open = sentence.kind in _RUNNING_TEXT and self.tokens[last].key not in ".!?:;"
                unfinished = len(mended) - 1 if is_open else None
        return mended

    def _continues(self, last: int, row: int, sentence: Quotable) -> bool:
        between, word = range(last + 1, row), self.written(row)
        if sentence.kind not in _RUNNING_TEXT or not self.numbering.rows.isdisjoint(between):
            return False
        if (
            sentence.kind is Kind.ITEM
        ):  # A wrapped line may only look like one, as "(10) days" does.
            return (
                self.text[self.tokens[last].end : self.tokens[row].start] == "\n" and word[0] == "("
            )
        return bool(between) or word[0].islower()


def _rows(sentences: Sequence[Quotable], starts: Sequence[int]) -> list[range]:
    firsts = [bisect_left(starts, sentence.start) for sentence in sentences[1:]]
    return [range(*ends) for ends in pairwise([0, *firsts, len(starts)])]
