"""Converts a passage's sentences to and from JSON, which is how indexes and packs keep them.

A row is `[start, end, repeat, page, line, heading, slide, sheet, row, kind, opens, section]`. It
omits the section if it is the same as the previous row's, and ends with an object if the place has any
of `part`, `page_label` and `time`. Index format 2 and pack format 1 end at `row`.
"""

from collections.abc import Iterable, Sequence
from itertools import compress
from operator import attrgetter
from typing import Any

from qarac.documents.document import Kind, Place
from qarac.store.records import Passage, Quotable

_PLACE_FIELDS = ("page", "line", "heading", "slide", "sheet", "row")
_RARE_FIELDS = ("part", "page_label", "time")
_KIND = 3 + len(_PLACE_FIELDS)
_place_fields, _rare_fields = attrgetter(*_PLACE_FIELDS), attrgetter(*_RARE_FIELDS)


def to_rows(sentences: Iterable[Quotable]) -> list[list[Any]]:
    rows = []
    section: tuple[str, ...] = ()
    for start, end, repeat, place, kind, opens in sentences:
        rows.append([start, end, repeat, *_place_fields(place), kind.value, int(opens)])
        if place.section != section:
            rows[-1].append(section := place.section)
        if any(rare := _rare_fields(place)):
            rows[-1].append(dict(compress(zip(_RARE_FIELDS, rare, strict=True), rare)))
    return rows


def passage_of(start: int, text: str, context: str, rows: Iterable[Sequence[Any]]) -> Passage:
    sentences = []
    section: tuple[str, ...] = ()
    for row in rows:
        if len(row) == _KIND:
            row = [*row, *_guessed_structure(row, text, start)]
        kind, opens, *changed = row[_KIND:]
        rare = changed.pop() if changed and isinstance(changed[-1], dict) else {}
        section = tuple(changed[0]) if changed else section
        page, line, heading, slide, sheet, table_row = row[3:_KIND]
        place = Place(page, line, heading, slide, sheet, table_row, section, **rare)
        sentences.append(Quotable(row[0], row[1], row[2], place, Kind(kind), bool(opens)))
    return Passage(start, text, context, tuple(sentences))


def _guessed_structure(row: Sequence[Any], text: str, offset: int) -> tuple[Kind, bool, list[str]]:
    """Guess the kind, `opens` and section of a sentence from a format that didn't store them."""
    start, end, _, _, _, heading, _, _, table_row = row
    before, words = text[: start - offset], text[start - offset : end - offset]
    kind = Kind.ROW if table_row else Kind.HEADING if words == heading else Kind.PROSE
    return kind, not before or before.rstrip(" ").endswith("\n"), [heading] if heading else []
