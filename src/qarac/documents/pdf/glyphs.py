"""Extracts the words of a page's text layer, with their positions and fonts, from PDFium."""

import ctypes
import math
import re
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from qarac.documents.pdf.lines import Word, usual_turn
from qarac.documents.pdf.superscripts import RAISED_EMS, with_superscripts

# PDFium gives a hyphen at the end of a line as U+0002, with no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?")
_DIGIT = re.compile(r"\d")
_SYMBOL_FONT_GLYPH = re.compile("[\uf000-\uf0ff]")
_EMPHATIC_FONT = re.compile(rb"ital|oblique|bold|black|heavy|demi|cmbx|-medi$", re.IGNORECASE)
_MONOSPACE_FONT = re.compile(
    rb"mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|(?:cm|cmsl|sf|tx|t1x)tt",
    re.IGNORECASE,
)


def words_of(page: pypdfium2.PdfPage) -> list[Word]:
    """Return the page's words in the order drawn, measured along their own direction of writing.

    PDFium reorders lines that run up or down the screen, so the page is turned until they don't.
    """
    shown = page.get_rotation()
    words = _TextLayer(page).all_words()
    if (turn := usual_turn(words)) != shown and turn % 90 == 0:
        page.set_rotation(turn)
        words = _TextLayer(page).all_words()
        page.set_rotation(shown)
    return with_superscripts(words)


def characters_of(layer: pypdfium2.PdfTextPage) -> str:
    """Return exactly one character for each of PDFium's indices, which its own text doesn't guarantee."""
    codes = (pdfium.FPDFText_GetUnicode(layer.raw, i) for i in range(layer.count_chars()))
    return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)


class _TextLayer:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        self.characters = characters_of(self._page)

    def all_words(self) -> list[Word]:
        runs = _WORD.finditer(self.characters)
        return [word for run in runs for word in self._words(*run.span())]

    def _words(self, start: int, end: int) -> list[Word]:
        """Split a run of characters around a superscript, and where PDFium joins a table's cells."""
        whole = self._word(start, end)
        is_wide = whole.right - whole.left >= (0.62 * (end - start) + 0.5) * whole.size
        if not (is_wide or self._is_uneven(start, end, whole)):
            return [whole]
        glyphs = [self._word(index, index + 1) for index in range(start, end)]
        base = max(glyphs, key=lambda glyph: (round(glyph.size), glyph.baseline))
        top = base.baseline - RAISED_EMS * base.size
        cuts = [
            index
            for index, (before, glyph) in enumerate(pairwise(glyphs), start + 1)
            if glyph.left - before.right > 0.5 * whole.size
            or abs(glyph.baseline - before.baseline) > 0.8 * base.size
            or (before.baseline < top) != (glyph.baseline < top)
        ]
        return [self._word(*span) for span in pairwise([start, *cuts, end])]

    def _is_uneven(self, start: int, end: int, whole: Word) -> bool:
        """Return whether a run has a digit, and characters that aren't on one baseline."""
        if end - start < 2 or not _DIGIT.search(self.characters, start, end):
            return False
        cos, sin = math.cos(math.radians(whole.turn)), math.sin(math.radians(whole.turn))
        baselines = [x * sin - y * cos for x, y in map(self._origin, range(start, end))]
        return max(baselines) - min(baselines) > 0.1 * whole.size

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._raw, index, x, y)
        return x.value, y.value

    def _word(self, start: int, end: int) -> Word:
        matrix = self._matrix(start)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        x, y = self._origin(start)
        left, bottom, right, top = self._page.get_charbox(end - 1, loose=True)
        size, font = self._size(start), self._font((start + end - 1) // 2)
        return Word(
            text=self._text(start, end),
            left=x * cos + y * sin,
            right=max(left * cos, right * cos) + max(bottom * sin, top * sin),
            baseline=x * sin - y * cos,
            size=size,
            emphatic=bool(_EMPHATIC_FONT.search(font)),
            turn=round(math.degrees(angle) / 15) * 15 % 360,
            monospace=bool(_MONOSPACE_FONT.search(font)),
        )

    def _text(self, start: int, end: int) -> str:
        text = self.characters[start:end]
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
