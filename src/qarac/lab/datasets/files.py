"""Data files as rows of named values. A malformed row is an error that names its file and line."""

import csv
import gzip
import io
import json
import re
import tomllib
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Final, TypeVar

from qarac.documents.characters import decode
from qarac.errors import InputError, UnreadableError

T = TypeVar("T")
Record = dict[str, Any]


@cache
def packaged(name: str) -> dict[str, Any]:
    """Read one of this package's TOML files, such as `sheets/kinds.toml`."""
    return tomllib.loads((Path(__file__).parent / name).read_text("utf-8"))


def find(folder: Path, *names: str) -> Path:
    """Find the first of these files, gzipped or not, in any letter case, up to two folders down."""
    present = {
        path.name.lower().removesuffix(".gz"): path
        for pattern in ("*/*/*", "*/*", "*")
        for path in sorted(folder.glob(pattern))
    }
    for name in names:
        if name.lower() in present:
            return present[name.lower()]
    raise InputError(f"There is no {' or '.join(names)} in {folder}")


def own(folder: Path, corpus: str) -> Path | None:
    """Find a person's own file for a set, such as `Summaries.csv`."""
    names = [f"{corpus}.{suffix}" for suffix in ("csv", "tsv", "jsonl")]
    return next((path for path in sorted(folder.glob("*")) if path.name.lower() in names), None)


def text_of(path: Path, encoding: str | None = None) -> str:
    """Read a file's text. Give the encoding where its publisher fixed one."""
    try:
        data = path.read_bytes()
        if path.suffix.lower() == ".gz":
            data = gzip.decompress(data)
        return data.decode(encoding) if encoding else decode(data)
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeDecodeError, UnreadableError) as error:
        raise InputError(f"{path} can't be read: {error}") from error


def rows(
    path: Path,
    make: Callable[[Record], T],
    *,
    encoding: str | None = None,
    quoted: bool = True,
    column: str = "",
) -> list[T]:
    """Apply `make` to each row of a JSON Lines file or of a table with a header.

    Columns are named in lower case. `make` may raise KeyError or ValueError to refuse a row.

    Args:
        column: A name in the header. Lines above the first that has it, such as a title, are skipped.
    """
    text = text_of(path, encoding)
    is_table = ".jsonl" not in path.name.lower()
    cell = rf'(?im)^(.*[\t,;|])?[ "]*{column}[ "]*([\t,;|]|\r?$)'
    if is_table and column and (header := re.search(cell, text)):
        text = "\n" * text.count("\n", 0, header.start()) + text[header.start() :]
    made = []
    line = [0]
    try:
        for record in _table(text, line, quoted) if is_table else _objects(text, line):
            made.append(make({name.strip().lower(): value for name, value in record.items()}))
    except KeyError as error:
        raise InputError(f"{path}, line {line[0]}: there is no column {error}") from error
    except (ValueError, TypeError, AttributeError, IndexError, csv.Error) as error:
        raise InputError(f"{path}, line {line[0]}: {error}") from error
    return made


def _objects(text: str, line: list[int]) -> Iterator[Record]:
    for line[0], content in enumerate(text.split("\n"), 1):
        if content.strip():
            if not isinstance(record := json.loads(content), dict):
                raise ValueError("not a JSON object")
            yield record


def _table(text: str, line: list[int], quoted: bool) -> Iterator[Record]:
    delimiter = max("\t,;|", key=text.lstrip().partition("\n")[0].count)
    quoting: Final = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True)
    header: list[str] = []
    line[0] = 1
    for cells in reader:
        if not "".join(cells).strip():
            pass
        elif not header:
            header = cells
        elif len(cells) != len(header):
            raise ValueError(f"{len(cells)} values under {len(header)} column names")
        else:
            yield dict(zip(header, cells, strict=True))
        line[0] = reader.line_num + 1
