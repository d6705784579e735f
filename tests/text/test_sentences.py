import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qarac.text.sentences import sentence_spans


def split(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Use a solvent, e.g. Acetone, first.", "See Fig. 2 and Lee et al. for more."],
        ["The line is\nWrapped here.", "Version 3.12.1 is out 😀.", "Good."],
        ["4.2. The tenant pays.", "The landlord repairs."],
        ["It rose in 2010.[8]", "Then it fell."],
        ["Read README.Debian first.", "It runs on ASP.NET too."],
        ["It gave approx. 9 litres per min. in the U.S. plant.", "That is fine."],
        ["It is 5 incl. VAT, for max. 40 kg or max. EUR 9.", "Set it to max.", "Then wait."],
        ["Ask the secy. of the club.", "git is next.", "40 people came."],
        ["See https://example.org/Foo.Bar?x=1.Y now.", "Call save.image() or foo.Bar() too."],
        ["Set remote.<name>.mirror to true.", "Use os.Path, .NET or java.util.List here."],
        ["it was late.", "the bus had gone."],
        ["日本語です。", "次の文。"],
    ],
)
def test_sentences_stay_whole(sentences):
    assert split("  " + " ".join(sentences) + "\n") == sentences


def test_a_missing_space_joins_no_sentences():
    assert split("It was late.The bus had gone.") == ["It was late.", "The bus had gone."]


def test_a_blank_line_ends_a_sentence():
    assert split("No full stop\n \nnext") == ["No full stop", "next"]


def test_a_long_quotation_is_cut_between_its_sentences():
    quotes = split('"' + "This goes on for a while. " * 60 + '"')
    assert len(quotes) > 1
    assert all(len(quote) <= 600 and quote.rstrip(' "').endswith(".") for quote in quotes)


def test_a_long_paragraph_is_split_like_a_short_one():
    sentences = [f"Item {number} costs more, e.g. in winter." for number in range(2_000)]
    assert split(" ".join(sentences)) == sentences


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.text(' \n\t\x1c.?"(aB1é。😀', max_size=40), st.sampled_from([1, 30, 300]))
def test_spans_cover_all_but_whitespace(unit, times):
    quotes = split(unit * times)
    assert all(quote == quote.strip() and 0 < len(quote) <= 600 for quote in quotes)
    assert "".join("".join(quotes).split()) == "".join((unit * times).split())
