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
_SECTIONS = 2  # The innermost, which go into a passage's context.
_NAMES = (Kind.HEADING, Kind.TERM)


@dataclass
class _Draft:
    sentences: list[Quotable] = field(default_factory=list)
    size: int = 0
    last: Kind = Kind.HEADING
    leads_in: bool = False


def split(document: Document) -> list[Passage]:
    """Passages that follow the document's structure, and together hold all of its text.

    A passage never crosses a section, slide or sheet. A heading or a term opens the passage below
    it, a lead-in stays with its list or code, and a table row stands alone. A long paragraph is cut
    between sentences, into even parts.
    """
    groups = [draft.sentences for draft in _drafts(document)]
    starts = [0, *(group[0].start for group in groups[1:]), len(document.text)]
    title = _title(document)
    passages = []
    for group, start, end in zip(groups, starts, starts[1:], strict=False):
        text, place = document.text[start:end], group[-1].place
        own = " ".join(text.split())
        above = [label for label in place.section[-_SECTIONS:] if not own.startswith(label)]
        labels = dict.fromkeys(
            label[:_LONGEST_TITLE]
            for label in (title, place.sheet, *above)
            if label and f"\n{label}\n" not in f"\n{text}\n"
        )
        passages.append(Passage(start, text, "\n".join(labels), tuple(group)))
    return passages


def _drafts(document: Document) -> list[_Draft]:
    drafts: list[_Draft] = []
    seen: Counter[str] = Counter()
    for number, block in enumerate(document.blocks):
        kind = Kind.HEADING if number == 0 and _opening_title(document) else block.kind
        for sentences, size in _even_parts(document.text, block):
            if not drafts or not _takes(drafts[-1], kind, sentences[0].place, size):
                drafts.append(_Draft())
            draft = drafts[-1]
            for one in sentences:
                words = document.text[one.start : one.end]
                opens = one.start == block.start
                quotable = Quotable(one.start, one.end, seen[words], one.place, block.kind, opens)
                draft.sentences.append(quotable)
                seen[words] += 1
            draft.size, draft.last, draft.leads_in = draft.size + size, kind, words.endswith(":")
    return drafts


def _takes(draft: _Draft, kind: Kind, place: Place, size: int) -> bool:
    before = draft.sentences[-1].place
    if (before.slide, before.sheet) != (place.slide, place.sheet):
        return False
    if draft.last in _NAMES:
        return draft.size < _ENOUGH
    if kind in _NAMES or Kind.ROW in (draft.last, kind):
        return False
    if (before.row, before.section) != (place.row, place.section) or draft.size + size > _LONGEST:
        return False
    return draft.size < _ENOUGH or draft.leads_in or kind is Kind.CODE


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
    words = document.text[first.start : first.end]
    stands_alone = (
        len(document.blocks) > 1 and first.kind in (Kind.PROSE, Kind.TERM) and "\n" not in words
    )
    is_title = first.kind is Kind.HEADING or (stands_alone and len(first.sentences) == 1)
    return words if is_title and len(words) <= _LONGEST_TITLE else None
