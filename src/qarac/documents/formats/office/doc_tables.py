"""Parses the tables of a Word 97-2003 file [MS-DOC]: its pieces of text, fonts and formatting."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from qarac.documents.formats.office import compound
from qarac.errors import UnreadableError

# The offsets in the file's header (FIB) that locate each table.
STYLES, FOOTNOTE_MARKS, FOOTNOTES, COMMENT_MARKS, COMMENTS = 0xA2, 0xAA, 0xB2, 0xBA, 0xC2
MARGINS, FORMATTING, FONTS, PIECES, AUTHORS = 0xF2, 0xFA, 0x112, 0x1A2, 0x1BA
SHAPES, ENDNOTE_MARKS, ENDNOTES, TEXT_BOXES = 0x1DA, 0x20A, 0x212, 0x25A
STORY_LENGTHS = 0x4C

COMPRESSED = 0x4000_0000
_WORD_97, _ENCRYPTED, _SECOND_TABLE = b"\xec\xa5", 0x01, 0x02
_CHARACTER_STYLE, _STYLE_SPRM = 2, 0x4A30
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)

Properties = dict[int, bytes]
"""The operand of each formatting instruction (sprm)."""


class Piece(NamedTuple):
    """The characters from `start` to `end`, stored at `offset` in `width` bytes each."""

    start: int
    end: int
    offset: int
    width: int
    modifier: int


class File:
    """A document's text, with one character for each of Word's positions, and its tables."""

    def __init__(self, data: bytes) -> None:
        names = "WordDocument", "0Table", "1Table", "Data"
        self.stream, first, second, self.data = compound.streams(data, *names)
        if not self.stream.startswith(_WORD_97):
            raise UnreadableError("in a Word format from before 1997, or damaged")
        if self.stream[0x0B] & _ENCRYPTED:
            raise UnreadableError("encrypted")
        self.table_name = names[2] if self.stream[0x0B] & _SECOND_TABLE else names[1]
        self.tables = second if self.table_name == names[2] else first
        clx, position = self.table(PIECES), 0
        while clx[position] == 1:
            position += 3 + number(clx, position + 1)
        self.modifiers = clx[:position]
        self.pieces = list(_pieces(clx[position + 5 :]))
        if sum(abs(piece.end - piece.start) for piece in self.pieces) > len(self.stream):
            raise ValueError("its text is longer than the file")
        self.text = "".join(map(self._characters, self.pieces))

    def table(self, entry: int) -> bytes:
        start, size = struct.unpack_from("<II", self.stream, entry)
        return self.tables[start : start + size]

    def fonts(self) -> dict[int, str]:
        table, position, names = self.table(FONTS), 4, []
        while position < len(table):
            end = position + 1 + table[position]
            names.append(table[position + 40 : end].decode("utf-16-le", "replace").split("\0")[0])
            position = end
        return dict(enumerate(names))

    def authors(self) -> dict[int, str]:
        table, position, names = self.table(AUTHORS), 0, []
        while position < len(table):
            end = position + 2 + 2 * number(table, position)
            names.append(_units(table[position + 2 : end]))
            position = end
        return dict(enumerate(names))

    def runs(self) -> Iterator[tuple[int, int, Properties]]:
        """Yield the start, end and formatting of each run of characters."""
        stored, styles = sorted(self._stored_runs()), self._character_styles()
        for piece in self.pieces:
            limit = piece.offset + (piece.end - piece.start) * piece.width
            index = bisect_right(stored, piece.offset, key=lambda run: run[1])
            while index < len(stored) and stored[index][0] < limit:
                low, high, sprms = stored[index]
                start, end = (
                    piece.start + (offset - piece.offset) // piece.width
                    for offset in (max(low, piece.offset), min(high, limit))
                )
                own = _properties(sprms)
                yield start, end, styles.get(number(own.get(_STYLE_SPRM, b"")), {}) | own
                index += 1

    def _characters(self, piece: Piece) -> str:
        count = piece.end - piece.start
        stored = self.stream[piece.offset : piece.offset + count * piece.width]
        if len(stored) != count * piece.width:
            raise ValueError("its text is cut off")
        return stored.decode("cp1252", "replace") if piece.width == 1 else _units(stored)

    def _stored_runs(self) -> Iterator[tuple[int, int, bytes]]:
        for entry in set(plex(self.table(FORMATTING), 4)[1]):
            start = (number(entry, size=4) & 0x3F_FFFF) * 512
            page = self.stream[start : start + 512]
            bounds, offsets = plex(page[: page[-1] * 5 + 4], 1)
            for (low, high), (half,) in zip(pairwise(bounds), offsets, strict=True):
                if half:
                    yield low, high, page[2 * half + 1 :][: page[2 * half]]

    def _character_styles(self) -> dict[int, Properties]:
        table, styles = self.table(STYLES), dict[int, Properties]()
        position, name_at = 2 + number(table), number(table, 4)
        for index in range(number(table, 2)):
            style = table[position + 2 : position + 2 + number(table, position)]
            position += 2 + len(style) + len(style) % 2
            base, kind = divmod(number(style, 2), 16)
            if kind == _CHARACTER_STYLE:
                rest = style[name_at + 4 + 2 * number(style, name_at) :]
                styles[index] = styles.get(base, {}) | _properties(rest[2 : 2 + number(rest)])
        return styles


def number(data: bytes, offset: int = 0, size: int = 2) -> int:
    return int.from_bytes(data[offset : offset + size], "little")


def plex(table: bytes, size: int = 0) -> tuple[list[int], list[bytes]]:
    """Split a table (PLC) into its positions, and the records of `size` bytes that lie between them."""
    count = (len(table) - 4) // (4 + size)
    positions = [number(table, 4 * index, 4) for index in range(count + 1)]
    records = table[4 * len(positions) :]
    return positions, [records[index * size : (index + 1) * size] for index in range(count)]


def _pieces(table: bytes) -> Iterator[Piece]:
    positions, records = plex(table, 8)
    for (start, end), record in zip(pairwise(positions), records, strict=True):
        is_narrow, offset = divmod(number(record, 2, 4), COMPRESSED)
        width = 1 if is_narrow else 2
        yield Piece(start, end, offset * width // 2, width, number(record, 6))


def _units(data: bytes) -> str:
    return "".join(chr(unit) for (unit,) in struct.iter_unpack("<H", data))


def _properties(sprms: bytes) -> Properties:
    found, position = {}, 0
    while position + 2 < len(sprms):
        sprm = number(sprms, position)
        size = _OPERAND_SIZES[sprm >> 13] or 1 + sprms[position + 2]
        found[sprm] = sprms[position + 2 : position + 2 + size]
        position += 2 + size
    return found
