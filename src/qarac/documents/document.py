"""What every reader produces: text in reading order, cut into sentences that know their place."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Place:
    """Where a person would look for some text. Numbers count from 1, as the file's own viewer does.

    A field is None where the format has no such thing.
    """

    page: int | None = None
    line: int | None = None
    heading: str | None = None
    slide: int | None = None
    sheet: str | None = None
    row: int | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """The unit that gets quoted: `text[start:end]` of its document, and where it starts."""

    start: int
    end: int
    place: Place


class Kind(StrEnum):
    HEADING = "heading"
    PROSE = "prose"
    CODE = "code"
    ROW = "row"


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, paragraph, list item, code listing or table row. It has at least one sentence."""

    kind: Kind
    sentences: tuple[Sentence, ...]


@dataclass(frozen=True, slots=True)
class Document:
    """A file's content. It depends on the file's bytes and format alone, never on its name.

    Attributes:
        text: Everything that can be quoted, in reading order.
        blocks: The parts of `text`, in order and without overlap.
        title: The title that the document gives itself.
        omissions: What could not be read, such as scanned pages, each as a phrase for the report.
    """

    text: str
    blocks: tuple[Block, ...]
    title: str | None = None
    omissions: tuple[str, ...] = ()
