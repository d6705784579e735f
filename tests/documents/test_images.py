"""Photos and scans."""

import io

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageChops, ImageOps

from qarac.documents import ocr, ocr_available
from qarac.documents.formats import image
from qarac.documents.pdf.lines import Word
from qarac.documents.reading import parse
from qarac.errors import UnreadableError

from .pdf_pages import grid, pdf, text


def printed(lines):
    page = pypdfium2.PdfDocument(pdf(lines))[0]
    return page.render(scale=2, crop=(0, 600, 200, 0)).to_pil().convert("L")


def saved(picture, format="PNG", **options):
    stream = io.BytesIO()
    picture.save(stream, format, **options)
    return stream.getvalue()


def turned(picture, format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(picture.transpose(Image.Transpose.ROTATE_90), format, exif=exif)


def transparent(picture, format):
    return saved(
        Image.merge("LA", [Image.new("L", picture.size), ImageOps.invert(picture)]), format
    )


def deep(picture, format):
    return saved(
        picture.convert("I").point(lambda value: value * 256 + 255).convert("I;16"), format
    )


def shown_to_ocr(data, words=()):
    """Read a file with OCR replaced, and return the document and the pictures that OCR was given."""
    pictures = []

    def recognise(picture, scale):
        pictures.append(picture)
        return list(words) or [Word(f"Sheet {'AB'[len(pictures) - 1]}.", 0, 50, 10, 10)]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ocr, "ocr_available", lambda: True)
        patch.setattr(ocr, "recognise", recognise)
        return parse(data, ".png"), pictures


NOTE = printed(text(50, 100, "Paid 42.50 in cash."))
WAYS = [(way, format) for way in (saved, turned, transparent, deep) for format in ("PNG", "TIFF")]


@given(
    st.sampled_from([*WAYS, (saved, "JPEG"), (turned, "JPEG")]),
    st.lists(st.from_regex(r"[a-z]{2,8}|[0-9]{1,4}\.[0-9]{2}", fullmatch=True), min_size=1),
)
def test_ocr_sees_what_a_person_sees_and_all_it_finds_is_kept(way, words):
    found = [Word(word, 43 * i, 43 * i + 40, 100, 10) for i, word in enumerate(words)]
    document, [picture] = shown_to_ocr(way[0](NOTE, way[1]), found)
    assert ImageChops.difference(picture.convert("L"), NOTE).getextrema()[1] < 80
    assert document.text.split() == words
    assert document.blocks[0].sentences[0].place.page is None


def test_white_letters_on_nothing_stay_visible():
    letters = Image.merge("LA", [Image.new("L", NOTE.size, 255), ImageOps.invert(NOTE)])
    _, [picture] = shown_to_ocr(saved(letters))
    assert picture.convert("L").getextrema() == (0, 255)


def test_a_tiffs_pages_are_cited_by_number():
    blank = Image.new("L", NOTE.size, 255)
    document, _ = shown_to_ocr(saved(NOTE, "TIFF", save_all=True, append_images=[blank, NOTE]))
    assert [block.sentences[0].place.page for block in document.blocks] == [1, 3]


@pytest.mark.skipif(not ocr_available(), reason="needs the extra 'ocr'")
def test_a_photo_of_a_table_is_a_table(load):
    rows = ["Item", "Count", "Price"], ["Rope", "12", "$8.40"], ["Paint", "30", "$19.95"]
    spaced = [line for index, row in enumerate(rows) for line in grid(100 + 20 * index, row)]
    assert load("a.jpg", turned(printed(spaced), "JPEG")).quotes == [
        "Item: Rope; Count: 12; Price: $8.40",
        "Item: Paint; Count: 30; Price: $19.95",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (saved(NOTE), "needs the extra 'ocr'"),
        (saved(NOTE.resize((128, 128))), "^no text$"),
        (saved(NOTE.resize((2000, 1000))), "too large"),
        (b"not a picture", "not a JPEG, PNG or TIFF"),
    ],
    ids=["no extra", "icon", "huge", "damaged"],
)
def test_a_picture_that_is_not_read_has_its_cause(load, monkeypatch, data, cause):
    monkeypatch.setattr(ocr, "ocr_available", lambda: False)
    monkeypatch.setattr(image, "MAX_PIXELS", 10**6)
    with pytest.raises(UnreadableError, match=cause):
        load("a.png", data)
