import pytest

from qarac.tables.questions.parsing import Question
from qarac.text.amounts import amounts
from qarac.text.lexicon import FUNCTION_WORDS, word_set
from qarac.text.moments import moments
from qarac.text.words import stems, terms


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("over twenty-five", [25]),
        ("two hundred and fifty", [250]),
        ("sixty", [60]),
        ("Two point five million", [2_500_000]),
        ("between two and three", [2, 3]),
        ("a dozen eggs", [12]),
        ("£1.2m or $3 billion", [1_200_000, 3_000_000_000]),
        ("1,850.50 less -3", [1850.5, -3]),
        ("hundreds of rows", []),
    ],
)
def test_tables_and_claims_read_a_number_alike(text, values):
    assert [number.value for number in Question(text).numbers] == values
    assert [amount.value for amount in amounts(text)] == values


@pytest.mark.parametrize("text", ["3 May 2025", "May 3rd, 2025", "2025-05-03", "3 may 2025"])
def test_tables_and_claims_read_a_date_alike(text):
    (period,), (moment,) = Question(text).periods, moments(text)
    assert period.first[:3] == (2025, 5, 3)
    assert [dict(one) for one in moment.readings] == [{"year": 2025, "month": 5, "day": 3}]


@pytest.mark.parametrize(
    "text", ["see clause 4.2.10", "3/4 of a cup", "You may 3D print it", "May"]
)
def test_what_only_looks_like_a_date_is_no_moment(text):
    assert list(moments(text)) == []


@pytest.mark.parametrize(
    ("word", "is_superlative"),
    [
        *((word, True) for word in ("biggest", "Earliest", "largest", "windiest", "worst")),
        *((word, False) for word in ("interest", "request", "guest", "priest", "Budapest")),
    ],
)
def test_superlatives(word, is_superlative):
    assert ("extreme" in Question(f"what is the {word}").cues) == is_superlative


def test_search_and_the_models_share_their_stems():
    assert stems("Policies denied") == stems("policy denies") == set(terms("policy denying"))


def test_significant_words_are_function_words():
    assert word_set("significant") < FUNCTION_WORDS
