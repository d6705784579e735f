"""From a question as it was typed to the search that it means."""

from dataclasses import dataclass

from qarac.answering.models import Models
from qarac.answering.understanding.abbreviations import with_both_forms
from qarac.answering.understanding.names import named_documents
from qarac.answering.understanding.padding import without_padding
from qarac.answering.understanding.typos import corrected
from qarac.search.evidence import Evidence
from qarac.search.query import MAX_QUERY_CHARACTERS
from qarac.search.retrieval import Retrieval
from qarac.store.records import File


@dataclass(frozen=True)
class Question:
    """A question, cleaned up and narrowed to the documents that it names.

    Attributes:
        text: The question without its padding and typos, for the models to read.
        typed: The search for the question's own words, uncorrected, in the documents that it names.
        retrieval: The search for what it asks of those documents.
        named: Their files, if it names any.
        notices: How it was changed.
    """

    text: str
    typed: Retrieval
    retrieval: Retrieval
    named: frozenset[File] = frozenset()
    notices: tuple[str, ...] = ()

    def reranker_input(self, evidence: Evidence) -> str:
        """Return a passage as the reranker reads it: under its file's name, if the question names files."""
        return f"{evidence.files[0].label if self.named else ''}\n{evidence.passage.with_context}".strip()


def understand(typed: Retrieval, models: Models) -> Question:
    if typed.query.is_foreign:
        return Question(typed.query.text, typed, typed)
    text, corrections = corrected(
        without_padding(typed.query.text), typed, lambda word: models.reader.knows_word(word)
    )
    named, topic = named_documents(text, typed)
    scoped = typed.among(named) if named else typed
    as_typed = scoped.asking(topic) if named and not corrections else scoped
    topic = with_both_forms(topic, scoped)[:MAX_QUERY_CHARACTERS]
    notices = tuple(f'Read "{typo}" as "{word}".' for typo, word in corrections.items())
    return Question(text, as_typed, scoped.asking(topic), named, notices)
