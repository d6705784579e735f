"""Handles monospace text: listings of code, and the terms of a manual's definition lists."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from qarac.documents.pdf.lines import Line

_GLYPH_EMS = 0.55
_MIN_DESCRIPTION_WORDS = 2


def with_terms_apart(pages: Sequence[Sequence[Line]]) -> list[list[Line]]:
    """Give a term that shares a line with its description a line of its own.

    If most of the document is in a monospace font, then the font signals nothing and is ignored.
    """
    lines = [line for page in pages for line in page]
    if sum(len(line.text) * (1 if line.is_code else -1) for line in lines) > 0:
        return [[replace(line, monospace=0) for line in page] for page in pages]
    return [[part for line in page for part in _parts(line)] for page in pages]


def listing(lines: Sequence[Line]) -> str:
    """Join the lines of a listing, with the spaces that their positions imply."""
    margin = min(line.left for line in lines)
    rows = []
    for line in lines:
        row = ""
        for cell in line.cells:
            column = round((cell.left - margin) / (_GLYPH_EMS * line.size))
            row = (f"{row} " if row else "").ljust(column) + cell.text
        rows.append(row)
    return "\n".join(rows)


def _parts(line: Line) -> Iterator[Line]:
    term, *rest = line.cells
    if line.monospace == len(rest) == 1 and len(rest[0].text.split()) >= _MIN_DESCRIPTION_WORDS:
        yield replace(line, cells=(term,))
        yield replace(line, cells=tuple(rest), monospace=0)
    else:
        yield line
