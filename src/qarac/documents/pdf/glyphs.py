"""Extracts the words of a page's text layer, with their positions and fonts, from PDFium."""

import ctypes
import math
import re
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from qarac.documents.pdf.lines import Word, usual_turn
from qarac.documents.pdf.superscripts import RAISED_EMS, with_superscripts

# PDFium gives a hyphen at the end of a line as U+0002, with no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?")
_DIGIT = re.compile(r"\d")
_MASKED = re.compile(
    "\ufffe"
)  # A page's text has this for such a hyphen, and for an unknown glyph.
_SYMBOL_FONT_GLYPH = re.compile("[\uf000-\uf0ff]")
_EMPHATIC_FONT = re.compile(rb"ital|oblique|bold|black|heavy|demi|cmbx|-medi$", re.IGNORECASE)
_MONOSPACE_FONT = re.compile(
    rb"mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|(?:cm|cmsl|sf|tx|t1x)tt",
    re.IGNORECASE,
)


def _unchecked(function: Any, result: type = ctypes.c_int) -> Any:
    """Return a C function without its declared arguments, which take longer to check than it to run."""
    bare = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    bare.restype = result
    return bare


# These are called for every word.
_get_object = _unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_get_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
_get_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)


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

    def character(index: int) -> str:
        code = pdfium.FPDFText_GetUnicode(layer.raw, index)
        return chr(code) if code < 0x110000 else "\ufffd"

    count = layer.count_chars()
    units = (ctypes.c_ushort * (count + 1))()
    length = pdfium.FPDFText_GetText(layer.raw, 0, count, units) - 1
    text = bytes(units)[: 2 * length].decode("utf-16-le", "surrogatepass")
    if len(text) == length == count:
        return _MASKED.sub(lambda masked: character(masked.start()), text)
    return "".join(map(character, range(count)))


class _Style(NamedTuple):
    """What the characters of one text object share: their direction of writing, size and font."""

    cos: float
    sin: float
    turn: int
    size: float
    emphatic: bool
    monospace: bool


class _TextLayer:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        self.characters = characters_of(self._page)
        self._styles: dict[int | None, _Style] = {}
        self._x, self._y, self._box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
        self._to_x, self._to_y, self._to_box = map(ctypes.byref, (self._x, self._y, self._box))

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
        _get_origin(self._raw, index, self._to_x, self._to_y)
        return self._x.value, self._y.value

    def _word(self, start: int, end: int) -> Word:
        """Measure a word. It has the direction and size of its start, and the font of its middle."""
        style, middle = self._style(start), (start + end - 1) // 2
        font = self._style(middle) if middle > start else style
        cos, sin, turn, size, _, _ = style
        (x, y), box = self._origin(start), self._box
        if not _get_box(self._raw, end - 1, self._to_box):
            raise pypdfium2.PdfiumError("Failed to get a character's box.")
        left, baseline = x * cos + y * sin, x * sin - y * cos
        right = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
        text = self._text(start, end)
        return Word(text, left, right, baseline, size, font.emphatic, turn, font.monospace)

    def _text(self, start: int, end: int) -> str:
        text = self.characters[start:end].replace("\x02", "-")
        if text.isascii():
            return text
        if _SYMBOL_FONT_GLYPH.fullmatch(text):
            return "•"
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _style(self, index: int) -> _Style:
        address = _get_object(self._raw, index)
        if address not in self._styles:
            self._styles[address] = self._measured(index)
        return self._styles[address]

    def _measured(self, index: int) -> _Style:
        matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetMatrix(self._raw, index, matrix)
        pdfium.FPDFText_GetFontInfo(self._raw, index, name, len(name), None)
        angle = math.atan2(matrix.b, matrix.a)
        turn = round(math.degrees(angle) / 15) * 15 % 360
        nominal = pdfium.FPDFText_GetFontSize(self._raw, index)
        size = abs(nominal) * math.hypot(matrix.c, matrix.d) or 1.0
        return _Style(math.cos(angle), math.sin(angle), turn, size, *_face(name.value))


@lru_cache(1024)
def _face(font: bytes) -> tuple[bool, bool]:
    """Return whether a font is emphatic and whether it is monospace, by its name."""
    return bool(_EMPHATIC_FONT.search(font)), bool(_MONOSPACE_FONT.search(font))
