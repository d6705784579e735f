"""The evaluations of `ask` on prose keep their floors. The rest have their own file, to run in parallel."""

GROUP = "answers"


def test_the_figures_are_within_their_bounds(evaluation, misses):
    assert not misses(evaluation)
