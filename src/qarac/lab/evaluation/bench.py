"""What every evaluation is given: the data folder, the model under test and indexes of data sets."""

import csv
import gzip
import json
import os
import random
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, TypeVar

from qarac.aliases import StrPath, TaskProgress
from qarac.errors import InputError
from qarac.index import Index
from qarac.inference.encoder.model import Model, load
from qarac.inference.runtime.options import cache_folder
from qarac.summaries.writing import Writer
from qarac.tables.engine import Engine
from qarac.text.sentences import sentence_spans

T = TypeVar("T")
Figures = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Bench:
    """The data and models of one evaluation. The attributes are the arguments of `evaluate`.

    With `defer`, large folders are asked before they are encoded, as by a first `ask --in`.
    """

    data: Path
    model: Model = field(default_factory=load)
    table_engine: Engine | None = None
    writer: Writer | None = None
    split: str = "test"
    sample: int | None = None
    defer: bool = False
    progress: TaskProgress = lambda task, done, total: None

    def open(self, name: str) -> IO[str]:
        """Open a data file, whether or not it is kept gzipped."""
        plain, zipped = self.data / name, self.data / f"{name}.gz"
        if zipped.is_file():
            return gzip.open(zipped, "rt", encoding="utf-8")
        if plain.is_file():
            return plain.open(encoding="utf-8")
        raise InputError(f"This evaluation needs the file {plain}")

    def read(self, name: str) -> str:
        with self.open(name) as stream:
            return stream.read()

    def articles(self, name: str) -> Any:
        """Return the articles of a file in SQuAD's layout."""
        return json.loads(self.read(name))["data"]

    def records(self, name: str) -> list[Any]:
        """Return the rows of a JSON Lines file."""
        with self.open(name) as lines:
            return [json.loads(line) for line in lines]

    def sampled(self, items: Sequence[T], default: int | None = None) -> list[T]:
        """Draw `sample` items, or else `default`, or else all. They keep their order."""
        size = self.sample or default
        if size is None or size >= len(items):
            return list(items)
        return [items[row] for row in sorted(random.Random(0).sample(range(len(items)), size))]

    def each(self, task: str, items: Sequence[T]) -> Iterator[T]:
        """Yield each item, reporting progress."""
        for done, item in enumerate(items):
            self.progress(task, done, len(items))
            yield item
        self.progress(task, len(items), len(items))

    def batches(self, task: str, items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
        return self.each(task, [items[at : at + size] for at in range(0, len(items), size)])

    def indexed(
        self, name: str, texts: Mapping[str, str], suffix: str = ".txt"
    ) -> tuple[Index, Path]:
        """Write the texts as a folder of files, and index it. Both are cached between runs."""
        folder = cached_folder(name, texts, suffix)
        return self.index_of(folder), folder

    def index_of(self, folder: Path, exclude: str | None = None) -> Index:
        key = zlib.crc32(os.fsencode(folder.resolve()) + self.model.identity.encode())
        location = cache_folder() / "evaluation" / f"{folder.name}-{key:08x}{'-early' * self.defer}"
        index = Index(location, model=self.model, table_engine=self.table_engine)
        index.add(
            folder,
            exclude=exclude,
            defer=self.defer,
            progress=lambda done, total: self.progress(f"Indexing {folder.name}", done, total),
        )
        return index


def data_folder(data: StrPath | None) -> Path:
    if not (data := data or os.environ.get("QARAC_DATA")):
        raise InputError("Name the folder of data sets with --data or QARAC_DATA")
    return Path(data)


def cached_folder(name: str, documents: Mapping[str, str], suffix: str = ".txt") -> Path:
    return write_folder(cache_folder() / "evaluation" / name, documents, suffix)


def write_folder(folder: Path, documents: Mapping[str, str], suffix: str = ".txt") -> Path:
    """Make the folder hold a file for each document, touching only what differs."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.iterdir():
        if path.stem not in documents:
            path.unlink()
    for name, text in documents.items():
        path = folder / f"{name}{suffix}"
        if not path.is_file() or path.read_bytes() != text.encode():
            path.write_bytes(text.encode())
    return folder


def labelled(name: str) -> list[dict[str, str]]:
    """Return the rows of one of this package's model-labelled TSV files."""
    with (Path(__file__).parent / name).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def sentences_in(*texts: str) -> list[str]:
    return [text[start:end] for text in texts for start, end in sentence_spans(text)]
