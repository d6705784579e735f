"""A retrieved passage, and citations of its sentences."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from qarac.indexing.rows import is_prose
from qarac.results import Source
from qarac.store.records import File, Passage, Quotable
from qarac.text.language import is_foreign


@dataclass(frozen=True, slots=True)
class Evidence:
    """A passage, the files that hold it, its rank `score` and its cosine `similarity` to the query.

    However many copies there are, it counts as one piece of evidence.
    """

    passage: Passage
    files: tuple[File, ...]
    score: float = 0.0
    similarity: float = 0.0

    @property
    def is_foreign(self) -> bool:
        """Whether it is not in English. A table's row never counts, being mostly names and numbers."""
        return self.passage.sentences[-1].place.row is None and is_foreign(self.passage.text)

    @property
    def is_data(self) -> bool:
        """Whether it is a spreadsheet's row of names and figures, or only that sheet's title."""
        part = self.passage.sentences[-1].place.part
        return self.files[0].is_sheet(part) and not self.prose_cells()

    def prose_cells(self) -> list[str]:
        """Return the cells of a row that are as long as a sentence."""
        cells = " ".join(self.passage.text.split()).split("; ")
        return [cell for cell in cells if is_prose(cell)]

    def cite(self, sentences: Sequence[Quotable]) -> tuple[Source, ...]:
        """Quote a run of the passage's sentences, as one source for each file."""
        first, last = sentences[0], sentences[-1]
        quote = self.passage.between(first.start, last.end)
        return tuple(
            Source(
                id=stable_id(file, quote, first.repeat),
                path=str(file.path),
                quote=quote,
                start=first.start,
                end=last.end,
                document=file.id,
                **asdict(first.place),
            )
            for file in self.files
        )


def stable_id(file: File, quote: str, repeat: int) -> str:
    key = f"{file.root.name}/{file.relative}\0{repeat}\0{' '.join(quote.split())}"
    return hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest()[:16]
