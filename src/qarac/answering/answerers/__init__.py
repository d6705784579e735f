"""One module for each kind of reply."""

from qarac.answering.answerers import excerpt, facts, foreign, inference, steps, table, yes_or_no
from qarac.answering.inquiry import Answerer

ANSWERERS: tuple[Answerer, ...] = (
    table.propose,
    facts.propose,
    yes_or_no.propose,
    steps.propose,
    inference.propose,
    excerpt.propose,
    foreign.propose,
)
