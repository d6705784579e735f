"""Renders a page of a PDF as an image, with a quote highlighted."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from difflib import SequenceMatcher
from io import BytesIO

import pypdfium2
from PIL import Image, ImageChops, ImageDraw

from qarac.documents.pdf.glyphs import characters_of
from qarac.documents.pdf.opening import opened
from qarac.errors import NotFoundError

_LONG_SIDE_PIXELS = 1800
_HIGHLIGHTER = (255, 232, 130)  # The web page scrolls to this colour.
_WORD = re.compile(r"\w+(?:\x02\w+)*")  # U+0002 is PDFium's hyphen at the end of a line.
_MAX_GAP_WORDS = 12  # A match further than this from the rest of the quote is a coincidence.


def picture(data: bytes, number: int, quote: str) -> bytes:
    """Render page `number` as a PNG with `quote` highlighted. A scanned page has no text to highlight."""
    with opened(data) as pdf:
        try:
            page = pdf[number - 1]
        except pypdfium2.PdfiumError as error:
            raise NotFoundError(f"The document has no page {number}") from error
        with closing(page):
            bitmap = page.render(scale=_LONG_SIDE_PIXELS / max(page.get_size()))
            image = bitmap.to_pil().convert("RGB")
            marks = Image.new("RGB", image.size, "white")
            pen, to_pixels = ImageDraw.Draw(marks), bitmap.get_posconv(page).to_bitmap
            for left, bottom, right, top in _boxes(page.get_textpage(), quote):
                xs, ys = zip(to_pixels(left, bottom), to_pixels(right, top), strict=True)
                pen.rectangle((min(xs) - 3, min(ys) - 3, max(xs) + 3, max(ys) + 3), _HIGHLIGHTER)
            bitmap.close()
    png = BytesIO()
    ImageChops.multiply(image, marks).save(png, "PNG", compress_level=3)
    return png.getvalue()


def _boxes(layer: pypdfium2.PdfTextPage, quote: str) -> Iterator[tuple[float, ...]]:
    """Yield the boxes of a quote. It matches loosely, as it may cross pages or include a row's headers."""
    printed = list(_WORD.finditer(characters_of(layer)))
    words = [_plain(word[0]) for word in printed], list(map(_plain, _WORD.findall(quote)))
    clusters: list[list[range]] = []
    for start, _, size in SequenceMatcher(None, *words, autojunk=False).get_matching_blocks()[:-1]:
        if not clusters or start - clusters[-1][-1].stop > _MAX_GAP_WORDS:
            clusters.append([])
        clusters[-1].append(range(start, start + size))
    for run in max(clusters, key=lambda runs: sum(map(len, runs)), default=[]):
        first, last = printed[run[0]].start(), printed[run[-1]].end()
        yield from map(layer.get_rect, range(layer.count_rects(first, last - first)))


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).replace("\x02", "").casefold()
