import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarac.inference.resolver import Link, rewrite
from qarac.inference.resolver.words import pronoun_spans, same_name


def link(text, pronoun, antecedent, confidence=1.0):
    spans = (re.search(rf"\b{re.escape(part)}\b", text).span() for part in (pronoun, antecedent))
    return Link(*spans, confidence)


@pytest.mark.parametrize(
    ("first", "second", "pronoun", "antecedent", "expected"),
    [
        ("Tom sat.", "We took his hat.", "his", "Tom", "We took Tom's hat."),
        ("Ada sat.", "Her hat fell.", "Her", "Ada", "Ada's hat fell."),
        ("Ada sat.", "We gave her the hat.", "her", "Ada", "We gave Ada the hat."),
        ("Ada sat.", "We saw her.", "her", "Ada", "We saw Ada."),
        ("Ada sat.", "We met her in-laws.", "her", "Ada", "We met Ada's in-laws."),
        ("Ada sat.", "The hat is hers.", "hers", "Ada", "The hat is Ada's."),
        ("James sat.", "His hat fell.", "His", "James", "James's hat fell."),
        ("The bees left.", "We ate their honey.", "their", "The bees", "We ate the bees' honey."),
        ("The men left.", "Their hats fell.", "Their", "The men", "The men's hats fell."),
        ("We saw the mill.", "It is old.", "It", "the mill", "The mill is old."),
        ("We saw a mill.", "It is old.", "It", "a mill", "The mill is old."),
        ("We sell iPhones.", "They ring.", "They", "iPhones", "iPhones ring."),
        ("Paris is old.", "We like it.", "it", "Paris", "We like Paris."),
        ("Salt is cheap salt.", "We like it.", "it", "Salt", "We like salt."),
        ("New York is new.", "We like it.", "it", "New York", "We like New York."),
        ("The bees left.", "They're gone.", "They", "The bees", "The bees are gone."),
        ("Ada\nKing sat.", "She read.", "She", "Ada\nKing", "Ada King read."),
    ],
)
def test_a_replacement_fits_its_place(first, second, pronoun, antecedent, expected):
    text = f"{first} {second}"
    assert rewrite(text, [link(text, pronoun, antecedent)]) == f"{first} {expected}"


def test_a_pronoun_inside_an_antecedent_is_replaced_too():
    text = "Tom met his father. He smiled."
    links = [link(text, "He", "his father"), link(text, "his", "Tom")]
    assert rewrite(text, links) == "Tom met Tom's father. Tom's father smiled."


def test_an_antecedent_around_its_own_pronoun_is_ignored():
    text = "A friend of his came."
    assert rewrite(text, [link(text, "his", "friend of his")]) == text


def test_links_in_a_circle_come_to_an_end():
    text = "his cat and its owner"
    links = [link(text, "his", "its owner"), link(text, "its", "his cat")]
    assert rewrite(text, links) == "his cat's owner's cat and its owner's cat's owner"


def test_the_more_confident_of_two_links_wins():
    text = "Tom met Bob. He left."
    links = [link(text, "He", "Tom", 0.6), link(text, "He", "Bob", 0.9)]
    assert rewrite(text, links) == "Tom met Bob. Bob left."


def test_mentions_next_to_a_boundary_stay_in_their_own_sentence():
    text = "We saw Ada\n\nShe saw us and we her"
    links = [link(text, "She", "Ada"), link(text, "her", "Ada")]
    assert rewrite(text, links, (0, 10)) == "We saw Ada"
    assert rewrite(text, links, (12, len(text))) == "Ada saw us and we Ada"


@given(st.text())
def test_a_text_without_links_is_unchanged(text):
    assert rewrite(text, []) == text


def test_names_and_compounds_are_not_pronouns():
    text = "He sang Let It Be to IT staff, a she-wolf and them. It's his/her item."
    assert [text[start:end] for start, end in pronoun_spans(text)] == ["He", "them", "It"]


def test_forms_of_a_name():
    assert same_name("Lovelace", "Ada Lovelace")
    assert same_name("a mill", "The old mill")
    assert not same_name("Ada King", "Ada Lovelace")
    assert not same_name("the", "the mill")
