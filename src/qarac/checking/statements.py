"""The sentences of a document that state something, each made to stand alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from qarac.checking.judge import Statement
from qarac.checking.lists import REACH, lead_ins
from qarac.checking.subjects import Subject, periods, subject_of
from qarac.documents.document import Kind
from qarac.inference.resolver import Resolver
from qarac.inference.resolver.rewriting import Link, rewrite
from qarac.inference.resolver.words import pronoun_spans
from qarac.results import Source
from qarac.search.evidence import Evidence
from qarac.store.protocol import OPENING, Store
from qarac.store.records import File, Passage, Quotable

_MAX_LABEL_LENGTH = 120
_NUMBERING = re.compile(
    r"^(?i:(?:chapter|section|part) )?(?:\d{1,3}|[A-Z](?=\.\d))(?:\.\d+)*[.):]? "
)
_EXHIBIT = re.compile(r"(?i)[\d ]*(?:exhibit|ex-) ?[\d.]+")
_LIST_NUMBER = re.compile(r"^\(?\d{1,3}[.)] ")  # It would be compared as an amount.
_WORD = re.compile(r"[^\W\d_]{2,}")
_CODE = re.compile(r"[{}=|\\<>]|\.{4}|(?:\. ){3}")
_ENDING = re.compile(r"[.!;][\"'”’)\]]*(?:\[[^]]*\])*$")
_MIN_WORDS = 3
_MIN_LEAD_IN_WORDS = 15  # The opening of a list this long says something of its own.
_MIN_CLAUSE_WORDS = 5  # A line this long states something even without a full stop.


@dataclass(frozen=True, slots=True)
class Stated:
    """A statement, with its subject and its place in a document. It may run on to the sentence `last`."""

    statement: Statement
    subject: Subject
    evidence: Evidence
    sentence: Quotable
    last: Quotable | None = None

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.evidence.cite([self.sentence, self.last or self.sentence])

    def widened(self, others: Sequence["Stated"]) -> "Stated":
        """Join this statement with those of the others that are next to it in its passage."""
        own = [row for row in others if row.evidence is self.evidence]
        first, *rest = own[max(0, own.index(self) - 1) : own.index(self) + 2]
        text = " ".join(row.statement.text for row in (first, *rest))
        statement = replace(first.statement, text=text)
        return replace(first, statement=statement, last=rest[-1].sentence if rest else None)

    @property
    def work(self) -> object:
        """What is equal for two statements of one document, or of two pages of one manual."""
        return self.subject.work or self.evidence.files

    def is_apart_from(self, other: "Stated") -> bool:
        """Whether the subjects differ. A period that both sentences name overrides their documents'."""
        mine, theirs = periods(self.statement.text), periods(other.statement.text)
        if mine & theirs:
            return Subject(parties=self.subject.parties).is_apart_from(other.subject)
        if self.subject.period or other.subject.period:
            first = Subject(mine or self.subject.period, self.subject.parties)
            second = Subject(theirs or other.subject.period, other.subject.parties)
            return first.is_apart_from(second)
        return self.subject.is_apart_from(other.subject)

    def is_apart_from_claim(self, claim: str) -> bool:
        is_dated = periods(self.statement.text)
        return not is_dated and self.subject.is_apart_from(Subject(periods(claim)))


def opening_subject(name: str, passages: Sequence[Passage]) -> Subject:
    """Find a document's subject from its file's name and its opening passages."""
    text = "".join(passage.text for passage in passages[:OPENING])
    return subject_of(name, title_of(passages), text)


def title_of(passages: Sequence[Passage]) -> str:
    """Return the title of the document that these passages open, or "" if it begins with a sentence."""
    title = passages[0].context.partition("\n")[0] or passages[0].text.strip().partition("\n")[0]
    return "" if _ENDING.search(title) else title[:_MAX_LABEL_LENGTH]


def stored_subject(store: Store, file: File) -> Subject:
    return opening_subject(file.path.stem, store.opening(file.digest or ""))


def links_in(resolver: Resolver, passages: Sequence[Passage]) -> list[list[Link]]:
    """Resolve each passage's pronouns. The model isn't loaded if no passage has any."""
    texts = [passage.text for passage in passages if pronoun_spans(passage.text)]
    found = dict(zip(texts, resolver.links_in(texts), strict=True)) if texts else {}
    return [found.get(passage.text, []) for passage in passages]


def statements(
    evidence: Evidence, subject: Subject, links: Sequence[Link], before: Sequence[Passage] = ()
) -> Iterator[Stated]:
    """Yield a passage's statements. A list's lead-in may be in the passages `before` it."""
    passage, leads = evidence.passage, lead_ins([*before, evidence.passage])
    for sentence in passage.sentences:
        if is_statement(passage, sentence, has_lead_in=sentence in leads):
            span = sentence.start - passage.start, sentence.end - passage.start
            text = _LIST_NUMBER.sub("", " ".join(rewrite(passage.text, links, span).split()))
            labels, lead_in = _labels(passage, sentence), leads.get(sentence, "")
            statement = Statement(text, labels, lead_in, subject.terms)
            yield Stated(statement, subject.under(sentence.place.heading), evidence, sentence)


def statements_of(
    passages: Sequence[Passage], files: tuple[File, ...], links: Sequence[Sequence[Link]]
) -> Iterator[Stated]:
    """Yield the statements of a whole document. `links` has the pronouns of each passage."""
    subject = opening_subject(files[0].path.stem, passages)
    for at, (passage, found) in enumerate(zip(passages, links, strict=True)):
        before = passages[max(0, at - REACH) : at]
        yield from statements(Evidence(passage, files), subject, found, before)


def stored_statements(store: Store, evidence: Evidence, links: Sequence[Link]) -> Iterator[Stated]:
    file, before = evidence.files[0], [evidence.passage]
    while before[0].start and len(before) <= REACH:
        before.insert(0, store.passage_at(file.digest or "", before[0].start - 1))
    return statements(evidence, stored_subject(store, file), links, before[:-1])


def is_statement(passage: Passage, sentence: Quotable, *, has_lead_in: bool = False) -> bool:
    """Whether a sentence can be true or false, as headings, questions, code and lead-ins to lists can't."""
    text = " ".join(passage.between(sentence.start, sentence.end).split())
    if sentence.kind is Kind.CODE:
        return False
    if sentence.place.row is not None:
        return bool(_WORD.search(text))
    words = _WORD.findall(text)
    length = len(words) + bool(re.search(r"\d", text))
    is_item = sentence.kind is Kind.ITEM
    is_clause = has_lead_in or is_item or length >= _MIN_CLAUSE_WORDS
    return (
        text != " ".join((sentence.place.heading or "").split())
        and not text.endswith("?")
        and (not text.endswith(":") or length >= _MIN_LEAD_IN_WORDS)
        and len(_CODE.findall(text)) < 2
        and length >= _MIN_WORDS - (is_item or ": " in text) - 2 * has_lead_in
        and 2 * len("".join(words)) > len(text) - 16
        and bool(_ENDING.search(text) or ": " in text or is_clause)
    )


def _labels(passage: Passage, sentence: Quotable) -> tuple[str, ...]:
    """Return a sentence's title and headings. A first passage holds the title in its own text."""
    first = passage.sentences[0]
    opening = passage.between(first.start, first.end)
    is_title = passage.start == 0 and first != sentence and not _ENDING.search(opening)
    labels = [opening * is_title, *passage.context.split("\n"), *sentence.place.section[-2:]]
    plain = (_NUMBERING.sub("", " ".join(label.split()))[:_MAX_LABEL_LENGTH] for label in labels)
    named = [label.strip(" -=") for label in dict.fromkeys(plain) if not _EXHIBIT.fullmatch(label)]
    own = " ".join(passage.between(sentence.start, sentence.end).split())
    return tuple(
        label
        for at, label in enumerate(named)
        if label not in own and not any(label in other for other in named[:at])
    )
