"""Gives each sentence its section: the path of headings above it, and the entry that it is in.

An entry is a numbered clause, a question of an FAQ, or a term with its description. Where a format
has no markup for one, it is recognised by its wording and its indentation.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from qarac.documents.document import Block, Document, Kind, Sentence
from qarac.documents.entries import BULLET, finished, unfinished

_MAX_NAME_CHARS = 120
_MAX_QUESTION_CHARS = 200
_MIN_CLAUSE_CHARS = (
    120  # With this much text under it, "3. Save Your Work." is a title and not a step.
)
_BRIEF_WORDS, _MIN_BODY_CHARS = 2, 40  # Less is needed under a title such as "5. Ending early."
_MAX_TITLE_WORDS = 12
_RUN_IN_WORDS = 5  # A clause's first sentence of so few words is its title, in any letter case.
_MIN_PROSE_WORDS = 8

# The ranks of entries. A lower rank encloses a higher one, and headings take ranks 1 to 9.
_CLAUSE, _QUESTION, _TERM = 10, 11, 12

_NUMBER = re.compile(
    r"(?:(?P<word>(?i:article|section|clause|chapter|part|schedule|exhibit|appendix|annex))\s+"
    r"(?:\d{1,3}(?:\.\d{1,3})*|[IVXL]{1,6}|[A-Z])\b[.:]?"
    r"|(?:\d{1,2}|[A-Z])(?:\.\d{1,3})+\.?|(?P<single>\d{1,2}\.|[IVX]{1,5}\.))"
    r"(?:\s+[-–—]?\s*(?=[A-Z\"“(])|$)"
)
_ITEM_NUMBER = re.compile(r"(\d{1,2})\.\s")
_LETTERED = re.compile(r"\((?:[a-z]|[ivx]{2,5})\)\s")
_DEFINITION = re.compile(
    r"(?:The term )?[\"“]([A-Z][^\"“”]{0,60})[\"”](?:\s\([^)]{0,40}\))?[^.\"“]{0,40}?"
    r"(?:means?|refers to|ha(?:s|ve) the meaning)\b"
)
_LEADER_DOTS = re.compile(r"\. ?(?:\. ?){4}\s*[\divx]{1,4}(?![\d,.]\d|[\w%])")
_REFERENCE_HEADING = re.compile(
    r"(?i)(?:(?:appendix|chapter) \w+\W+|[\dA-Z][\d.]* )?(?:(?:table of )?contents|(?:\w+ )?index"
    r"|see also|related (?:topics|links|pages)|references|bibliography|further reading):?"
)
_MESSAGE = re.compile(r", from \S")
_CITATION = re.compile(r"\b(?:19|20)\d\d[a-z]?[).,]")


class _Entry(NamedTuple):
    """An open section. `rank` is its kind, followed by its depth within that kind."""

    rank: tuple[int, float]
    name: str


def outlined(document: Document) -> Document:
    blocks = [part for block in document.blocks for part in _clauses(document.text, block)]
    texts = [" ".join(document.text[block.start : block.end].split()) for block in blocks]
    path: list[_Entry] = []
    done: list[Block] = []
    for number, (block, text) in enumerate(zip(blocks, texts, strict=True)):
        if done and done[-1].kind is Kind.ITEM and _is_next_item(texts[number - 1], text):
            block = block._replace(kind=Kind.ITEM)
        below = slice(number + 1, number + 4)
        entry = _entry(block, text, blocks[below], texts[below])
        if entry and entry.rank[0] == _TERM and done and done[-1].kind is Kind.TERM:
            entry = _with_synonym(entry, path[-1])
        path = _still_open(path, block, entry) + ([entry] if entry else [])
        section = tuple([part.name[:_MAX_NAME_CHARS] for part in path])
        done.append(_placed(block, _kind(block, text, entry, section), section))
    return replace(document, blocks=tuple(done))


def _placed(block: Block, kind: Kind, section: tuple[str, ...]) -> Block:
    if kind is block.kind and all(part.place.section == section for part in block.sentences):
        return block
    sentences = [
        Sentence(part.start, part.end, part.place.under(part.place.heading, section))
        for part in block.sentences
    ]
    return Block(kind, tuple(sentences), block.level, block.indent)


def _clauses(text: str, block: Block) -> Iterator[Block]:
    """Split a paragraph at each clause that starts inside it, as in a contract that lost its layout."""
    if block.kind not in (Kind.PROSE, Kind.ITEM) or len(block.sentences) == 1:
        yield block
        return
    forms = _NUMBER, _LETTERED, _DEFINITION
    starts = [
        number
        for number, sentence in enumerate(block.sentences[1:], 1)
        if any(form.match(text, sentence.start, sentence.end) for form in forms)
    ]
    for start, stop in pairwise([0, *starts, len(block.sentences)]):
        yield block._replace(sentences=block.sentences[start:stop])


def _is_next_item(above: str, text: str) -> bool:
    first, second = (_ITEM_NUMBER.match(line) for line in (above, text))
    is_consecutive = first and second and int(first[1]) + 1 == int(second[1])
    return bool(is_consecutive) and len(above) < _MIN_CLAUSE_CHARS


def _entry(
    block: Block, text: str, below: Sequence[Block], texts_below: Sequence[str]
) -> _Entry | None:
    """Return the section that a block opens, if any."""
    number = _NUMBER.match(text)
    if block.kind is Kind.HEADING:
        place = block.sentences[0].place
        # A number in a file's name, or in the subject of one of many messages, is no clause's.
        is_name = (place.part or "").endswith(text) or bool(_MESSAGE.search(text))
        return _Entry((block.level, _depth(None if is_name else number)), place.heading or text)
    if block.kind is Kind.TERM:
        return _Entry((_TERM, block.indent), text)
    if block.kind in (Kind.ROW, Kind.POINTER) or _LEADER_DOTS.search(text):
        return None
    if block.kind is not Kind.CODE:
        if number and (name := _clause_name(block, text, number, texts_below)):
            return _Entry((_CLAUSE, _depth(number)), name)
        if defined := _DEFINITION.match(text):
            return _Entry((_TERM, block.indent), defined[1])
    if not below or below[0].kind in (Kind.HEADING, Kind.POINTER):
        return None
    is_question = text.endswith("?") and len(text) <= _MAX_QUESTION_CHARS
    if is_question and block.kind is Kind.PROSE and not texts_below[0].endswith("?"):
        return _Entry((_QUESTION, 0), text)
    is_name = len(text) <= _MAX_NAME_CHARS and not (
        finished(text) or unfinished(text) or text.endswith(":") or BULLET.match(text)
    )
    if is_name and block.kind is not Kind.ITEM and _hangs_over(block, below):
        return _Entry((_TERM, block.indent), text)
    return None


def _depth(number: re.Match[str] | None) -> float:
    """Return a clause number's depth: 2 for "3.1", 1 for "3.", and 0.5 for "Article 3"."""
    if number is None:
        return 1
    return number[0].rstrip(" .:-–—").count(".") + (0.5 if number["word"] else 1)


def _clause_name(
    block: Block, text: str, number: re.Match[str], texts_below: Sequence[str]
) -> str | None:
    """Return a clause's number and title, or None. Without a title, "3.1" is a clause but "3." is not."""
    label, rest = number[0].strip(), text[number.end() :]
    title, body = [*re.split(r"[.:](?:\s|$)", rest, maxsplit=1), ""][:2]
    if defined := _DEFINITION.match(rest):
        return f"{label} {defined[1]}"
    words = title.split()
    is_title = len(words) <= _MAX_TITLE_WORDS and (
        all(not word[0].islower() for word in words if len(word) > 4 and word.isalpha())
        or (len(words) <= _RUN_IN_WORDS and not number["single"] and bool(body or title == rest))
    )
    if not number["single"]:
        return f"{label} {title}".strip() if is_title else None if number["word"] else label
    following = texts_below[0] if texts_below else ""
    sibling = _NUMBER.match(following)
    has_body = len(body) >= _MIN_CLAUSE_CHARS or (not body and not (sibling and sibling["single"]))
    is_brief = len(words) <= _BRIEF_WORDS and title[1:].islower() and len(body) >= _MIN_BODY_CHARS
    is_step = block.kind is Kind.ITEM and not title.isupper()
    is_clause = ((is_title and has_body) or is_brief) and not is_step
    return f"{label} {title}".strip() if is_clause else None


def _hangs_over(block: Block, below: Sequence[Block]) -> bool:
    """Return whether a description, perhaps after a synopsis in code, is indented under the block."""
    prose = next((other for other in below[:2] if other.kind is not Kind.CODE), None)
    return prose is not None and min(prose.indent, below[0].indent) > block.indent


def _with_synonym(entry: _Entry, above: _Entry) -> _Entry:
    """Join the names of terms that share one description, such as `-a` and `--all`."""
    return entry._replace(name=f"{above.name}, {entry.name}") if above.rank == entry.rank else entry


def _still_open(path: list[_Entry], block: Block, entry: _Entry | None) -> list[_Entry]:
    """Return the sections still open. Each ends at one of equal rank, and a term where its indent does."""
    if not path:
        return path
    if block.kind is not Kind.HEADING:
        # A table's caption and a slide's title reach no further than their own text.
        heading = block.sentences[0].place.heading
        while any(outer.rank[0] < _CLAUSE for outer in path) and not _is_under(path, heading):
            path = path[:-1]
    rank = entry.rank if entry else (_TERM, block.indent)
    if entry and rank[0] >= _CLAUSE and block.indent:  # It may be part of a description.
        terms = [
            outer.rank for outer in path if outer.rank[0] == _TERM and outer.rank[1] < block.indent
        ]
        return [outer for outer in path if outer.rank < rank or outer.rank in terms]
    return [outer for outer in path if outer.rank < rank]


def _is_under(path: Sequence[_Entry], heading: str | None) -> bool:
    return next(entry.name for entry in reversed(path) if entry.rank[0] < _CLAUSE) == heading


def _kind(block: Block, text: str, entry: _Entry | None, section: Sequence[str]) -> Kind:
    if block.kind is Kind.HEADING:
        return block.kind
    is_listed = (
        bool(section) and _REFERENCE_HEADING.fullmatch(section[-1]) and block.kind is not Kind.CODE
    )
    if (is_listed and not _is_prose(text)) or (
        block.kind is not Kind.ROW and _LEADER_DOTS.search(text)
    ):
        return Kind.POINTER
    if entry:
        is_name_alone = entry.name.rstrip(".:").endswith(text.rstrip(".:"))
        return Kind.TERM if is_name_alone else Kind.PROSE
    return Kind.ITEM if block.kind is Kind.PROSE and BULLET.match(text) else block.kind


def _is_prose(text: str) -> bool:
    return finished(text) and len(text.split()) >= _MIN_PROSE_WORDS and not _CITATION.search(text)
