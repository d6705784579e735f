"""The sentences of a document that could be points of its summary."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from qarac.checking.lists import lead_ins
from qarac.checking.statements import is_statement
from qarac.documents import Kind
from qarac.results import Source
from qarac.search.evidence import Evidence
from qarac.store.records import Quotable
from qarac.summaries.kinds import BACK_MATTER
from qarac.text.lexicon import word_set

_FINISHED = re.compile(r"[.!;。！।][\"'”’)\]]*(?: ?\[[^]]*\])*$")
_UNFINISHED, _BROKEN_OFF = re.compile(r"[\w,;:]\W?(?<![.!?])$"), re.compile(r"[a-z,]$")
_NUMBERING = re.compile(
    r"^(?i:(?:chapter|section|article|item|part) )?[\dIVX]+[A-Z]?(?:\.\d+)*[.):]? "
)
_LEADERS = re.compile(r"\.{4}|(?:\. ){3}|_{4}|/s/")
_MAX_REPEATS = 2  # A sentence that comes more often is a header, a footer or a notice.
_MAX_LABEL_WORDS = 10
_MIN_CUT, _MAX_JOINED = 120, 1200  # Characters.


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence on one line, with its place, and its `relevance` from 0 to 1 to any question.

    Attributes:
        last: Its last piece, if it is so long that it was cut into several.
        lead_in: The opening of its list, if it is an item.
    """

    text: str
    evidence: Evidence
    sentence: Quotable
    last: Quotable | None = None
    lead_in: str = ""
    relevance: float = 0.0

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.evidence.cite([self.sentence, self.last or self.sentence])

    @property
    def is_finished(self) -> bool:
        return bool(_FINISHED.search(self.text))

    @property
    def breaks_off(self) -> bool:
        """Whether it ends in mid-phrase, as it may at the foot of a page."""
        return self.text.rpartition(" ")[2] in word_set("articles", "prepositions")

    @property
    def label(self) -> str:
        """The innermost short heading above it, without its number."""
        names = (
            _NUMBERING.sub("", name).strip(" .:") for name in self.sentence.place.section[::-1]
        )
        return next((name for name in names if 0 < len(name.split()) <= _MAX_LABEL_WORDS), "")


def lines_of(passages: Sequence[Evidence]) -> list[Line]:
    """Return a document's prose or, if it has none, whatever it has, such as a table's rows."""
    lines = list(_joined(passages))
    uses = Counter(line.text for line in lines)
    stating = [line for line in lines if is_statement(line.evidence.passage, line.sentence)]
    prose = [
        line
        for line in stating
        if line.sentence.kind in (Kind.PROSE, Kind.ITEM)
        and uses[line.text] <= _MAX_REPEATS
        and not _LEADERS.search(line.text)
        and not any(map(BACK_MATTER.fullmatch, line.sentence.place.section))
    ]
    return prose or stating or lines


def _joined(passages: Sequence[Evidence]) -> Iterator[Line]:
    """Yield each sentence whole, though a long one is stored in pieces, and a page may end within one."""
    leads = lead_ins([evidence.passage for evidence in passages])
    for evidence in passages:
        found: list[Line] = []
        for sentence, written in zip(
            evidence.passage.sentences, evidence.passage.texts(), strict=True
        ):
            text, before = " ".join(written.split()), found[-1] if found else None
            ending = _BROKEN_OFF if sentence.opens else _UNFINISHED
            is_cut = before and sentence.kind is before.sentence.kind and ending.search(before.text)
            if before and is_cut and _MIN_CUT < len(before.text) <= _MAX_JOINED - len(text):
                found[-1] = replace(before, text=f"{before.text} {text}", last=sentence)
            else:
                found.append(Line(text, evidence, sentence, lead_in=leads.get(sentence, "")))
        yield from found
