"""Questions that lean on the answer before them."""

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

_BACK = re.compile(
    r"(?i)\b(?:those|these|them|they|their|theirs|it|its|he|she|his|her|him|ones|which one|of which|"
    r"th(?:is|at)(?! (?:is|are|was|were|has|have|had|table|sheet|list|chart)\b))\b"
)
_AFRESH = re.compile(r"(?i)\b(?:overall|whole|entire|other|else|same|before|after|next|previous)\b")
_ELLIPSIS = re.compile(
    r"(?i)(?:(?:and |ok,? )?(?:what|how) about|and|same for|now) (?!wh|how)(?P<rest>.+?)\W*"
)


class Earlier(NamedTuple):
    """The question before, and the table and rows of its answer."""

    question: str
    digest: str
    start: int
    rows: frozenset[int]

    def is_of(self, outline: Outline) -> bool:
        return (outline.digest, outline.start) == (self.digest, self.start)


def pack(outline: Outline, rows: Sequence[int]) -> str:
    chosen = np.zeros(max(rows, default=0) + 1, np.bool_)
    chosen[list(rows)] = True
    bits = base64.b64encode(zlib.compress(np.packbits(chosen).tobytes())).decode()
    return f"{outline.digest} {outline.start} {bits}"


def unpack(working: Working) -> Earlier:
    digest, start, bits = working.selection.split()
    chosen = np.unpackbits(np.frombuffer(zlib.decompress(base64.b64decode(bits)), np.uint8))
    return Earlier(working.question, digest, int(start), frozenset(np.flatnonzero(chosen).tolist()))


def resolve(links: Links, earlier: Earlier, label: str) -> tuple[Links, list[Condition]]:
    """The question in full, and the condition that keeps it to the earlier rows if it means those."""
    frame = links.frame
    if whole := _completed(links, earlier.question):
        return Links(Question(whole), frame, label), []
    if len(earlier.rows) >= frame.height or not _means_rows(links, earlier.rows):
        return links, []
    return links, [Among(earlier.rows, "the row is from the last answer")]


def _means_rows(links: Links, rows: frozenset[int]) -> bool:
    text, columns = links.question.text, links.frame.columns
    found: dict[range, bool] = {}
    for mention in (one for one in links.mentions if one.fit == "whole"):
        is_inside = any(columns[mention.column].codes[row] in mention.codes for row in rows)
        found[mention.words] = found.get(mention.words, False) or is_inside
    if len(rows) > 1 and _BACK.search(text):
        return True
    if _AFRESH.search(text) or not all(found.values()):
        return False
    return (
        len(rows) > 1
        or not (found or links.has("extreme", "comparison"))
        or bool(_BACK.search(text))
    )


def _completed(links: Links, before: str) -> str | None:
    """ "What about March?" is the question before, with March in place of its month."""
    if not (short := _ELLIPSIS.fullmatch(links.question.text)):
        return None
    new = dict(_values(links.frame, short["rest"]))
    if not new:
        return None
    old = dict(_values(links.frame, before))
    for kind, text in new.items():
        before = (
            before.replace(old[kind], text)
            if kind in old
            else f"{before.rstrip('?. ')} for {text}?"
        )
    return before


def _values(frame: Frame, text: str) -> Iterator[tuple[object, str]]:
    """The values that a text names, each with its column or its kind. The best of a kind is last."""
    question = Question(text)
    dated = {at for period in question.periods for at in period.words}
    for number in question.numbers:
        if number.words.start not in dated and not number.text.isalpha():
            yield "number", number.text
    for mention in sorted(Links(question, frame).mentions, key=lambda one: one.share):
        if dated.isdisjoint(mention.words) and mention.share >= 1 / 3:
            yield mention.column, question.quote(mention.words)
    yield from (("period", period.text) for period in question.periods)
