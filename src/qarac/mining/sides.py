"""One collection's distinct sentences, kept on disk with their places and vectors."""

import errno
import json
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import islice, pairwise
from pathlib import Path

import apsw
import numpy as np
from numpy.typing import NDArray

from qarac.documents import FORMATS, Place, parse, read
from qarac.documents.characters import decode
from qarac.documents.reading import contents
from qarac.errors import InputError, UnreadableError
from qarac.indexing.survey import survey
from qarac.inference import Encoder
from qarac.inference.runtime.options import cache_folder
from qarac.results import Source
from qarac.search.evidence import stable_id
from qarac.store.records import File, Root, to_codes
from qarac.text.sentences import sentence_spans

MAX_SENTENCES = 20_000_000

_BATCH_SIZE = 4096
_LINE = re.compile(r"[^\n]+")
_MAX_LINE_LENGTH = 300  # Characters.
_WRAPPED = re.compile(r".{50,}[\w,]")
_WRAPPED_SHARE = 0.3

Located = tuple[int, int, Place]


class Side:
    """One of the two collections. `skipped` has "path: cause" for each file that could not be read."""

    def __init__(self, path: Path, database: apsw.Connection) -> None:
        if not path.exists():
            raise InputError(f"There is no file or folder at {path}")
        self.skipped: list[str] = []
        self._files = list(survey(Root(path), avoid=()))
        self._database = database
        self._database.execute("CREATE TABLE lines (text UNIQUE, file, quote, start, place)")
        try:
            with self._database:
                insert = "INSERT OR IGNORE INTO lines VALUES (?, ?, ?, ?, ?)"
                self._database.executemany(insert, self._rows())
        except apsw.FullError as error:
            raise OSError(errno.ENOSPC, str(error)) from error
        self.count: int = self._database.execute("SELECT count(*) FROM lines").get
        if not self.count:
            where = self.skipped[0] if self.skipped else path
            raise InputError(f"There are no sentences in {where}")
        if self.count > MAX_SENTENCES:
            limit = f"{MAX_SENTENCES:,}"
            raise InputError(f"{path} has {self.count:,} sentences, and the limit is {limit}")

    def encode(self, model: Encoder, advance: Callable[[int], None]) -> NDArray[np.int8]:
        """Return a row of int8 for each sentence, from a file that is mapped into memory.

        The system deletes that file once it is unmapped, since Windows lets nobody do so sooner.
        """
        rows = self._database.execute("SELECT text FROM lines ORDER BY rowid")
        with tempfile.TemporaryFile(dir=cache_folder()) as file:
            while batch := [text for (text,) in islice(rows, _BATCH_SIZE)]:
                file.write(to_codes(model.embed_texts(batch)).tobytes())
                advance(len(batch))
            file.flush()
            return np.memmap(file, np.int8, "r").reshape(self.count, -1)

    def source(self, row: int) -> Source:
        query = "SELECT file, quote, start, place FROM lines WHERE rowid = ?"
        number, quote, start, place = self._database.execute(query, (row + 1,)).get
        file = self._files[number]
        return Source(
            id=stable_id(file, quote, 0),
            path=str(file.path),
            quote=quote,
            start=start,
            end=start + len(quote),
            document=file.id,
            **json.loads(place),
        )

    def _rows(self) -> Iterator[tuple[str, int, str, int, str]]:
        for number, file in enumerate(self._files):
            try:
                text, spans = _sentences(file)
            except UnreadableError as error:
                self.skipped.append(f"{file.path}: {error}")
                continue
            for start, end, place in spans:
                if any(map(str.isalpha, quote := text[start:end])):
                    yield " ".join(quote.split()), number, quote, start, json.dumps(asdict(place))


def _sentences(file: File) -> tuple[str, Iterator[Located]]:
    """Read a file's sentences. Plain text, such as `corpus.de`, has one a line unless it is wrapped."""
    suffix = file.path.suffix.lower()
    if suffix in FORMATS and suffix != ".txt":
        document = read(file.path)
    else:
        text = decode(data := contents(file.path))
        if not _is_wrapped(text):
            return text, _lines(text)
        document = parse(data, ".txt")
    found = (sentence for block in document.blocks for sentence in block.sentences)
    return document.text, ((at.start, at.end, at.place) for at in found)


def _is_wrapped(text: str) -> bool:
    lines = text[:100_000].split("\n")
    broken = [
        bool(_WRAPPED.fullmatch(line.strip())) and below.lstrip()[:1].islower()
        for line, below in pairwise(lines)
        if line.strip()
    ]
    is_all_lower = not any(map(str.isupper, text[:100_000]))
    return not is_all_lower and sum(broken) > _WRAPPED_SHARE * len(broken)


def _lines(text: str) -> Iterator[Located]:
    number, counted = 1, 0
    for line in _LINE.finditer(text):
        number, counted = number + text.count("\n", counted, line.start()), line.start()
        is_paragraph = len(line[0]) > _MAX_LINE_LENGTH
        spans = sentence_spans(line[0]) if is_paragraph else [_trimmed(line[0])]
        yield from ((counted + start, counted + end, Place(line=number)) for start, end in spans)


def _trimmed(line: str) -> tuple[int, int]:
    return len(line) - len(line.lstrip()), len(line.rstrip())
