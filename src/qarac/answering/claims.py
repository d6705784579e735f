"""`check`: each part of a claim goes to the table engine if it is about a table, and else to the judge."""

from dataclasses import replace

from qarac.aliases import Progress
from qarac.answering.ask import each_document
from qarac.answering.models import Models
from qarac.answering.tabular import Tabular
from qarac.answering.understanding.names import named_documents
from qarac.checking.alignment import quantities
from qarac.checking.checking import check_statement
from qarac.checking.parts import clauses, combined
from qarac.checking.statements import Stated
from qarac.inference.resolver.rewriting import rewrite
from qarac.results import Check, DocumentCheck
from qarac.search.retrieval import Retrieval
from qarac.text.amounts import Amount

_MIN_TO_REFUTE = 0.8  # The table engine's confidence.
_LEADING = 3  # Passages. Prose with a like figure may come before the row that a claim is about.


def check(retrieval: Retrieval, models: Models, drafted: Stated | None = None) -> Check:
    """Check the retrieval's query as a claim. If it comes from a draft, `drafted` is its place there."""
    claim = retrieval.query.text
    if len(spans := list(clauses(claim))) == 1:
        return _check_part(retrieval, models, drafted)
    links = models.checking.resolver.links(claim)
    parts = (retrieval.asking(rewrite(claim, links, span)) for span in spans)
    return combined(claim, [_check_part(part, models, drafted) for part in parts])


def check_each(retrieval: Retrieval, models: Models, progress: Progress) -> list[DocumentCheck]:
    """Check a claim against each document alone, and return a result for each file."""
    return [
        DocumentCheck(path=str(file.path), check=result)
        for files, search in each_document(retrieval, progress)
        for result in [check(search, models)]
        for file in files
    ]


def _check_part(retrieval: Retrieval, models: Models, drafted: Stated | None) -> Check:
    claim = retrieval.query.text
    named, topic = named_documents(claim, retrieval)
    search = retrieval.among(named).asking(topic) if named else retrieval
    judged = check_statement(search, models.checking, claim, drafted)
    return _with_table(search, models, judged)


def _with_table(search: Retrieval, models: Models, judged: Check) -> Check:
    """Ask the tables for the claim's one figure. Their answer takes the place of the judge's view of rows."""
    text, amounts = search.query.text, quantities(search.query.text)
    claimed = [one for one in amounts if isinstance(one, Amount) and one.hedge in ("", "about")]
    are_rows = [bool(hit.passage.sentences[-1].place.row) for hit in search.top(_LEADING)]
    if len(claimed) != 1 or not any(are_rows):
        return judged
    (start, end), asks = claimed[0].span, "How much" if claimed[0].unit else "How many"
    question = " ".join([asks, *text[:start].split(), *text[end:].split()]).rstrip(" .") + "?"
    tabular = Tabular(search.asking(question), models, None, None)
    if not (are_rows[0] or tabular.is_ahead):
        return judged
    answer = tabular.answer
    found = quantities(answer.text or "")
    if len(found) != 1 or not isinstance(value := found[0], Amount) or answer.alternatives:
        return judged
    supporting, refuting = (
        tuple(source for source in side if source.row is None)
        for side in (judged.supporting, judged.refuting)
    )
    if value.implies(claimed[0]):
        supporting += answer.sources
    elif answer.confidence >= _MIN_TO_REFUTE and _is_comparable(value, claimed[0]):
        refuting += answer.sources
    else:
        return judged
    return replace(
        judged,
        verdict="disputed" if supporting and refuting else "refuted" if refuting else "supported",
        confidence=answer.confidence,
        sources=supporting + refuting,
        supporting=supporting,
        refuting=refuting,
        working=answer.working,
    )


def _is_comparable(value: Amount, claimed: Amount) -> bool:
    """A table may give its figures in thousands, and a cost as a negative number."""
    ratio = abs(claimed.value / value.value) if value.value else 0
    is_rescaled = any(0.95 < ratio / 1000**power < 1.05 for power in (1, 2, 3))
    is_alike = value.measures_as(claimed) or not (value.unit and claimed.unit)
    return is_alike and not is_rescaled and value.value != -claimed.value
