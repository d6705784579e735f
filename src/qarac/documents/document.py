"""The result of reading a file: text in reading order, split into sentences with their locations."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

DEEPEST_LEVEL = 9


@dataclass(frozen=True, slots=True)
class Place:
    """The location of some text in its file. Numbers count from 1, as in the file's own viewer.

    A field is None where the format has no such thing. `section` is the path of headings, outermost
    first, and then the clause, question or term that the text belongs to. `part` is the path of an
    attachment or of a file in an archive, `page_label` the number printed on the page where that is
    not `page`, and `time` a subtitle's start, such as "0:12:03".
    """

    page: int | None = None
    line: int | None = None
    heading: str | None = None
    slide: int | None = None
    sheet: str | None = None
    row: int | None = None
    section: tuple[str, ...] = ()
    part: str | None = None
    page_label: str | None = None
    time: str | None = None

    def under(self, heading: str | None, section: tuple[str, ...]) -> "Place":
        """Return this place with the given heading and section, far sooner than `replace` would."""
        if heading == self.heading and section == self.section:
            return self
        where = self.page, self.line, heading, self.slide, self.sheet, self.row
        return Place(*where, section, self.part, self.page_label, self.time)


class Sentence(NamedTuple):
    """The smallest unit that is quoted: `text[start:end]` of its document. `place` is where it starts."""

    start: int
    end: int
    place: Place


class Kind(StrEnum):
    """The kind of a block. A term is a name above its description. A pointer is a link or contents line."""

    HEADING = "heading"
    TERM = "term"
    PROSE = "prose"
    ITEM = "item"
    POINTER = "pointer"
    CODE = "code"
    ROW = "row"


class Block(NamedTuple):
    """A heading, paragraph, list item, code listing or table row. It has at least one sentence.

    Attributes:
        level: A heading's depth, from 1 for the outermost to `DEEPEST_LEVEL`.
        indent: Larger for a term's description than for the term. Each format has its own unit.
    """

    kind: Kind
    sentences: tuple[Sentence, ...]
    level: int = DEEPEST_LEVEL
    indent: int = 0

    @property
    def start(self) -> int:
        return self.sentences[0].start

    @property
    def end(self) -> int:
        return self.sentences[-1].end


Entry = str | int | float
"""A cell: its text, or a number where the format knows that it is one.

Where a cell is shown otherwise than it is computed, its text is followed by a tab and its number
or ISO date. Nothing follows the tab in the further positions of a merged amount. `cells.shown` and
`cells.exact` read the two parts.
"""


class Row(NamedTuple):
    """A row of a table. Its text lies between the offsets `start` and `end` of the document."""

    start: int
    end: int
    cells: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """A table's rows and column headers. An unnamed column's header is "".

    Attributes:
        title: The document's title, the sheet's name, the heading above, and the table's own
            names, period and unit, each on a line.
        separator: The delimiter of a CSV file, which hints at how it writes numbers.
    """

    title: str
    headers: tuple[str, ...]
    rows: list[Row]
    separator: str = ""


@dataclass(frozen=True, slots=True)
class Document:
    """A file's content. It depends on the file's bytes and format alone, never on its name.

    Attributes:
        text: Everything that can be quoted, in reading order.
        blocks: The parts of `text`, in order and without overlap.
        title: The title that the document gives itself.
        omissions: What could not be read, such as scanned pages, each as a phrase for the report.
        tables: The tables as cells. Their rows are also among the blocks, as text.
    """

    text: str
    blocks: tuple[Block, ...]
    title: str | None = None
    omissions: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()
