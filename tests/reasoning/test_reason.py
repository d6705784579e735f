import pytest

import qarac
from qarac.lab.training.tasks.splicing import closest_splice
from qarac.reasoning.splices import NOT, PLURAL, SINGULAR, linked


@pytest.mark.parametrize(
    ("premises", "conclusion"),
    [
        (("All men are mortal.", "Socrates is a man."), "Socrates is mortal."),
        (("All metals conduct heat.", "Copper is a metal."), "Copper conducts heat."),
        (("All cats are mammals.", "Tom is a cat."), "Tom is a mammal."),
        (("Oaks are trees.", "A tree is a plant."), "Oaks are plants."),
        (("No reptiles have fur.", "Snakes are reptiles."), "Snakes do not have fur."),
        (
            ("Regular exercise lowers blood pressure.", "Swimming is regular exercise."),
            "Swimming lowers blood pressure.",
        ),
    ],
)
def test_the_order_of_the_premises_doesnt_matter(premises, conclusion):
    found = qarac.reason(*premises)
    assert found.text == conclusion
    assert qarac.reason(*reversed(premises)) == found


@pytest.mark.parametrize(
    "premises",
    [
        ("All roses are plants.", "All ferns are plants."),
        ("Copper conducts heat.", "Paris is the capital of France."),
        ("Bees make honey.", "Bees make honey."),
    ],
)
def test_nothing_follows(premises):
    assert qarac.reason(*premises) == qarac.Conclusion(text=None, confidence=0)


def test_from_vectors_is_the_decoded_sum(model):
    premises = ["All ferns are plants.", "All roses are plants."]
    (decoded,) = model.decode(model.encode_answers(premises).sum(axis=0))
    assert qarac.reason(*premises, from_vectors=True).text == decoded


@pytest.mark.parametrize(
    ("premise", "message"), [("", "is empty"), ("word " * 200, "limit is 600")]
)
def test_a_bad_premise_is_refused(premise, message):
    with pytest.raises(qarac.InputError, match=message):
        qarac.reason("Bees make honey.", premise)


@pytest.mark.parametrize(
    ("link", "tail", "joined"),
    [
        (SINGULAR, "carry oxygen", "carries oxygen"),
        (PLURAL, "has fur", "have fur"),
        (NOT, "lay eggs", "does not lay eggs"),
    ],
)
def test_a_link_changes_the_verb(link, tail, joined):
    assert linked(link, tail) == joined


def test_training_finds_the_splice_behind_a_conclusion():
    premises = "All metals conduct heat.", "Copper is a metal."
    assert (
        closest_splice(premises, "Copper conducts heat.").text(premises) == "Copper conducts heat."
    )
