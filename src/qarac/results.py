"""What the library returns. A command's `--json` is one of these, with the field names as keys."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

AnswerKind = Literal["fact", "excerpt", "yes_no", "table", "steps", "inferred"]
FileState = Literal["indexed", "partial", "skipped", "changed"]
Verdict = Literal["supported", "refuted", "disputed", "unknown"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """A quote from a document, and where to find it.

    Attributes:
        id: Stays the same while the file's name and the quoted words do, whatever else is edited.
        path: The file, ready to open.
        start, end: The quote's offsets in the document's text, which `Index.text` returns.
        page, line, heading, slide, sheet, row: Where the quote starts, if the format has them.
        section: The headings above the quote, outermost first, and the clause or entry that it is in.
        marks: In an excerpt, the offsets within `quote` of the words that bear most on the question.
        document: The file's id, for `Index.document` and `within`. Edits don't change it.
        part: The attachment, or the path inside an archive, that the quote is in.
        page_label: The number printed on a PDF's page, where that is not `page`.
        time: When a subtitle starts, such as "0:12:03".
    """

    id: str
    path: str
    quote: str
    start: int
    end: int
    page: int | None = None
    line: int | None = None
    heading: str | None = None
    slide: int | None = None
    sheet: str | None = None
    row: int | None = None
    document: str = ""
    section: tuple[str, ...] = ()
    marks: tuple[tuple[int, int], ...] = ()
    part: str | None = None
    page_label: str | None = None
    time: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """A passage that matches a query.

    Attributes:
        source: The passage's best-matching sentence.
        score: Higher is better. Scores compare within one search only.
        passage: The whole passage, which begins at `passage_start` in the document's text.
        copies: The same sentence in identical files.
    """

    source: Source
    score: float
    passage: str
    passage_start: int
    copies: tuple[Source, ...] = ()


class Hits(list[Hit]):
    """Hits, best first. `notices` says why they may be incomplete, such as a half-built index."""

    def __init__(self, hits: Iterable[Hit] = (), notices: Iterable[str] = ()) -> None:
        super().__init__(hits)
        self.notices = tuple(notices)


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell:
    """A table's cell. A "value" went into the answer, a "condition" chose its row, a "label" names it."""

    column: str
    text: str
    role: Literal["value", "condition", "label"]


@dataclass(frozen=True, slots=True, kw_only=True)
class UsedRow:
    """A row of a table that an answer was computed from, with the cells that mattered."""

    source: Source
    cells: tuple[Cell, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    """One line of an answer that has a value for each of several groups, such as months."""

    label: str
    value: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Working:
    """How an answer was computed from a table.

    Attributes:
        operation: In words, such as "sum of Hours where Team is Design, 41 rows".
        values: The answer's items. There are several in a list or a tie.
        count: How many rows were used. `rows` and the answer's sources have the first 100.
        question, selection: The question in full and an encoding of all its rows, for a follow-up.
        groups: The answer's lines, if it is grouped or lists leaders with their figures.
    """

    operation: str
    values: tuple[str, ...]
    count: int
    rows: tuple[UsedRow, ...]
    question: str
    selection: str
    groups: tuple[Group, ...] = ()


Operation = Literal[
    "open", "tap", "long_press", "type", "switch_on", "switch_off", "scroll", "back"
]
Bounds = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """One thing to do on a screen.

    Attributes:
        object: What it is done to. For "type" that is the field, and for "scroll" what is sought.
        argument: The text to type, or the way to scroll: "up", "down", "left" or "right".
        is_literal: False if the argument only describes what to type, as in "your password".
        start, end: The offsets of its sentence in the text.
    """

    operation: Operation
    object: str | None = None
    argument: str | None = None
    is_literal: bool = True
    start: int = 0
    end: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class ScreenObject:
    """An object on a screen. `number` counts the XML's nodes from 0, and only toggles have `checked`."""

    number: int
    text: str
    description: str
    id: str
    type: str
    bounds: Bounds | None
    checked: bool | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Action(Step):
    """A step on a particular screen.

    Attributes:
        status: "ready" to be done, or "done"; "already" as wanted; "unsure" of its object; "refused"
            by the user; or "manual", since it needs text that only the user has.
        target: The object on the screen to act on. Scrolling and going back have none.
    """

    status: Literal["ready", "done", "already", "unsure", "refused", "manual"]
    target: ScreenObject | None = None
    confidence: float = 1.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Instruction:
    """A sentence of a procedure, with those of its `steps` that are done on a screen."""

    text: str
    source: Source
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """What the documents say in reply to a question.

    Attributes:
        text: An excerpt, a fact in the document's own words, a computed value, numbered steps, or
            "yes" or "no". None if it wasn't found.
        confidence: The calibrated probability that `text` is right; 0 when there is none.
        kind: Which of those `text` is, or None if it wasn't found.
        excerpts: Up to three stretches of the documents, best first, even when there is no answer.
        sources: The sentences, or the excerpt, that give the answer, best first.
        nearest: When there is no answer, the passages that came closest.
        notices: Why the answer may be incomplete, such as an empty or half-built index.
        alternatives: Answers from other sources that can't be true together with this one.
        inferred: No one source gives the answer. It is read from the `conclusion` of two.
        working: How the answer was computed, if it is from a table.
        reason: Why the table or document that the question is about gave no answer.
        is_sentence: The reader doesn't know the language, and `text` is the best whole sentence.
        instructions: The procedure that answers a how-to question. `text` has it as numbered lines.
    """

    text: str | None
    confidence: float
    kind: AnswerKind | None = None
    excerpts: tuple[Source, ...] = ()
    sources: tuple[Source, ...] = ()
    nearest: tuple[Hit, ...] = ()
    notices: tuple[str, ...] = ()
    alternatives: tuple["Answer", ...] = ()
    inferred: bool = False
    conclusion: str | None = None
    working: Working | None = None
    reason: str | None = None
    is_sentence: bool = False
    instructions: tuple[Instruction, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentAnswer:
    """What one file says in reply to a question."""

    path: str
    answer: Answer


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentHits:
    """A file that bears on a question, with its best passages."""

    id: str
    path: str
    hits: tuple[Hit, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Exploration:
    """An answer, the documents that a follow-up would search, and the `previous` step, if there was one."""

    question: str
    answer: Answer
    documents: tuple[DocumentHits, ...]
    previous: "Exploration | None" = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Excerpt:
    """A document's text, or a stretch of it.

    Attributes:
        start, length: Where `text` begins, and how long the whole is, as a source's offsets count.
        headings: The offset in the document of each heading in `text`. Each heading is a paragraph.
        pages: The last page that has text, if the format has pages.
    """

    id: str
    path: str
    text: str
    start: int
    length: int
    headings: tuple[int, ...] = ()
    pages: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ListedFile:
    """A file that the index has seen.

    Attributes:
        id: As in `Source.document`.
        name: The shortest end of `path` that no other file has.
        state: "indexed"; "partial", with something left out; "skipped"; or "changed" since indexing.
        reason: What was left out, or why the file was skipped or is out of date.
    """

    id: str
    path: str
    name: str
    state: FileState
    reason: str | None = None
    is_sheet: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class TableRow:
    """A row's cells as the file shows them, and its offsets in the document's text."""

    start: int
    end: int
    cells: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class TableView:
    """A run of a table's `rows`, of which there are `total`. An unnamed column's header is empty."""

    title: str
    headers: tuple[str, ...]
    rows: tuple[TableRow, ...]
    total: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    """What the documents make of a claim.

    Attributes:
        verdict: "disputed" if some sentences support the claim and others refute it.
        confidence: The verifier's probability (in a dispute, the weaker side's); 0 if "unknown".
        sources: The `supporting` sentences and then the `refuting` ones, each best first.
        draft: The claim's place in the draft, if it came from a file.
        parts: If the claim has several clauses, the check of each.
        working: How the claim's figure was computed, if it is about a table.
    """

    claim: str
    verdict: Verdict
    confidence: float
    sources: tuple[Source, ...] = ()
    supporting: tuple[Source, ...] = ()
    refuting: tuple[Source, ...] = ()
    draft: Source | None = None
    notices: tuple[str, ...] = ()
    parts: tuple["Check", ...] = ()
    working: Working | None = None


class Checks(list[Check]):
    """A draft's checks, in order. `unchecked` has its other lines, such as headings and questions."""

    def __init__(self, checks: Iterable[Check] = (), unchecked: Iterable[Source] = ()) -> None:
        super().__init__(checks)
        self.unchecked = tuple(unchecked)


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentCheck:
    """What one file makes of a claim."""

    path: str
    check: Check


@dataclass(frozen=True, slots=True, kw_only=True)
class Conflict:
    """Two sentences that can't both be true.

    Attributes:
        id: Stays the same while both quotes do, wherever they move.
        first_marks, second_marks: The words that only one quote has, as offsets in that quote.
        repeats: Other pairs that are the same disagreement.
    """

    id: str
    first: Source
    second: Source
    confidence: float
    first_marks: tuple[tuple[int, int], ...] = ()
    second_marks: tuple[tuple[int, int], ...] = ()
    repeats: tuple["Conflict", ...] = ()


class Conflicts(list[Conflict]):
    """Conflicts, best first, with `notices` as for `Hits`. `dismissed` counts those in `hidden`."""

    def __init__(
        self,
        conflicts: Iterable[Conflict] = (),
        notices: Iterable[str] = (),
        dismissed: int = 0,
        hidden: Iterable[Conflict] = (),
    ) -> None:
        super().__init__(conflicts)
        self.notices = tuple(notices)
        self.dismissed = dismissed
        self.hidden = tuple(hidden)


@dataclass(frozen=True, slots=True, kw_only=True)
class Conclusion:
    """The `text` that follows from two premises, and the probability that anything does; else None and 0."""

    text: str | None
    confidence: float


@dataclass(frozen=True, slots=True, kw_only=True)
class SummarySentence:
    """A quoted or written sentence with its `sources`: the nearest ones, if it isn't `supported`.

    Attributes:
        label: Its subject or its section. In an overview of several documents, its file's name.
        group: In an overview, the subject under which its document is listed.
    """

    text: str
    sources: tuple[Source, ...]
    supported: bool = True
    label: str = ""
    group: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """The main points of some documents.

    Attributes:
        text: The `sentences` joined, or None without any.
        dropped: The written sentences that lacked support.
        kind: What one document was taken to be, such as "contract", "table" or "general".
        left_out: The paths of the documents for which an overview had no room.
    """

    text: str | None
    sentences: tuple[SummarySentence, ...] = ()
    dropped: tuple[SummarySentence, ...] = ()
    notices: tuple[str, ...] = ()
    kind: str | None = None
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Translation:
    """Two matching sentences. `score` is their cosine over the mean cosine to their nearest neighbours."""

    score: float
    first: Source
    second: Source


@dataclass(frozen=True, slots=True)
class Problem:
    """A file, or a part of one, that is not in the index."""

    path: str
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """What a change to the index did, as lists of files.

    Attributes:
        renamed: The new paths of files that only moved.
        skipped: Files that could not be read at all.
        partial: Files that were indexed with something left out, such as scanned pages.
        encoded: How many passages went through the encoder.
        notices: Advice, such as that the documents need a multilingual encoder.
    """

    added: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    renamed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    unchanged: int = 0
    skipped: tuple[Problem, ...] = ()
    partial: tuple[Problem, ...] = ()
    encoded: int = 0
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    """What an index holds.

    Attributes:
        folders: The folders and single files that were added.
        missing: Those of them that can't be found now. Their documents stay in the index.
        files: How many files are indexed; `documents` counts identical files once.
        complete: False while indexing runs, and after it was interrupted or deferred.
        unencoded: How many passages are waiting for a vector. Until then, only keywords find them.
    """

    location: str
    format: int
    encoder: str
    folders: tuple[str, ...]
    missing: tuple[str, ...]
    files: int
    documents: int
    passages: int
    complete: bool
    skipped: tuple[Problem, ...]
    partial: tuple[Problem, ...]
    unencoded: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Packing:
    """A pack that was written, and what was given up to fit it.

    Attributes:
        parts: The bytes of each part. A base that several models share counts with the first.
        code_bytes: The size of the installed code, which is not in the pack.
        dropped: Passages that were left out.
        bits, vector_bits: About how many bits each weight takes, and each number of a passage's vector.
        vocabulary: The share of each vocabulary that was kept, besides the words of the documents.
        can_check: It has the models for `check`, `conflicts`, yes or no, and two-step answers.
    """

    path: str
    bytes: int
    parts: dict[str, int]
    code_bytes: int
    passages: int
    dropped: int
    bits: float
    vector_bits: float
    vocabulary: float
    small_reader: bool
    can_check: bool
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SearchScores:
    """nDCG@10 by vectors alone, and by hybrid search at a keyword weight."""

    vectors: float
    hybrid: float
    keyword_weight: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Adaptation:
    """How search scored on `held_out` questions around `adapt`. The model is `adopted` if it clearly won."""

    adopted: bool
    before: SearchScores
    after: SearchScores
    questions: int
    held_out: int
