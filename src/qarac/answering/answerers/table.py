"""A value that is computed from a table, or the table's reason for giving none."""

from collections.abc import Iterator

from qarac.answering.inquiry import Inquiry, Proposal
from qarac.inference.runtime.probabilities import logit
from qarac.text.questions import answer_type, is_how_to

_MOSTLY = 0.8  # With this share of the shortlist's chance in rows, the question is about a table.


def propose(inquiry: Inquiry) -> Iterator[Proposal]:
    """The engine's confidence supposes that the question is about its table, which may not be so."""
    tables, text = inquiry.tables, inquiry.question.text
    answer = tables.answer
    if answer.text is None and not (answer.reason or answer.notices):
        return
    is_certain = inquiry.before or (tables.is_in_sheet and (tables.is_ahead or answer.text is None))
    about_it = (
        1.0 if is_certain else sum(one.chance for one in inquiry.shortlist if one.signals["row"])
    )
    wants_prose = is_how_to(text) or answer_type(text) == "explanation"
    if not (tables.is_in_sheet or inquiry.min_confidence == 0) and (
        wants_prose or about_it < _MOSTLY
    ):
        return
    signals = {"engine": logit(answer.confidence * about_it)}
    yield Proposal("table", answer, signals)
