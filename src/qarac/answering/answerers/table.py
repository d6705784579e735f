"""A value that is computed from a table, or the table's reason for giving none."""

from collections.abc import Iterator

from qarac.answering.inquiry import Inquiry, Proposal
from qarac.inference.runtime.probabilities import logit
from qarac.text.questions import answer_type, is_how_to

_THRESHOLD = (
    0.8  # With this much of the shortlist's probability in rows, the question is about a table.
)


def propose(inquiry: Inquiry) -> Iterator[Proposal]:
    """Propose the tables' answer, discounted by the probability that the question is about a table."""
    tables, text = inquiry.tables, inquiry.question.text
    answer = tables.answer
    if answer.text is None and not (answer.reason or answer.notices):
        return
    is_certain = inquiry.before or (tables.is_in_sheet and (tables.is_ahead or answer.text is None))
    on_topic = 1.0 if is_certain else _probability_in_rows(inquiry)
    wants_prose = is_how_to(text) or answer_type(text) == "explanation"
    is_doubtful = wants_prose or on_topic < _THRESHOLD
    if tables.is_in_sheet or inquiry.min_confidence == 0 or not is_doubtful:
        yield Proposal("table", answer, {"engine": logit(answer.confidence * on_topic)})


def _probability_in_rows(inquiry: Inquiry) -> float:
    return sum(prospect.probability for prospect in inquiry.shortlist if prospect.signals["row"])
