from hypothesis import given
from hypothesis import strategies as st

from qarac.documents import read
from qarac.indexing.passages import split

LINES = st.sampled_from(
    ["# Title", "Short one.", "A longer sentence goes here. " * 30, "- item", "", "| a | b |"]
)


@given(st.lists(LINES, max_size=12))
def test_passages_hold_the_whole_text_and_every_sentence(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "passages.md"
    path.write_text("\n".join(["Start.", *lines]))
    document = read(path)
    passages = split(document)

    assert "".join(passage.text for passage in passages) == document.text
    assert [p.between(s.start, s.end) for p in passages for s in p.sentences] == [
        document.text[s.start : s.end] for block in document.blocks for s in block.sentences
    ]
    assert max(len(passage.text) for passage in passages) < 1600


def test_a_later_passage_carries_its_title_and_heading(write):
    body = "This sentence fills the section with words. " * 40
    first, second = split(read(write("a.md", f"# Lease\n\n## Rent\n\n{body}")))
    assert (first.context, second.context) == ("", "Lease\nRent")
    assert abs(len(first.text) - len(second.text)) < 100


def test_each_row_is_a_passage(write):
    passages = split(read(write("a.csv", "Name,Age\nAda,36\nAlan,41\n")))
    assert [passage.text.strip() for passage in passages] == [
        "Name: Ada; Age: 36",
        "Name: Alan; Age: 41",
    ]
