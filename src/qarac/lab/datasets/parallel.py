"""Sentences with their translations."""

import re
import tarfile
from pathlib import Path

from qarac.errors import InputError
from qarac.lab.datasets import files
from qarac.lab.datasets.rows import Parallel, Rows, with_dev

_MEMBER = re.compile(r"tatoeba\.(\w+)-eng\.(\w+)$")
_UNFAMILIAR = ("swh", "tgl", "tam", "kab")  # So the light encoder has something to learn.


def translations(data: Path) -> Rows:
    """Read a person's own pairs: a file, or a folder's `translations.csv`. `qarac mine` writes one."""
    if not (path := data if data.is_file() else files.own(data, Parallel.corpus)):
        raise InputError(f"{data} has no file named translations (.csv, .tsv or .jsonl)")
    return with_dev(files.rows(path, _pair))


def tatoeba(data: Path) -> Rows:
    """Read the pairs of four languages. A model that learns them can't be scored on all of Tatoeba."""
    pairs = tatoeba_pairs(data)
    rows = [Parallel(english, text) for code in _UNFAMILIAR for text, english in pairs[code]]
    return with_dev(rows)


def tatoeba_pairs(data: Path) -> dict[str, list[tuple[str, str]]]:
    """Read each language's sentences with their English, from LASER's archive."""
    path = files.find(data, "tatoeba-v1.tar")
    lines: dict[tuple[str, str], list[str]] = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if (name := _MEMBER.search(member.name)) and (file := archive.extractfile(member)):
                    lines[name[1], name[2]] = file.read().decode().rstrip("\n").split("\n")
        return {
            code: list(zip(lines[code, code], lines[code, "eng"], strict=True))
            for code in sorted({code for code, _ in lines})
        }
    except (tarfile.TarError, EOFError, KeyError, ValueError) as error:
        raise InputError(f"{path} can't be read: {error!r}") from error


def _pair(record: files.Record) -> Parallel:
    """Read the columns `first` and `second`, or any two, such as `en` and `de`."""
    values = record.values() if len(record) == 2 else (record["first"], record["second"])
    texts = (value["quote"] if isinstance(value, dict) else value for value in values)
    return Parallel(*(str(text).strip() for text in texts))
