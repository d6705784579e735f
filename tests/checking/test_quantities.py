import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarac.checking.alignment import align


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        ("1.5 km", "1,500 m"),
        ("two weeks", "14 days"),
        ("£1.2 million", "£1,200,000"),
        ("12%", "twelve percent"),
        ("180 °C", "356 °F"),
        ("3 May 2025", "2025-05-03"),
        ("May 3rd, 2025", "03/05/2025"),
        ("5 pm", "17:00"),
        ("412 staff", "about 400 staff"),
        ("45p", "£0.45"),
        ("£1,850", "1850 pounds"),
        ("$0.30", "30 cents"),
        ("200 kcal", "200 calories"),
        ("180C", "356 °F"),
        ("14 Days", "two weeks"),
        ("10 fl oz", "296 ML"),
        ("2 Kg", "2,000 g"),
    ],
)
def test_equal_quantities_take_the_evidences_spelling(evidence, claim):
    found = align(f"It is {evidence}.", f"It is {claim}.")
    assert (found.claim, found.clashes, found.exceeds) == (f"It is {evidence}.", False, False)


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        ("1.5 km", "150 m"),
        ("28 days", "25 days"),
        ("3 May 2025", "4 May 2025"),
        ("7 am", "7 pm"),
        ("45p", "£0.46"),
        ("over 255", "under 255"),
    ],
)
def test_different_quantities_clash(evidence, claim):
    assert align(f"It is {evidence}.", f"It is {claim}.").clashes


def test_a_claim_more_exact_than_its_evidence_exceeds_it():
    found = align("It opened in May 2025.", "It opened on 3 May 2025.")
    assert (found.clashes, found.exceeds) == (False, True)


def test_two_years_figures_are_of_different_times():
    assert align("Sales were £4m in 2023.", "Sales were £5m in 2024.").is_of_another_time
    assert not align("Sales were £4m in 2023.", "Sales were £5m in 2023.").is_of_another_time


@given(
    st.lists(st.sampled_from([*"0123456789 .,:/-$%°", " km", " May ", "one ", " pm"])).map("".join)
)
def test_no_text_clashes_with_itself(text):
    assert not align(text, text).clashes


def test_a_quantity_that_is_given_twice_keeps_both_spellings():
    text = "Bake at 180 °C (356 °F)."
    assert align(text, text).claim == text


@pytest.mark.filterwarnings("error")
def test_a_time_in_capitals_is_read_without_a_warning():
    assert not align("It shuts at 5 P.M. daily.", "It shuts at 17:00 daily.").exceeds


def test_a_missing_unit_is_no_contradiction():
    found = align("The rent is £1,850.", "The rent is 1850.")
    assert (found.claim, found.clashes, found.exceeds) == ("The rent is 1,850.", False, False)
