"""Files of several formats, folders, indexed documents, the command and its redline."""

import json
import sys
import zipfile
from pathlib import Path

import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate
from selectolax.lexbor import LexborHTMLParser

import qarac
from qarac.cli import main
from qarac.comparing import edition

ROOT = Path(__file__).parents[2]
LEASE = (ROOT / "examples/lease.txt").read_text("utf-8")
HANDBOOK = (ROOT / "examples/handbook.md").read_text("utf-8")
RAISED = LEASE.replace("£1,850", "£2,000")
REASON = "The amount changes from £1,850 to £2,000"
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


@pytest.fixture
def run(monkeypatch, capsys, docs):
    monkeypatch.chdir(docs)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["qarac", "compare", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run


def test_a_pdf_is_compared_with_a_word_file(docs):
    def furnish(page, document):
        page.drawString(72, 810, "Harrow Estates, confidential")
        page.drawString(280, 30, f"Page {document.page}")

    paragraphs = [" ".join(text.split()) for text in LEASE.split("\n\n")]
    style = getSampleStyleSheet()["BodyText"].clone("spaced", spaceAfter=160)
    SimpleDocTemplate(str(docs / "old.pdf")).build(
        [Paragraph(text, style) for text in paragraphs], onFirstPage=furnish, onLaterPages=furnish
    )
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in RAISED.split("\n\n"))
    with zipfile.ZipFile(docs / "new.docx", "w") as file:
        file.writestr(
            "word/document.xml", f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
        )
    (change,) = qarac.compare(docs / "old.pdf", docs / "new.docx")
    assert (change.reason, change.old.page, change.new.page) == (REASON, 1, None)


def test_a_word_files_header_and_footer_are_layout(write):
    sample = ROOT / "tests/documents/samples/lab.docx"
    body, _ = qarac.documents.read(sample).text.split("\n\nHeader\n\n")
    assert qarac.compare(sample, write("lab.txt", body)) == []


def test_folders_pair_files_by_path_and_then_by_likeness(write, docs):
    for name, text in {
        "old/same.txt": "Nothing happens here.",
        "new/same.txt": "Nothing happens here.",
        "old/hours.txt": "We open at 7 am.",
        "new/hours.txt": "We open at 8 am.",
        "old/lease.txt": LEASE,
        "new/property/agreement.md": RAISED,
        "old/handbook.md": HANDBOOK,
        "new/staff.md": HANDBOOK,
        "old/menu.txt": "We sell bread and buns.",
        "new/alarm.txt": "The alarm is by the door.",
        "old/broken.txt": "It was readable once.",
        "new/broken.pdf": "Not a PDF",
    }.items():
        write(name, text)
    changes = qarac.compare(docs / "old", docs / "new")
    assert [(one.kind, Path((one.new or one.old).path).name) for one in changes] == [
        ("added", "alarm.txt"),
        ("changed", "hours.txt"),
        ("removed", "menu.txt"),
        ("changed", "agreement.md"),
    ]
    (notice,) = changes.notices
    assert "broken.pdf" in notice


def test_indexed_documents_compare_as_their_files_do(index, write, docs):
    old, new = write("old.txt", LEASE), write("new.txt", RAISED)
    index.add(old, new)
    (change,) = qarac.compare(old, new)
    new.unlink()
    assert index.compare(old, "new.txt") == [change]
    assert index.compare(change.old.document, change.new.document) == [change]
    with pytest.raises(qarac.InputError, match="2 documents"):
        index.compare(old, docs)
    with pytest.raises(qarac.NotFoundError):
        index.compare(old, "0" * 16)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.txt"], "no file or folder"),
        (["."], "two files or two folders"),
        (["empty.txt"], "empty file"),
        (["broken.docx"], "broken.docx can't be read"),
        (["long.txt"], "too large"),
        (["old.txt", "--output", "out.pdf"], "must end in .html"),
        (["old.txt", "--output", "absent/out.html"], "folder that exists"),
        (["old.txt", "--output", "taken.html"], "--overwrite"),
        (["taken.html", "--output", "taken.html", "--overwrite"], "one of the inputs"),
    ],
)
def test_bad_input_is_told_its_cause(run, write, monkeypatch, arguments, cause):
    monkeypatch.setattr(edition, "MAX_CHARACTERS", len(LEASE))
    files = {"old.txt": LEASE, "empty.txt": "", "broken.docx": "No zip", "long.txt": LEASE * 2}
    for name, text in files.items():
        write(name, text)
    taken = write("taken.html", "<p>Mine")
    status, _, error = run("old.txt", *arguments)
    assert (status, cause in error, taken.read_text()) == (2, True, "<p>Mine")


def test_the_command_lists_changes_and_fails_only_when_asked(run, write):
    write("old.txt", LEASE)
    write("new.txt", RAISED.replace("outside", "outer"))
    write("reworded.txt", LEASE.replace("outside", "outer"))
    status, printed, _ = run("old.txt", "new.txt")
    assert status == 0
    assert f"1. {REASON}" in printed
    assert "£[2,000]" in printed
    (change,) = json.loads(run("old.txt", "new.txt", "--json", "--material")[1])
    assert (change["reason"], change["new"]["line"]) == (REASON, 8)
    assert run("old.txt", "old.txt", "--fail")[:2] == (0, "No changes.\n")
    assert run("old.txt", "reworded.txt", "--fail")[0] == 1
    assert run("old.txt", "reworded.txt", "--fail", "--material")[0] == 0


def test_a_redline_has_the_whole_text_as_text(run, write, docs):
    markup = "<script>alert(1)</script> & more"
    write("old.txt", f"{LEASE}\nThe key is {markup} blue.")
    write("<i>.txt", "All <b>rules</b> must be obeyed.\n\n" + RAISED)
    write("out.html", "Earlier")
    assert run("old.txt", "<i>.txt", "--output", "out.html", "--overwrite")[0] == 0
    page = LexborHTMLParser((docs / "out.html").read_text("utf-8"))
    assert not page.css("script, i, b, link, [src]")
    assert [node.text() for node in page.css(".text del")] == [
        "1,850",
        f"The key is {markup} blue.",
    ]
    assert page.css(".text ins")[1].text() == "2,000"
    assert all(page.css(link.attributes["href"]) for link in page.css("a"))
    for node in page.css(".text del, .text .number"):
        node.decompose()
    assert page.css_first(".text").text().split() == (docs / "<i>.txt").read_text("utf-8").split()
