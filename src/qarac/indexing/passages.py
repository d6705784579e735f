"""Cuts a document into the passages that search finds and the reader reads."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from qarac.documents.document import Block, Document, Kind, Place, Sentence
from qarac.store.records import Passage, Quotable

# Sizes are in bytes of UTF-8, which follow the count of tokens across scripts better than characters.
_LONGEST = 1100
_ENOUGH = 300  # A passage this long ends with its paragraph; a shorter one takes in the next.
_LONGEST_TITLE = 300


@dataclass
class _Draft:
    sentences: list[Sentence] = field(default_factory=list)
    size: int = 0
    last: Kind = Kind.HEADING


def split(document: Document) -> list[Passage]:
    """Passages that follow the document's structure, and together hold all of its text.

    A passage never crosses a heading, slide or sheet. A heading opens the passage below it, and a
    table row stands alone. A long paragraph is cut between sentences, into even parts.
    """
    groups = [draft.sentences for draft in _drafts(document)]
    starts = [0, *(group[0].start for group in groups[1:]), len(document.text)]
    title = _title(document)
    seen: Counter[str] = Counter()
    passages = []
    for group, start, end in zip(groups, starts, starts[1:], strict=False):
        quotables = []
        for sentence in group:
            words = document.text[sentence.start : sentence.end]
            quotables.append(Quotable(sentence.start, sentence.end, seen[words], sentence.place))
            seen[words] += 1
        text, place = document.text[start:end], group[-1].place
        labels = dict.fromkeys(
            label[:_LONGEST_TITLE]
            for label in (title, place.sheet, place.heading)
            if label and f"\n{label}\n" not in f"\n{text}\n"
        )
        passages.append(Passage(start, text, "\n".join(labels), tuple(quotables)))
    return passages


def _drafts(document: Document) -> list[_Draft]:
    drafts: list[_Draft] = []
    for number, block in enumerate(document.blocks):
        kind = Kind.HEADING if number == 0 and _opening_title(document) else block.kind
        for sentences, size in _even_parts(document.text, block):
            if not drafts or not _takes(drafts[-1], kind, sentences[0].place, size):
                drafts.append(_Draft())
            drafts[-1].sentences += sentences
            drafts[-1].size += size
            drafts[-1].last = kind
    return drafts


def _takes(draft: _Draft, kind: Kind, place: Place, size: int) -> bool:
    before = draft.sentences[-1].place
    if draft.size >= _ENOUGH or (before.slide, before.sheet) != (place.slide, place.sheet):
        return False
    if draft.last is Kind.HEADING:
        return True
    in_prose = {draft.last, kind} <= {Kind.PROSE, Kind.CODE}
    return in_prose and before.row == place.row and draft.size + size <= _LONGEST


def _even_parts(text: str, block: Block) -> Iterator[tuple[list[Sentence], int]]:
    sizes = [len(text[sentence.start : sentence.end].encode()) for sentence in block.sentences]
    target = sum(sizes) / math.ceil(sum(sizes) / _LONGEST)
    part: list[Sentence] = []
    filled = 0
    for sentence, size in zip(block.sentences, sizes, strict=True):
        if part and filled + size / 2 > target:
            yield part, filled
            part, filled = [], 0
        part.append(sentence)
        filled += size
    yield part, filled


def _title(document: Document) -> str | None:
    return document.title or _opening_title(document)


def _opening_title(document: Document) -> str | None:
    """The first block, if it is a heading or looks like one: a short line above the rest."""
    first = document.blocks[0]
    words = document.text[first.sentences[0].start : first.sentences[-1].end]
    stands_alone = len(document.blocks) > 1 and first.kind is Kind.PROSE and "\n" not in words
    is_title = first.kind is Kind.HEADING or (stands_alone and len(first.sentences) == 1)
    return words if is_title and len(words) <= _LONGEST_TITLE else None
