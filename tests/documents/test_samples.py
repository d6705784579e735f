"""Real documents, from the folder `documents` under QARAC_DATA."""

import os
from pathlib import Path

import pytest

DATA = os.environ.get("QARAC_DATA")

pytestmark = pytest.mark.skipif(not DATA, reason="QARAC_DATA is not set")


@pytest.mark.parametrize(
    ("name", "words", "field", "expected"),
    [
        ("two-column-health-report.pdf", "2010 U.S. Census become available in 2011", "page", 1),
        ("three-column-census.pdf", "56.7 million people (18.7 percent) of the 303.9", "page", 1),
        ("two-column-handbook.pdf", "Rol-top nut is cadmium-plated steel", "page", 1),
        (
            "table-head-start.pdf",
            "4-year-olds; Head Start Group: 1,253; Control Group: 855",
            "page",
            1,
        ),
        ("table-wide-statistics.pdf", "Totals: 7,095", "row", 3),
        ("duck-notes.docx", "Calories per portion: 150", "heading", "Let’s eat"),
        ("duck-survey.pptx", "2021; Freshwater Ducks: 150; Saltwater Ducks: 110", "slide", 1),
        ("stanley-cups.xlsx", "TOR; Stanley Cups: 0", "sheet", "Stanley Cups Since 67"),
        ("httpd-stopping.html", "The USR1 or graceful signal", "heading", "Graceful Restart"),
        ("winter-sports.epub", "eight hundred feet", "heading", "CHAPTER I THE SUN-SEEKER"),
    ],
)
def test_the_evidence_is_one_sentence_in_its_place(load, name, words, field, expected):
    document = load(name, Path(DATA, "documents", name).read_bytes())
    assert getattr(document.place(words), field) == expected
    assert not document.omissions
