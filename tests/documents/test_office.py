import io
import zipfile
from datetime import date

import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def archive(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return stream.getvalue()


def relationships(**targets):
    links = "".join(
        f'<Relationship Id="{kind}" Type="{OFFICE}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{links}</Relationships>'


def paragraph(text, *, level=None, heading=False, after=""):
    style = '<w:pStyle w:val="Heading1"/>' * heading
    if level is not None:
        style += f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'
    return f"<w:p><w:pPr>{style}</w:pPr><w:r><w:t>{text}</w:t></w:r>{after}</w:p>"


def word_file(*body):
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for level, (start, form, text) in enumerate(
            [(4, "decimal", "%1."), (1, "decimal", "%1.%2"), (4, "lowerRoman", "%3.")]
        )
    )
    parts = {
        "document": f"<w:body>{''.join(body)}</w:body>",
        "styles": '<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/>'
        "</w:style>",
        "numbering": f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
        "footnotes": f'<w:footnote w:id="2">{paragraph("Bank holidays count.")}</w:footnote>',
    }
    members = {f"word/{n}.xml": f"<w:{n} {WORD}>{xml}</w:{n}>" for n, xml in parts.items()}
    members["_rels/.rels"] = relationships(officeDocument="word/document.xml")
    members["word/_rels/document.xml.rels"] = relationships(
        styles="styles.xml", numbering="numbering.xml", footnotes="footnotes.xml"
    )
    return archive(members)


def test_word_keeps_clause_numbers_and_footnotes(load):
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    content = word_file(
        paragraph("Rent", level=0, heading=True),
        paragraph("Rent is due monthly.", level=1),
        paragraph("Notice is 30 days.", level=1, after=note),
        paragraph("In writing.", level=2),
        paragraph("Repairs", level=0, heading=True),
    )
    assert load("a.docx", content).located("heading") == [
        ("4. Rent", "4. Rent"),
        ("4. Rent", "4.1 Rent is due monthly."),
        ("4. Rent", "4.2 Notice is 30 days.[1]"),
        ("4. Rent", "[1] Bank holidays count."),
        ("4. Rent", "iv. In writing."),
        ("5. Repairs", "5. Repairs"),
    ]


def test_word_tables_carry_their_headers(load):
    rows = "".join(
        f"<w:tr><w:tc>{paragraph(left)}</w:tc><w:tc>{paragraph(right)}</w:tc></w:tr>"
        for left, right in [("Plan", "Price"), ("Pro", "9")]
    )
    document = load("a.docx", word_file(f"<w:tbl>{rows}</w:tbl>"))
    assert document.located("row") == [(2, "Plan: Pro; Price: 9")]


def test_epub_chapters_come_in_spine_order(load):
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><body><h1>{}</h1><p>{}</p></body></html>'
    items = "".join(
        f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml"/>'
        for name in "ab"
    )
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": "<container "
        'xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
        '<rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
        "book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><metadata>'
        '<title xmlns="http://purl.org/dc/elements/1.1/">Days</title></metadata>'
        f"<manifest>{items}</manifest>"
        '<spine><itemref idref="b"/><itemref idref="a"/></spine></package>',
        "a.xhtml": page.format("Dusk", "It sets."),
        "b.xhtml": page.format("Dawn", "It <i>rises</i>."),
    }
    document = load("a.epub", archive(members))
    assert document.title == "Days"
    assert document.quotes[-4:] == ["Dawn", "It rises.", "Dusk", "It sets."]
    assert document.place("It sets.").heading == "Dusk"


def test_slides_give_text_tables_charts_and_notes(load):
    deck = pptx.Presentation()
    first = deck.slides.add_slide(deck.slide_layouts[1])
    first.shapes.title.text = "Ducks"
    first.placeholders[1].text = "They swim\nThey fly"
    first.notes_slide.notes_text_frame.text = "Pause here."
    second = deck.slides.add_slide(deck.slide_layouts[6])
    data = CategoryChartData()
    data.categories = [date(2021, 1, 1), date(2022, 1, 1)]
    data.add_series("Fresh", [150.0, None])
    data.add_series("Salt", [110, 0.5])
    second.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 500, 100, 100, data)
    table = second.shapes.add_table(2, 2, 0, 0, 100, 100).table
    for cell, text in zip(table.iter_cells(), ["Pond", "Depth", "Mill", "3"], strict=True):
        cell.text = text
    stream = io.BytesIO()
    deck.save(stream)
    document = load("a.pptx", stream.getvalue())
    assert document.located("slide") == [
        (1, "Ducks"),
        (1, "They swim"),
        (1, "They fly"),
        (1, "Pause here."),
        (2, "Pond: Mill; Depth: 3"),
        (2, "2021-01-01; Fresh: 150; Salt: 110"),
        (2, "2022-01-01; Salt: 0.5"),
    ]
    assert [place.heading for place in document.places[3:5]] == ["Ducks", None]
