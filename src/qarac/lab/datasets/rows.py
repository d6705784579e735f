"""The rows of the training sets. A set's files are named after it, and its columns after the fields."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import ClassVar

from qarac.aliases import Span

AGREEMENT = {"entailment": 1.0, "neutral": 0.0, "contradiction": -1.0}
GAP = "[gap]"


@dataclass(frozen=True)
class Row:
    corpus: ClassVar[str]
    optional: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            is_blank = value is None or (isinstance(value, str) and not value.strip())
            if is_blank and name not in self.optional:
                raise ValueError(f"{name} is empty")

    @property
    def group(self) -> str:
        """The row's first value. Rows that share it never fall on both sides of a dev split."""
        return str(astuple(self)[0])


Rows = Iterator[tuple[str, Row]]
"""Each row with its split, "train" or "dev"."""


def all_kinds(kind: type[Row] = Row) -> Iterator[type[Row]]:
    """Yield the row class of every set."""
    for child in kind.__subclasses__():
        yield from [child] * hasattr(child, "corpus")
        yield from all_kinds(child)


def split_of(group: str, share: int = 12) -> str:
    """Return "dev" for one group in `share`, and "train" for the rest."""
    return "train" if zlib.crc32(group.encode()) % share else "dev"


def with_dev(rows: Sequence[Row]) -> Rows:
    """Split a set that may be tiny: the first group in twelve is dev, so two groups are enough."""
    places = {group: place for place, group in enumerate(dict.fromkeys(row.group for row in rows))}
    return (("train" if places[row.group] % 12 else "dev", row) for row in rows)


@dataclass(frozen=True)
class Sentence(Row):
    corpus = "sentences"
    text: str


@dataclass(frozen=True)
class Question(Row):
    """A question and its answer. `others` are sentences near the answer that don't answer it."""

    corpus = "questions"
    question: str
    answer: str
    others: tuple[str, ...] = ()


@dataclass(frozen=True)
class Inference(Row):
    corpus = "reasoning"
    premise0: str
    premise1: str
    conclusion: str


@dataclass(frozen=True)
class Pair(Row):
    corpus = "consistency"
    sentence0: str
    sentence1: str
    label: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.label not in AGREEMENT:
            raise ValueError(f"the label is {self.label!r}, not one of {', '.join(AGREEMENT)}")


@dataclass(frozen=True)
class Counterparts(Row):
    """A sentence about someone whose gender isn't given, and the same about a man and a woman."""

    corpus = "counterparts"
    neutral: str
    masculine: str
    feminine: str


@dataclass(frozen=True)
class Pronoun(Row):
    """A pronoun in a text, with all the mentions of what it refers to, which may be none."""

    corpus = "pronouns"
    text: str
    pronoun: Span
    antecedents: tuple[Span, ...]
    generated: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        for start, end in (self.pronoun, *self.antecedents):
            if not 0 <= start < end <= len(self.text):
                raise ValueError(f"the span from {start} to {end} is not in the text")


@dataclass(frozen=True)
class Claim(Row):
    """Two texts as the verifier reads them.

    Those labelled "apart" are about different matters. Of those labelled "consistent", it is known
    only that neither contradicts the other.
    """

    corpus = "claims"
    evidence: str
    claim: str
    label: str
    origin: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.label not in (*AGREEMENT, "consistent", "apart"):
            known = ", ".join([*AGREEMENT, "consistent"])
            raise ValueError(f"the label is {self.label!r}, not {known} or apart")


@dataclass(frozen=True)
class Premises(Row):
    """Two premises and their conclusion, which is empty when nothing follows."""

    corpus = "premises"
    optional = ("conclusion",)
    premise0: str
    premise1: str
    conclusion: str
    origin: str


@dataclass(frozen=True)
class TableQuestion(Row):
    """A question about a `table`, the text of a CSV file. With no `answers`, the table has none.

    Attributes:
        cells: The row and column of each answer, from 0 and below the header, where that is known.
    """

    corpus = "tables"
    table: str
    question: str
    answers: tuple[str, ...]
    origin: str
    cells: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Parallel(Row):
    corpus = "translations"
    first: str
    second: str


@dataclass(frozen=True)
class Rewrite(Row):
    """What an encoder-decoder reads, and what it should write."""

    source: str
    target: str


class Gapped(Rewrite):
    """A passage with `GAP` in place of some sentences, and those sentences."""

    corpus = "gaps"


class Summarised(Rewrite):
    corpus = "summaries"


class Asked(Rewrite):
    """A sentence, and a question that it answers."""

    corpus = "asked"


class Occupation(Pronoun):
    corpus = "occupations"


@dataclass(frozen=True)
class Read(Row):
    """A teacher's best span of a passage, and by how many logits it beat "no answer"."""

    corpus = "readings"
    question: str
    passage: str
    start: int
    end: int
    margin: float
    origin: str


@dataclass(frozen=True)
class Ranked(Row):
    """The passage that answers a question, if one does, and those that search confuses with it."""

    corpus = "rankings"
    optional = ("answer",)
    question: str
    answer: str
    others: tuple[str, ...]
    origin: str


@dataclass(frozen=True)
class Instructed(Row):
    """A sentence's steps: each a kind and the spans of its verb, object and argument, or (0, 0)."""

    corpus = "instructions"
    text: str
    steps: tuple[tuple[str, Span, Span, Span], ...]


@dataclass(frozen=True)
class Commanded(Row):
    """A command for a screen. `right` numbers the XML's nodes that `wanted` means, if any."""

    corpus = "screens"
    screen: str
    operation: str
    wanted: str
    right: tuple[int, ...]
