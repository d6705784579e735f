"""An index's documents as a pack has them: a line of JSON for each, and their vectors apart."""

import json
import lzma
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np

from qarac.documents.document import Row, Table
from qarac.indexing.copying import whole
from qarac.packs.archive import MAX_MEMBER_BYTES
from qarac.store.protocol import Store
from qarac.store.quotables import passage_of, to_rows
from qarac.store.records import Codes, Content, File, ReadInfo, by_digest

_MAX_LINE_BYTES = 2 * 10**9


class Entry(NamedTuple):
    """A document, and the files that have it."""

    files: Sequence[File]
    content: Content


def portable(store: Store, files: Sequence[File]) -> list[Entry]:
    """List the documents without this machine's paths: a root keeps its last name, numbered if taken."""
    names: dict[Path, Path] = {}
    for root in store.roots():
        plain = Path(root.path.name or "root")
        options = (plain.with_stem(f"{plain.stem}-{n}") for n in range(2, len(names) + 3))
        names[root.path] = next(name for name in (plain, *options) if name not in names.values())
    return [
        Entry(
            [File(names[file.root], file.relative, digest=digest) for file in copies],
            whole(store, digest),
        )
        for digest, copies in by_digest(files).items()
    ]


def count(documents: Sequence[Entry]) -> int:
    return sum(len(entry.content.passages) for entry in documents)


def shortened(documents: Sequence[Entry], passages: int) -> list[Entry]:
    """Keep the documents' openings. A table stays whole or not at all, or its totals would be wrong."""
    places = [
        (depth, number)
        for number, entry in enumerate(documents)
        for depth in range(len(entry.content.passages))
    ]
    kept = Counter(number for _, number in sorted(places)[:passages])
    return [
        Entry(entry.files, _opening(entry.content, kept[number]))
        for number, entry in enumerate(documents)
        if kept[number]
    ]


def encode(documents: Sequence[Entry]) -> bytes:
    with lzma.open(packed := BytesIO(), "w") as lines:
        for entry in documents:
            lines.write(json.dumps(_record(entry), separators=(",", ":")).encode() + b"\n")
    return packed.getvalue()


def vectors(documents: Sequence[Entry]) -> Codes:
    return np.concatenate([entry.content.codes for entry in documents])


def decode(data: bytes, codes: Codes) -> Iterator[Entry]:
    with lzma.open(BytesIO(data)) as lines:
        while line := lines.readline(_MAX_LINE_BYTES):
            entry = _entry(json.loads(line), codes)
            codes = codes[len(entry.content.passages) :]
            if lines.tell() > MAX_MEMBER_BYTES:
                raise ValueError("its text is too large")
            yield entry


def _opening(content: Content, passages: int) -> Content:
    if not (lost := len(content.passages) - passages):
        return content
    omissions = (*content.reading.omissions, f"its last {lost:,} passages didn't fit the pack")
    reading, cut = replace(content.reading, omissions=omissions), content.passages[passages].start
    kept, codes = content.passages[:passages], content.codes[:passages]
    tables = [table for table in content.tables if table.rows[-1].end <= cut]
    return Content(content.digest, reading, kept, codes, tables)


def _record(entry: Entry) -> dict[str, Any]:
    content = entry.content
    return {
        "files": [[str(file.root), file.relative] for file in entry.files],
        "digest": content.digest,
        "omissions": content.reading.omissions,
        "passages": [
            [one.start, one.text, one.context, to_rows(one.sentences)] for one in content.passages
        ],
        "tables": [[one.title, one.headers, one.rows, one.separator] for one in content.tables],
    }


def _entry(record: dict[str, Any], codes: Codes) -> Entry:
    digest = record["digest"]
    files = [File(Path(root), relative, digest=digest) for root, relative in record["files"]]
    for path in (kind(file.path) for file in files for kind in (PurePosixPath, PureWindowsPath)):
        if path.root or ".." in path.parts:
            raise ValueError(f"it names a file outside itself, {path}")
    passages = [passage_of(*fields) for fields in record["passages"]]
    tables = [
        Table(title, tuple(headers), [Row(a, b, tuple(cells)) for a, b, cells in rows], separator)
        for title, headers, rows, separator in record["tables"]
    ]
    reading = ReadInfo(tuple(record["omissions"]))
    return Entry(files, Content(digest, reading, passages, codes[: len(passages)], tables))
