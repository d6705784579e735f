"""The formats that qarac reads, with a module for each."""

import re
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple


class Format(NamedTuple):
    """How one kind of file is read.

    Attributes:
        reader: A function from bytes to a `Document`, as `module:name` within this package.
        version: Raise it when the reader would give another result, and indexes read those files again.
        is_sheet: The whole file is tables.
        may_need_ocr: The extra `ocr` can add to what is read.
    """

    reader: str
    version: int = 1
    is_sheet: bool = False
    may_need_ocr: bool = False


CODE = ".source code"
"""Stands for the suffix of any other text file that the user asks for."""

FORMATS = {
    suffix: format
    for suffixes, format in {
        ".adoc .asciidoc": Format("asciidoc:read"),
        ".csv": Format("delimited:read_csv", is_sheet=True),
        ".tsv": Format("delimited:read_tsv", is_sheet=True),
        ".doc": Format("word:read_doc"),
        ".docx": Format("word:read_docx"),
        ".odt": Format("word:read_odt"),
        ".rtf": Format("word:read_rtf"),
        ".eml": Format("mail:read_eml", may_need_ocr=True),
        ".mbox": Format("mail:read_mbox", may_need_ocr=True),
        ".msg": Format("outlook:read", may_need_ocr=True),
        ".epub": Format("flowing:read_epub"),
        ".htm .html .xhtml": Format("html:read"),
        ".ipynb": Format("notebook:read"),
        ".jpeg .jpg .png .tif .tiff": Format("image:read", may_need_ocr=True),
        ".json": Format("structured:read_json"),
        ".toml": Format("structured:read_toml"),
        ".xml": Format("structured:read_xml"),
        ".yaml .yml": Format("structured:read_yaml"),
        ".jsonl .ndjson": Format("records:read"),
        ".log .txt": Format("plain:read"),
        ".markdown .md": Format("markdown:read"),
        ".odp": Format("presentation:read_odp"),
        ".ppt": Format("presentation:read_ppt"),
        ".pptx": Format("slides:read"),
        ".ods .xls .xlsb .xlsm .xlsx": Format("workbook:read", is_sheet=True),
        ".org": Format("org:read"),
        ".pdf": Format("pdf:read", may_need_ocr=True),
        ".rst": Format("rst:read"),
        ".ass .srt .vtt": Format("subtitles:read"),
        ".tex": Format("latex:read"),
        ".zip": Format("archive:read", may_need_ocr=True),
    }.items()
    for suffix in suffixes.split()
} | {CODE: Format("plain:read_code")}

HEAD_BYTES = 4096

# No suffix, or what only looks like one, as in LGPL-2.1 and README.Debian.
_NO_SUFFIX = re.compile(r"[^.]+|.+\.\d+|[A-Z]+\.[A-Z][a-z]+")
_BUILD_FILE = re.compile(r"(?i)(?:(?:gnu)?make|docker|container|gem|rake|just|jenkins|vagrant)file")
_NOT_PROSE = (b"#!", b"-----BEGIN")  # A script, or a key.
_MAILBOX = re.compile(rb"From .*\n[\w-]+: ")
_KNOWN_BY_CONTENT = (".eml", ".html", ".pdf", ".rtf")


def lacks_suffix(name: str) -> bool:
    """Tell whether a file's format can be known only from its content."""
    return bool(_NO_SUFFIX.fullmatch(name)) and not _BUILD_FILE.fullmatch(name)


def suffix_of(name: str, head: bytes = b"") -> str | None:
    """Return the key in `FORMATS` for a file, from its name or else its first `HEAD_BYTES`."""
    path = PurePath(name)
    if path.suffix.lower() in FORMATS:
        return path.suffix.lower()
    if not (head and lacks_suffix(path.name)):
        return None
    if _MAILBOX.match(head):
        return ".mbox"
    import puremagic

    with suppress(puremagic.PureError):
        if (guess := puremagic.from_string(head)) in _KNOWN_BY_CONTENT:
            return guess
    return None if b"\0" in head or head.startswith(_NOT_PROSE) else ".txt"
