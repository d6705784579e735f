"""Word-processor files, books and decks give back every number and word that they show."""

import io
import struct
import zipfile
from datetime import date
from pathlib import Path

import pptx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

from qarac.documents.formats.office.compound import container
from qarac.errors import UnreadableError

SAMPLES = Path(__file__).parent / "samples"
SCHEMAS = "http://schemas.openxmlformats.org"
MATH = f'xmlns:m="{SCHEMAS}/officeDocument/2006/math"'
DRAWING = f'xmlns:a="{SCHEMAS}/drawingml/2006/main"'
ODF = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in zip("otsd", ["office", "text", "style", "drawing"], strict=True)
)
HALF = (
    f"<m:oMath {MATH}><m:r><m:t>x=</m:t></m:r><m:f><m:num><m:r><m:t>a+1</m:t></m:r></m:num>"
    "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
)
STYLES = ["plain", "bold", "raised", "lowered", "symbol"]


def archive(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return stream.getvalue()


def word(body):
    namespaces = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"'
    document = f"<w:document {namespaces}><w:body>{body}</w:body></w:document>"
    return archive({"word/document.xml": document})


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def docx(runs):
    looks = ["", "<w:b/>", '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>']
    looks = dict(zip(STYLES, [*looks, '<w:rFonts w:ascii="Symbol"/>'], strict=True))
    body = "".join(run(text, looks[style]) for text, style in runs)
    return word("<w:p>" + body.replace("‑", "</w:t><w:noBreakHyphen/><w:t>") + "</w:p>")


def open_document(runs, body, extra=None):
    looks = ["", "", 's:text-position="super 58%"', 's:text-position="-33%"']
    styles = "".join(
        f'<s:style s:name="{name}" s:family="text"><s:text-properties {look}/></s:style>'
        for name, look in zip(STYLES, [*looks, 's:font-family="Symbol"'], strict=True)
    )
    spans = "".join(f'<t:span t:style-name="{style}">{text}</t:span>' for text, style in runs)
    content = (
        f"<o:document-content {ODF}><o:automatic-styles>{styles}</o:automatic-styles>"
        f"<o:body>{body.format(f'<t:p>{spans}</t:p>')}</o:body></o:document-content>"
    )
    return archive({"content.xml": content} | (extra or {}))


def odt(runs):
    return open_document(runs, "<o:text>{}</o:text>")


def odp(runs):
    page = "<d:page><d:frame><d:text-box>{}</d:text-box></d:frame></d:page>"
    return open_document(runs, f"<o:presentation>{page}</o:presentation>")


def rich_text(body):
    return r"{\rtf1\ansi\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}" + body + "}"


def rtf(runs):
    looks = dict(zip(STYLES, ["f0", "b", "super", "sub", "f1"], strict=True))
    body = "".join(f"{{\\{looks[style]} {text}}}" for text, style in runs)
    return rich_text(body.replace("‑", r"\_").replace("é", r"\'e9").replace("ž", r"\u382?"))


def doc(runs):
    sprms = [b"", b"\x35\x08\x01", b"\x48\x2a\x01", b"\x48\x2a\x02", b"\x4f\x4a\x00\x00"]
    text = "".join(text for text, _ in runs).replace("‑", "\x1e") + "\r"
    bounds = [2048]
    for part, _ in runs:
        bounds.append(bounds[-1] + 2 * len(part))
    page = struct.pack(f"<{len(bounds)}I", *bounds)
    page += bytes(200 + 4 * STYLES.index(style) for _, style in runs)
    page = page.ljust(400, b"\0") + b"".join(bytes([len(s), *s]).ljust(8, b"\0") for s in sprms)
    header, table = bytearray(b"\xec\xa5".ljust(1536, b"\0")), b""
    struct.pack_into("<I", header, 0x4C, len(text))
    for entry, content in {
        0xFA: struct.pack("<3I", bounds[0], bounds[-1], 3),
        0x112: struct.pack("<IB39x", 1, 53) + "Symbol\0".encode("utf-16-le"),
        0x1A2: struct.pack("<B3I2xI2x", 2, 16, 0, len(text), bounds[0]),
    }.items():
        struct.pack_into("<II", header, entry, len(table), len(content))
        table += content
    stream = header + page.ljust(511, b"\0") + bytes([len(runs)]) + text.encode("utf-16-le")
    return container({"WordDocument": bytes(stream), "0Table": table})


def book(body, css=""):
    opf = (
        '<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="a" href="a.xhtml" '
        'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>'
    )
    root = (
        '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
        '<rootfiles><rootfile full-path="b.opf"/></rootfiles></container>'
    )
    page = f'<html xmlns="http://www.w3.org/1999/xhtml"><body><p>{body}</p></body></html>'
    return archive({"META-INF/container.xml": root, "b.opf": opf, "a.xhtml": page, "a.css": css})


def epub(runs):
    tags = dict(zip(STYLES, ["span", "b", "sup", "sub", "i"], strict=True))
    runs = [("µ" if style == "symbol" else text, tags[style]) for text, style in runs]
    return book("".join(f"<{tag}>{text}</{tag}>" for text, tag in runs))


def blank_slide():
    deck = pptx.Presentation()
    return deck, deck.slides.add_slide(deck.slide_layouts[6])


def saved(deck):
    stream = io.BytesIO()
    deck.save(stream)
    return stream.getvalue()


def powerpoint(runs):
    deck, slide = blank_slide()
    paragraph = slide.shapes.add_textbox(0, 0, 9, 9).text_frame.paragraphs[0]
    for text, style in runs:
        added = paragraph.add_run()
        added.text, added.font.bold = text, style == "bold"
        added.font.name = "Symbol" if style == "symbol" else None
        added.font._element.set(
            "baseline", {"raised": "30000", "lowered": "-25000"}.get(style, "0")
        )
    return saved(deck)


def ppt(runs):
    def record(kind, content):
        body = b"".join(content) if isinstance(content, list) else content
        return struct.pack("<HHI", 15 * isinstance(content, list), kind, len(body)) + body

    text = "".join(text for text, _ in runs)
    looks = [(0x20000, 18), (1, 1), (0x80000, 30), (0x80000, -25), (0x10000, 0)]
    style = struct.pack("<I2xI", len(text) + 1, 0) + b"".join(
        struct.pack("<IIh", len(part), *looks[STYLES.index(look)]) for part, look in runs
    )
    outline = [record(0x3F3, struct.pack("<5I", 2, 0, 1, 256, 0)), record(0xF9F, b"\1\0\0\0")]
    outline += [record(0xFA0, text.encode("utf-16-le")), record(0xFA1, style)]
    stream = record(0x3E8, [record(0xFB7, "Symbol".encode("utf-16-le")), record(0xFF0, outline)])
    slide = len(stream)
    shape = record(0xF004, [record(0xF00D, [record(0xF9E, bytes(4))])])
    stream += record(0x3EE, [record(0x3EF, bytes(24)), record(0xF003, [record(0xF004, []), shape])])
    directory = len(stream)
    stream += record(0x1772, struct.pack("<3I", 2 << 20 | 1, 0, slide))
    user = struct.pack("<16xI", len(stream))
    stream += record(0xFF5, struct.pack("<12x2I", directory, 1))
    return container({"PowerPoint Document": stream, "Current User": user})


WRITERS = {"docx": docx, "doc": doc, "odt": odt, "rtf": rtf, "epub": epub}
WRITERS |= {"pptx": powerpoint, "ppt": ppt, "odp": odp}


@st.composite
def phrases(draw):
    """Some runs, and the text that they show."""
    a, b = (str(draw(st.integers(0, 9999))) for _ in range(2))
    name = draw(st.text("abcXYZéž", min_size=1, max_size=6))
    choices = [
        ([(a, "plain"), (b, "bold")], a + b),
        ([(name, "bold"), (name, "plain")], name + name),
        ([(a, "plain"), (b, "raised")], f"{a}^{b}"),
        ([(a, "plain"), ("‑", "raised"), (b, "raised")], f"{a}^-{b}"),
        ([(a, "plain"), ("th", "raised")], f"{a}th"),
        ([("H", "plain"), (a, "lowered"), ("O", "plain")], f"H{a}O"),
        ([(a, "plain"), (b, "lowered")], f"{a}_{b}"),
        ([(f"{a}.", "plain"), (b, "raised")], f"{a}.[{b}]"),
        ([(f"{a}‑{b}", "plain")], f"{a}-{b}"),
        ([(f"{a} ", "plain"), ("m", "symbol"), ("g", "plain")], f"{a} µg"),
    ]
    return draw(st.sampled_from(choices))


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=20)
@given(parts=st.lists(phrases(), min_size=1, max_size=8))
def test_every_number_and_word_comes_back(load, suffix, parts):
    runs = [run for runs, _ in parts for run in [*runs, (" ", "plain")]]
    document = load(f"a.{suffix}", WRITERS[suffix](runs))
    assert (document.text, document.omissions) == (" ".join(text for _, text in parts), ())


@pytest.mark.parametrize("suffix", ["doc", "docx", "odt", "rtf"])
@pytest.mark.parametrize("name", ["lab.doc", "lab.docx", "lab.odt", "lab.rtf"])
def test_a_document_reads_alike_in_each_format_under_any_suffix(load, name, suffix):
    document = load(f"a.{suffix}", (SAMPLES / name).read_bytes())
    assert document.located("heading") == [
        ("Storage", "Storage"),
        ("Storage", "Keep 10^6 cells in H2O at -20 °C for 3-5 days from the 1st.[1]"),
        ("Storage", "[1] Or 10^7 at most."),
        ("Storage", "Add 50 µg ± 2 ✓"),
        ("Comment by Zoë Voss", "Comment by Zoë Voss"),
        ("Comment by Zoë Voss", "It costs 220 euros."),
        ("Storage", "Wait 30 minutes."),
        ("Storage", "45 vials fit."),
        ("Storage", "1. Thaw"),
        ("Storage", "2. Spin"),
        ("Storage", "Room: Cold; Area: 12 m^2"),
        ("Storage", "Ask Žofia."),
        ("Header", "Header"),
        ("Header", "Harbour Lab, form 27"),
        ("Footer", "Footer"),
        ("Footer", "Issued in 2024"),
    ]
    assert document.place("Ask Žofia").section == ("Storage",)


def field(instruction, result="", form=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}">{form}</w:fldChar></w:r>'
        for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


@pytest.mark.parametrize(
    ("content", "text", "omissions"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>' + run("5"), "≤5", ()),
        (run("\uf0b1 5"), "± 5", ()),
        (field(r'SYMBOL 109 \f "Symbol"') + run("g"), "µg", ()),
        (field("REF total", run("45")), "45", ()),
        (
            field("FORMCHECKBOX", form="<w:checkBox><w:checked/></w:checkBox>") + run("Yes"),
            "☑ Yes",
            (),
        ),
        (f"<w:del>{run('9')}</w:del><w:ins>{run('30')}</w:ins>", "30", ()),
        (f"<w:sdt><w:sdtPr/><w:sdtContent>{run('27B')}</w:sdtContent></w:sdt>", "27B", ()),
        (run("1") + "<w:r><w:tab/></w:r>" + run("2"), "1 2", ()),
        (HALF, "x= (a+1)/2", ()),
        (HALF.replace(">2<", ">2b<"), "x= (a+1)/(2b)", ()),
        (run("10") + run("n+1", '<w:position w:val="6"/>'), "10^(n+1)", ()),
        (run("9", "<w:strike/>") + run("5"), "5", ("struck-through text",)),
        (run("9", "<w:vanish/>") + run("5"), "5", ("hidden text",)),
        (run("5") + "<w:r><w:object/></w:r>", "5", ("embedded objects",)),
        (
            run("5") + run("z", '<w:rFonts w:ascii="Webdings"/>'),
            "5\ufffd",
            ("symbols in the font Webdings",),
        ),
    ],
)
def test_word_shows_or_reports_what_is_not_plain_text(load, content, text, omissions):
    document = load("a.docx", word(f"<w:p>{content}</w:p>"))
    assert (document.text, document.omissions) == (text, omissions)


def test_rtf_symbol_fields_and_deletions(load):
    symbol = r'{\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f1\fs24}}'
    assert load("a.rtf", rich_text(r"{\deleted 9}50 " + symbol + "g")).text == "50 µg"


def test_a_web_page_exported_as_a_word_file_is_read(load):
    assert load("a.doc", "<html><body><p>Rent is 900.</p></body></html>").text == "Rent is 900."


def test_a_book_keeps_styled_exponents_and_the_marks_of_notes(load):
    body = (
        '10<span class="up">6</span> in 1990<sup><a href="#n">2</a></sup> or 1991<a href="#m">3</a>'
    )
    assert (
        load("a.epub", book(body, ".up { vertical-align: super }")).text
        == "10^6 in 1990[2] or 1991[3]"
    )


@pytest.mark.parametrize("suffix", ["doc", "odt", "ppt", "odp"])
def test_a_file_that_is_cut_off_is_refused(load, suffix):
    content = WRITERS[suffix]([("Rent", "plain")])
    with pytest.raises(UnreadableError):
        load(f"a.{suffix}", content[: len(content) // 2])


def text_boxes(*rows):
    deck, slide = blank_slide()
    for top, row in enumerate(rows):
        for left, text in enumerate(row):
            slide.shapes.add_textbox(left * 100, top * 50, 200 // len(row), 50).text = text
    return saved(deck)


def test_each_column_stays_under_its_heading(load):
    rows = ["Choose one."], ["Basic", "Premium"], ["5 euros\nNo help", "9 euros"], ["Tax is extra."]
    assert load("a.pptx", text_boxes(*rows)).located("heading") == [
        (None, "Choose one."),
        *(("Basic", text) for text in ("Basic", "5 euros", "No help")),
        *(("Premium", text) for text in ("Premium", "9 euros")),
        (None, "Tax is extra."),
    ]


def test_labels_beside_their_values_are_read_across(load):
    content = text_boxes(["Price", "5 euros"], ["Weight", "7 kg"])
    assert load("a.ppt", content).quotes == ["Price", "5 euros", "Weight", "7 kg"]


def test_a_text_box_with_an_equation_keeps_its_text(load):
    deck, slide = blank_slide()
    box = slide.shapes.add_textbox(0, 0, 9, 9)
    box.text = "Solve "
    office = 'xmlns="http://schemas.microsoft.com/office/drawing/2010/main"'
    box.element.find(".//{*}p").append(etree.fromstring(f"<m {office}>{HALF}</m>"))
    compatibility = f"{{{SCHEMAS}/markup-compatibility/2006}}"
    both = etree.SubElement(slide.shapes.element, f"{compatibility}AlternateContent")
    etree.SubElement(both, f"{compatibility}Choice").append(box.element)
    assert load("a.pptx", saved(deck)).text == "Solve x= (a+1)/2"


def test_a_chart_on_the_1904_calendar_has_its_dates(load):
    deck, slide = blank_slide()
    data = CategoryChartData()
    data.categories = [date(2020, 1, 1)]  # Saved as day 43831.
    data.add_series("Ducks", [5])
    chart = slide.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, data).chart
    chart.element.find("{*}date1904").set("val", "1")
    assert load("a.pptx", saved(deck)).text == "2024-01-02; Ducks: 5"


def test_smartart_is_read(load):
    deck, slide = blank_slide()
    model = f"<dataModel {DRAWING}><a:p><a:r><a:t>Ship in May</a:t></a:r></a:p></dataModel>"
    part = Part(PackURI("/ppt/diagrams/data1.xml"), "text/xml", deck.part.package, model.encode())
    link = slide.part.relate_to(part, f"{SCHEMAS}/officeDocument/2006/relationships/diagramData")
    graphic = slide.shapes.add_table(1, 1, 0, 0, 9, 9).element.find(".//{*}graphicData")
    graphic.set("uri", f"{SCHEMAS}/drawingml/2006/diagram")
    graphic[:] = [etree.Element("relIds", dm=link)]
    assert load("a.pptx", saved(deck)).located("slide") == [(1, "Ship in May")]


def test_a_chart_in_an_open_document_deck_is_a_table(load):
    rows = "".join(
        f'<b:table-row><b:table-cell o:value="{day}"><t:p>{day}</t:p></b:table-cell>'
        f"<b:table-cell><t:p>{value}</t:p></b:table-cell></b:table-row>"
        for day, value in [("", "Ducks"), (43831, 5), (43832, 7)]
    )
    table = 'xmlns:b="urn:oasis:names:tc:opendocument:xmlns:table:1.0"'
    chart = (
        f"<o:body {ODF} {table}><o:chart><date-scale/><b:table>{rows}</b:table></o:chart></o:body>"
    )
    page = '<d:page><d:frame><d:object href="./Object 1"><t:p/></d:object></d:frame></d:page>'
    content = open_document(
        [], f"<o:presentation>{page}</o:presentation>", {"Object 1/content.xml": chart}
    )
    assert load("a.odp", content).quotes == ["2020-01-01; Ducks: 5", "2020-01-02; Ducks: 7"]
