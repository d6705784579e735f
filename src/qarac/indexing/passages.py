"""Cuts a document into the passages that search finds and the reader reads."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from qarac.documents import FORMATS, ocr_available
from qarac.documents.document import Block, Document, Kind, Place, Sentence
from qarac.store.records import Content, Passage, Quotable, ReadInfo, suffix_in

# Sizes are in bytes of UTF-8, which follow the count of tokens across scripts better than characters.
_MAX_BYTES = 1100
_ENOUGH_BYTES = 300  # A passage this long ends with its paragraph; a shorter one takes in the next.
_MAX_TITLE_CHARS = 300
_CONTEXT_SECTIONS = 2  # How many of the innermost headings go into a passage's context.
_TITLE_KINDS = (Kind.HEADING, Kind.TERM)


@dataclass(slots=True)
class _Draft:
    sentences: list[Quotable] = field(default_factory=list)
    size: int = 0
    last: Kind = Kind.HEADING
    leads_in: bool = False


def unencoded(digest: str, document: Document) -> Content:
    """Return everything that is stored of a document, except for its vectors."""
    reading = ReadInfo(
        document.omissions, ocr_available(), reader_version=FORMATS[suffix_in(digest)].version
    )
    return Content(digest, reading, split(document), np.empty((0, 0), np.int8), document.tables)


def split(document: Document) -> list[Passage]:
    """Split a document into passages that follow its structure, and together hold all of its text.

    A passage never crosses a section, slide or sheet. A heading or a term opens the passage below
    it, a lead-in stays with its list or code, and a table row stands alone. A long paragraph is cut
    between sentences, into even parts.
    """
    groups = [draft.sentences for draft in _drafts(document)]
    starts = [0, *(group[0].start for group in groups[1:]), len(document.text)]
    title = document.title or _opening_title(document)
    passages = []
    for group, start, end in zip(groups, starts, starts[1:], strict=False):
        text, place = document.text[start:end], group[-1].place
        passages.append(Passage(start, text, _context(text, place, title), tuple(group)))
    return passages


def _context(text: str, place: Place, title: str | None) -> str:
    """Return the title and the nearest headings, without those that the text itself has."""
    labels = [place.part or title, place.sheet]
    if place.section:
        flat = " ".join(text.split())
        labels += [one for one in place.section[-_CONTEXT_SECTIONS:] if not flat.startswith(one)]
    lacking = [
        one[:_MAX_TITLE_CHARS] for one in labels if one and f"\n{one}\n" not in f"\n{text}\n"
    ]
    return "\n".join(dict.fromkeys(lacking))


def _drafts(document: Document) -> list[_Draft]:
    drafts: list[_Draft] = []
    seen: dict[str, int] = {}
    for number, block in enumerate(document.blocks):
        kind = Kind.HEADING if number == 0 and _opening_title(document) else block.kind
        for sentences, size in _even_parts(document.text, block):
            if not drafts or not _takes(drafts[-1], kind, sentences[0].place, size):
                drafts.append(_Draft())
            draft = drafts[-1]
            for sentence in sentences:
                start, end = sentence.start, sentence.end
                words, opens = document.text[start:end], start == block.start
                repeat = seen[words] = seen.get(words, -1) + 1
                draft.sentences.append(
                    Quotable(start, end, repeat, sentence.place, block.kind, opens)
                )
            draft.size, draft.last, draft.leads_in = draft.size + size, kind, words.endswith(":")
    return drafts


def _takes(draft: _Draft, kind: Kind, place: Place, size: int) -> bool:
    before = draft.sentences[-1].place
    if (before.part, before.slide, before.sheet) != (place.part, place.slide, place.sheet):
        return False
    if draft.last in _TITLE_KINDS:
        return draft.size < _ENOUGH_BYTES
    if kind in _TITLE_KINDS or Kind.ROW in (draft.last, kind):
        return False
    if (before.row, before.section) != (place.row, place.section) or draft.size + size > _MAX_BYTES:
        return False
    return draft.size < _ENOUGH_BYTES or draft.leads_in or kind is Kind.CODE


def _even_parts(text: str, block: Block) -> Iterator[tuple[Sequence[Sentence], int]]:
    sizes = [len(text[sentence.start : sentence.end].encode()) for sentence in block.sentences]
    total = sum(sizes)
    if total <= _MAX_BYTES:
        yield block.sentences, total
        return
    target = total / math.ceil(total / _MAX_BYTES)
    part: list[Sentence] = []
    filled = 0
    for sentence, size in zip(block.sentences, sizes, strict=True):
        if part and filled + size / 2 > target:
            yield part, filled
            part, filled = [], 0
        part.append(sentence)
        filled += size
    yield part, filled


def _opening_title(document: Document) -> str | None:
    """Return the first block, if it is a heading or looks like one: a short line above the rest."""
    first = document.blocks[0]
    words = document.text[first.start : first.end]
    is_one_line = first.kind in (Kind.PROSE, Kind.TERM) and "\n" not in words
    stands_alone = is_one_line and len(document.blocks) > 1
    is_title = first.kind is Kind.HEADING or (stands_alone and len(first.sentences) == 1)
    return words if is_title and len(words) <= _MAX_TITLE_CHARS else None
