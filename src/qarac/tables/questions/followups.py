"""Follow-up questions, which depend on the previous question or on the rows of its answer."""

import base64
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from qarac.results import Working
from qarac.store.records import Outline
from qarac.tables.cells.frame import Frame
from qarac.tables.programs.parts import Links
from qarac.tables.programs.selections import Among, Condition
from qarac.tables.questions.parsing import Question

_REFERS_BACK = re.compile(
    r"(?i)\b(?:those|these|them|they|their|theirs|it|its|he|she|his|her|him|ones|which one|of which|"
    r"th(?:is|at)(?! (?:is|are|was|were|has|have|had|table|sheet|list|chart)\b))\b"
)
_STARTS_AFRESH = re.compile(
    r"(?i)\b(?:overall|whole|entire|other|else|same|before|after|next|previous)\b"
)
_ASKED_FOR = re.compile(r"(?i)\bwhich (?!of |is |are |was |were |has |one )(\w+)")
_WHICH_OF_THOSE = re.compile(r"(?i)\bwhich of th[eo]se(?= (?:is|are|was|were|has|have|had)\b)")
_TOTAL = re.compile(r"(?i)\b(?:total|sum|altogether)\b")
_ELLIPSIS = re.compile(
    r"(?i)(?:(?:and |ok,? )?(?:what|how) about|and|same for|now) (?!wh|how)(?P<rest>.+?)\W*"
)


class Earlier(NamedTuple):
    """The previous question, with the table and the rows of its answer."""

    question: str
    digest: str
    start: int
    rows: frozenset[int]

    def is_of(self, outline: Outline) -> bool:
        return (outline.digest, outline.start) == (self.digest, self.start)


def pack(outline: Outline, rows: Sequence[int]) -> str:
    """Encode a table's identity and some of its rows as the string in `Working.selection`."""
    chosen = np.zeros(max(rows, default=0) + 1, np.bool_)
    chosen[list(rows)] = True
    bits = base64.b64encode(zlib.compress(np.packbits(chosen).tobytes())).decode()
    return f"{outline.digest} {outline.start} {bits}"


def unpack(working: Working) -> Earlier:
    digest, start, bits = working.selection.split()
    chosen = np.unpackbits(np.frombuffer(zlib.decompress(base64.b64decode(bits)), np.uint8))
    return Earlier(working.question, digest, int(start), frozenset(np.flatnonzero(chosen).tolist()))


def resolve(links: Links, earlier: Earlier, label: str) -> tuple[Links, list[Condition]]:
    """Return the follow-up in full, and a condition that keeps it to the earlier rows if it means those."""
    frame = links.frame
    if whole := _completed(links, earlier.question):
        return Links(Question(whole), frame, label), []
    if len(earlier.rows) >= frame.height or not _means_rows(links, earlier.rows):
        return links, []
    if noun := _ASKED_FOR.search(
        earlier.question
    ):  # "Which of those" asks for the same kind of thing.
        text = _WHICH_OF_THOSE.sub(lambda found: f"{found[0]} {noun[1]}", links.question.text)
        links = Links(Question(text), frame, label)
    return links, [Among(earlier.rows, "the row is from the last answer")]


def _means_rows(links: Links, rows: frozenset[int]) -> bool:
    text, columns = links.question.text, links.frame.columns
    found: dict[range, bool] = {}
    for mention in links.whole_mentions:
        is_inside = any(columns[mention.column].codes[row] in mention.codes for row in rows)
        found[mention.words] = found.get(mention.words, False) or is_inside
    if len(rows) > 1 and _REFERS_BACK.search(text):
        return True
    if _STARTS_AFRESH.search(text) or not all(found.values()):
        return False
    is_specific = found or links.has("extreme", "comparison", "average") or _TOTAL.search(text)
    return len(rows) > 1 or not is_specific or bool(_REFERS_BACK.search(text))


def _completed(links: Links, before: str) -> str | None:
    """Expand "What about March?" into the previous question, with March in place of its month."""
    ellipsis = _ELLIPSIS.fullmatch(links.question.text)
    if not ellipsis or not (new := dict(_values(links.frame, ellipsis["rest"]))):
        return None
    old = dict(_values(links.frame, before))
    for kind, text in new.items():
        extended = f"{before.rstrip('?. ')} for {text}?"
        before = before.replace(old[kind], text) if kind in old else extended
    return before


def _values(frame: Frame, text: str) -> Iterator[tuple[object, str]]:
    """Yield the values that a text names, each after its column or its kind. The best of a kind is last."""
    question = Question(text)
    dated = {at for period in question.periods for at in period.words}
    for number in question.numbers:
        if number.words.start not in dated and not number.text.isalpha():
            yield "number", number.text
    for mention in sorted(Links(question, frame).mentions, key=lambda mention: mention.share):
        if dated.isdisjoint(mention.words) and mention.share >= 1 / 3:
            yield mention.column, question.quote(mention.words)
    yield from (("period", period.text) for period in question.periods)
