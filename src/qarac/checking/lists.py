"""What an item completes. "(b) is already public" says nothing without "... excludes what:"."""

import re
from collections.abc import Sequence

from qarac.documents.document import Kind
from qarac.store.records import Passage, Quotable

REACH = 2
"""How many passages back a lead-in is looked for."""

_MAX_LENGTH = 200
_ITEM = re.compile(r"\(?(?:[a-z]|[ivx]{1,4}|\d\d?)[.)] |[•*–-] |[a-z]+\b(?![(_./])")
_OPENS_INLINE_LIST = re.compile(r"(?::| (?=\((?:a|i|1)\)))")
_FINISHED = re.compile(r"[.!?][\"'”’)\]]*$")


def lead_ins(passages: Sequence[Passage]) -> dict[Quotable, str]:
    """Return the lead-in of each item, and the opening of each long sentence for its later pieces."""
    found, lead_in, is_cut = {}, "", False
    for passage in passages:
        for sentence, written in zip(passage.sentences, passage.texts(), strict=True):
            text = " ".join(written.split())
            goes_on = sentence.kind is Kind.ITEM or (is_cut and not sentence.opens)
            if sentence.kind is Kind.HEADING or not (goes_on or _ITEM.match(text)):
                lead_in = ""
            if lead_in:
                found[sentence] = lead_in
            is_cut = not _FINISHED.search(text)
            if text.endswith(":"):
                lead_in = _shortened(text)
            elif is_cut and not lead_in and sentence.kind is Kind.PROSE:
                opening, *rest = _OPENS_INLINE_LIST.split(text, maxsplit=1)
                lead_in = _shortened(f"{opening}:") if rest or len(text) > _MAX_LENGTH else ""
    return found


def _shortened(text: str) -> str:
    """Keep a long lead-in's subject, and the words that the item follows."""
    if len(text) <= _MAX_LENGTH:
        return text
    start, end = text[: _MAX_LENGTH // 2], text[-_MAX_LENGTH // 2 :]
    return f"{start.rpartition(' ')[0]} ... {end.partition(' ')[2]}"
