import pytest

from qarac.inference.resolver import Resolver
from qarac.lab.evaluation import evaluate

CURIE = ["Marie Curie was a Polish physicist.", "She won two Nobel Prizes."]
TOWER = ["The Eiffel Tower is an iron tower in Paris.", "It was built in 1889."]


@pytest.fixture(scope="module")
def resolver():
    return Resolver()


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (CURIE, "Marie Curie won two Nobel Prizes."),
        (TOWER, "The Eiffel Tower was built in 1889."),
        ([CURIE[0], "Her daughter was a chemist."], "Marie Curie's daughter was a chemist."),
        (["Owls are birds of prey.", "They hunt at night."], "Owls hunt at night."),
        ([TOWER[0], "It is likely that prices will rise."], "It is likely that prices will rise."),
        (["He was born in Ulm."], "He was born in Ulm."),
    ],
)
def test_the_last_sentence_stands_alone(resolver, sentences, expected):
    assert resolver.resolve_sentences([sentences]) == [[*sentences[:-1], expected]]


def test_links_are_offsets_however_long_the_text(resolver):
    text = "The rain fell all day. " * 200 + " ".join(CURIE)
    (link,) = resolver.links(text)
    assert text[slice(*link.pronoun)] == "She"
    assert text[slice(*link.antecedent)] == "Marie Curie"
    assert resolver.threshold <= link.confidence <= 1


def test_gap_meets_its_target(data, model):
    figures = evaluate("gap", data, model=model, split="dev")
    assert figures["names_given"]["f1"] >= 0.7
