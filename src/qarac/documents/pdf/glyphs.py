"""Extracts the words of a page's text layer, with their positions and fonts, from PDFium."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from qarac.documents.pdf.lines import Word

# PDFium gives a hyphen at the end of a line as U+0002, with no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?")
_TRAILING_DIGITS = re.compile(r"(?<=.)\d{1,3}$")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SYMBOL_FONT_GLYPH = re.compile("[\uf000-\uf0ff]")
_EMPHATIC_FONT = re.compile(rb"ital|oblique|bold|black|heavy|demi|cmbx|-medi$", re.IGNORECASE)
_MONOSPACE_FONT = re.compile(
    rb"mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|(?:cm|cmsl|sf|tx|t1x)tt",
    re.IGNORECASE,
)


def words_of(page: pypdfium2.PdfPage) -> Iterator[Word]:
    """Yield the page's words in the order drawn, measured along their own direction of writing."""
    layer = _TextLayer(page)
    for match in _WORD.finditer(layer.characters):
        yield from layer.words(*match.span())


def characters_of(layer: pypdfium2.PdfTextPage) -> str:
    """Return exactly one character for each of PDFium's indices, which its own text doesn't guarantee."""
    codes = (pdfium.FPDFText_GetUnicode(layer.raw, i) for i in range(layer.count_chars()))
    return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)


class _TextLayer:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        self.characters = characters_of(self._page)

    def words(self, start: int, end: int) -> list[Word]:
        """Split a run of characters at wide gaps, since PDFium puts no space between some table cells."""
        whole = self._word(start, end)
        if whole.right - whole.left < (0.62 * (end - start) + 0.5) * whole.size:
            return [whole]
        glyphs = pairwise(self._word(index, index + 1) for index in range(start, end))
        cuts = [
            index
            for index, (before, glyph) in enumerate(glyphs, start + 1)
            if glyph.left - before.right > 0.5 * whole.size
        ]
        return [self._word(*span) for span in pairwise([start, *cuts, end])]

    def _word(self, start: int, end: int) -> Word:
        matrix = self._matrix(start)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._raw, start, x, y)
        left, bottom, right, top = self._page.get_charbox(end - 1, loose=True)
        size, font = self._size(start), self._font((start + end - 1) // 2)
        return Word(
            text=self._text(start, end, size),
            left=x.value * cos + y.value * sin,
            right=max(left * cos, right * cos) + max(bottom * sin, top * sin),
            baseline=x.value * sin - y.value * cos,
            size=size,
            emphatic=bool(_EMPHATIC_FONT.search(font)),
            turn=round(math.degrees(angle) / 15) * 15 % 360,
            monospace=bool(_MONOSPACE_FONT.search(font)),
        )

    def _text(self, start: int, end: int, size: float) -> str:
        """Return a word's text, setting a footnote mark or exponent apart so that 2010⁸ isn't 20108."""
        text = self.characters[start:end]
        if (digits := _TRAILING_DIGITS.search(text)) and self._size(end - 1) < 0.8 * size:
            first = start + digits.start()
            first = next(i for i in range(first, end) if self._size(i) < 0.8 * size)
            body, mark = self.characters[start:first], self.characters[first:end]
            if body[-1] in ".,;:!?)”":
                return f"{body}[{mark}]"
            if self._page.get_charbox(first)[1] > self._page.get_charbox(start)[1] + 0.2 * size:
                return body + mark.translate(_SUPERSCRIPTS)
        if _SYMBOL_FONT_GLYPH.fullmatch(text):
            return "•"
        paired = text.replace("\x02", "-").encode("utf-16", "surrogatepass")
        return paired.decode("utf-16", "replace")

    def _matrix(self, index: int) -> pdfium.FS_MATRIX:
        matrix = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._raw, index, matrix)
        return matrix

    def _size(self, index: int) -> float:
        matrix = self._matrix(index)
        nominal: float = pdfium.FPDFText_GetFontSize(self._raw, index)
        return abs(nominal) * math.hypot(matrix.c, matrix.d) or 1.0

    def _font(self, index: int) -> bytes:
        name = ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetFontInfo(self._raw, index, name, len(name), None)
        return name.value
