"""Reads photos and scans by OCR, and lays out their text as that of a scanned page."""

import warnings
from collections.abc import Iterator
from io import BytesIO

from PIL import Image, ImageOps, ImageSequence, ImageStat, UnidentifiedImageError

from qarac.documents import ocr
from qarac.documents.builder import Builder
from qarac.documents.document import Document, Place
from qarac.documents.pdf.assembly import add_pages
from qarac.documents.pdf.line_numbers import without_line_numbers
from qarac.documents.pdf.lines import lines_of
from qarac.errors import UnreadableError

MAX_PIXELS = 150_000_000
MAX_PAGES = 1_000

_TOO_LARGE = f"too large: over {MAX_PIXELS // 10**6} megapixels"
_ICON_PIXELS = 256
_MIN_LINE_PIXELS = 12
_PAGE_POINTS = 800

# Pillow warns from about 90 megapixels, and `MAX_PIXELS` is the limit here.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def read(data: bytes) -> Document:
    builder, pages, count = Builder(), [], 0
    for count, frame in enumerate(_frames(data), 1):
        if max(frame.size) <= _ICON_PIXELS or min(frame.size) < _MIN_LINE_PIXELS:
            continue
        if not ocr.ocr_available():
            raise UnreadableError("a picture, which needs the extra 'ocr'")
        picture = _as_seen(frame)
        if any(low != high for low, high in ImageStat.Stat(picture).extrema):
            words = ocr.recognise(picture, max(picture.size) / _PAGE_POINTS)
            pages.append(lines_of(without_line_numbers(words), count))
    places = {page: Place(page=page if count > 1 else None) for page in range(1, count + 1)}
    add_pages(builder, pages, places)
    return builder.build()


def _frames(data: bytes) -> Iterator[Image.Image]:
    """Yield a TIFF's pages or another file's first picture, without decoding them."""
    try:
        image = Image.open(BytesIO(data), formats=["JPEG", "PNG", "TIFF"])
    except UnidentifiedImageError as error:
        raise UnreadableError("cut off, damaged, or not a JPEG, PNG or TIFF picture") from error
    except Image.DecompressionBombError as error:
        raise UnreadableError(_TOO_LARGE) from error
    with image:
        is_paged = image.format == "TIFF"
        if is_paged and getattr(image, "n_frames", 1) > MAX_PAGES:
            raise UnreadableError(f"too large: over {MAX_PAGES:,} pages")
        for frame in ImageSequence.Iterator(image) if is_paged else [image]:
            if frame.width * frame.height > MAX_PIXELS:
                raise UnreadableError(_TOO_LARGE)
            yield frame


def _as_seen(frame: Image.Image) -> Image.Image:
    """Return a picture upright, opaque, in RGB and no larger than OCR needs."""
    limit = ocr.LONG_SIDE_PIXELS, ocr.LONG_SIDE_PIXELS
    frame.draft("RGB", limit)
    picture = ImageOps.exif_transpose(frame)
    if picture.mode.startswith("I"):  # Converting 16 bits to 8 would clip them.
        picture = picture.convert("I").point(lambda value: value / 256)
    picture = picture.convert("RGBA")
    picture.thumbnail(limit)
    alpha = picture.getchannel("A")
    ink = ImageStat.Stat(picture.convert("L"), alpha)
    is_light_ink = ink.sum[0] > 200 * ink.count[0] and ImageStat.Stat(alpha).mean[0] < 128
    paper = Image.new("RGBA", picture.size, "black" if is_light_ink else "white")
    return Image.alpha_composite(paper, picture).convert("RGB")
