"""Adds marked text to a document."""

from collections.abc import Iterator
from contextlib import contextmanager

from qarac.documents.builder import NOWHERE, Builder, Piece
from qarac.documents.document import DEEPEST_LEVEL, Document, Kind, Place
from qarac.documents.formats.office import marks


class MarkedBuilder(Builder):
    """Spells marked text, and holds back the asides in it until their paragraph or table has ended."""

    def __init__(self) -> None:
        super().__init__()
        self._asides: list[marks.Aside] = []
        self._margins: dict[str, dict[str, None]] = {marks.HEADER: {}, marks.FOOTER: {}}
        self._left_out: dict[str, dict[int | None, None]] = {}

    def spell(self, text: str, place: Place = NOWHERE) -> str:
        """Return marked text in plain characters, and keep its asides and omissions for later."""
        text, omissions = marks.take_omissions(text)
        for what in omissions:
            self._left_out.setdefault(what, {})[place.slide] = None
        text, asides = marks.take_asides(text)
        self._asides += asides
        return marks.spelled(text)

    def text(self, text: str, place: Place = NOWHERE, kind: Kind = Kind.PROSE) -> None:
        """Add a paragraph that may have line breaks."""
        self.lines((Piece(line, place) for line in text.split("\n")), kind)

    @contextmanager
    def under(self, heading: str, place: Place, level: int = DEEPEST_LEVEL) -> Iterator[None]:
        """Give a heading only to the blocks that are added inside the `with` statement."""
        outer = self._heading
        self.heading(heading, place, level=level)
        yield
        self._heading = outer

    def add_asides(self, place: Place = NOWHERE) -> None:
        """Add the comments and text boxes met so far. Headers and footers wait until the end."""
        asides, self._asides = self._asides, []
        for heading, lines in asides:
            if heading in self._margins:
                kept = (marks.spelled(marks.without_page_numbers(line)).strip() for line in lines)
                self._margins[heading] |= dict.fromkeys(filter(None, kept))
            elif any(map(str.strip, lines)):
                with self.under(heading, place):
                    for line in lines:
                        self.text(marks.spelled(line), place)

    def build(self) -> Document:
        self.add_asides()
        for heading, lines in self._margins.items():
            self.heading(heading if lines else "", level=1)
            for line in lines:
                self.prose(line)
        for what, slides in self._left_out.items():
            if None in slides:
                self.omissions.append(what)
            else:
                self.omit(what, "slide", list(slides))
        return super().build()
