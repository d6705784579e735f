"""The evaluations of everything but `ask` on prose keep their floors."""

from qarac.lab.evaluation import EVALUATIONS

GROUP = "others"


def test_the_figures_are_within_their_bounds(evaluation, misses):
    assert not misses(evaluation)


def test_every_evaluation_has_a_bound(floors):
    bounded = {name for name, entry in floors.items() if {"at_least", "at_most"} & set(entry)}
    assert bounded == set(EVALUATIONS)
