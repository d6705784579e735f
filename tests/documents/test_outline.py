import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from qarac.documents import Kind

LONG = "The client pays each invoice within thirty days of the day on which it was sent. " * 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "# Oven\n\n## Care\n\n### Door\n\nWipe it.\n\n## Faults\n\nRing us."),
        ("a.html", "<h1>Oven</h1><h2>Care</h2><h3>Door</h3>Wipe it.<h2>Faults</h2>Ring us."),
        (
            "a.rst",
            "Oven\n====\n\nCare\n----\n\nDoor\n~~~~\n\nWipe it.\n\nFaults\n------\n\nRing us.",
        ),
        (
            "a.txt",
            "Oven\n====\n\nCare\n====\n\nDoor\n----\n\nWipe it.\n\nFaults\n======\n\nRing us.",
        ),
    ],
)
def test_a_sentence_knows_the_headings_above_it(load, name, content):
    document = load(name, content)
    assert document.place("Wipe").section == ("Oven", "Care", "Door")
    assert document.place("Ring").section == ("Oven", "Faults")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<dl><dt>--force<dd>Never ask.<dt>--quiet<dd>Say nothing.</dl><p>That is all."),
        ("a.rst", "--force  Never ask.\n--quiet  Say nothing.\n\nThat is all."),
        (
            "a.txt",
            "--force\n    Never ask, whatever happens.\n\n--quiet\n    Say nothing.\n\nThat is all.",
        ),
    ],
)
def test_a_description_is_under_its_term(load, name, content):
    document = load(name, content)
    sections = [document.place(words).section for words in ("Never", "Say", "That")]
    assert sections == [("--force",), ("--quiet",), ()]


def test_terms_that_share_a_description_share_its_name(load):
    document = load("a.html", "<dl><dt>-a<dt>--all<dd>Show everything.</dl>")
    assert document.place("Show").section == ("-a, --all",)


def test_clauses_are_found_even_within_a_paragraph(load):
    document = load(
        "a.txt",
        f"Terms apply.\n\n2. Payment. {LONG} 2.1 Late Fees. Interest runs daily. "
        '2.2 "Business Day" means a weekday.\n\n3. Notices\n\nThey are in writing.',
    )
    assert document.place("Interest").section == ("2. Payment", "2.1 Late Fees")
    assert document.place("weekday").section == ("2. Payment", "2.2 Business Day")
    assert document.place("writing").section == ("3. Notices",)


def test_numbered_steps_are_items_and_not_clauses(load):
    document = load("a.txt", "Do this:\n\n1. Open Settings.\n2. Choose Display.\n3. Click OK.")
    assert {place.section for place in document.places} == {()}
    assert document.kinds[1:] == [Kind.ITEM] * 3


def test_a_question_of_an_faq_heads_its_answer(load):
    document = load("a.txt", "Is it free?\n\nYes, for a month.\n\nCan I leave?\n\nAt any time.")
    assert document.place("any time").section == ("Can I leave?",)


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.txt", "Cleaning the oven . . . . . . . . 12", Kind.POINTER),
        ("a.md", "## See also\n\n- Cleaning the oven", Kind.POINTER),
        (
            "a.md",
            "## References\n\nA. Cook (2019). Cleaning the oven at home. Crumb.",
            Kind.POINTER,
        ),
        ("a.html", '<p><a href="b.html">Cleaning the oven</a>', Kind.POINTER),
        ("a.md", "## References\n\nA reference is another name for the same object.", Kind.PROSE),
    ],
)
def test_what_only_points_elsewhere_is_marked(load, name, content, kind):
    assert load(name, content).kinds[-1] is kind


def test_a_pdf_keeps_its_code_and_its_terms(load):
    canvas = Canvas(stream := io.BytesIO())
    for x, y, font, line in [
        (50, 700, "Helvetica", "The program copies files from one folder to another. Run it as"),
        (80, 682, "Courier", "for name in *.txt; do"),
        (91, 670, "Courier", 'copy "$name"; done'),
        (50, 650, "Courier", "-s"),
        (110, 650, "Helvetica", "Silent mode, in which nothing is printed."),
        (50, 630, "Courier", "-v"),
        (110, 630, "Helvetica", "Print the name of each file as it goes."),
    ]:
        canvas.setFont(font, 10)
        canvas.drawString(x, y, line)
    canvas.save()
    document = load("a.pdf", stream.getvalue())
    assert 'for name in *.txt; do\n  copy "$name"; done' in document.quotes
    assert [document.place(words).section for words in ("Silent", "Print the")] == [
        ("-s",),
        ("-v",),
    ]
