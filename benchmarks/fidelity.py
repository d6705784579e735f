"""Compares qarac's text of real files with an independent reader's, and lists each number that differs.

The peers are poppler for PDF, LibreOffice for office formats, and pandoc for markup. A peer's line
that recurs on page after page, or in file after file of one folder, is furniture and is not counted.
"""

import argparse
import re
import subprocess
import tempfile
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import common

from qarac.documents import read
from qarac.errors import UnreadableError

PANDOC = {".epub": "epub", ".html": "html", ".md": "gfm", ".org": "org", ".rst": "rst"}
SHEET_AS_SHOWN = "csv:Text - txt - csv (StarCalc):9,,76,1,,0,false,true,true,false,false,-1"
LIBREOFFICE = {
    **dict.fromkeys([".doc", ".docx", ".odt", ".rtf", ".odp", ".ppt", ".pptx"], "pdf"),
    **dict.fromkeys([".ods", ".xls", ".xlsx"], SHEET_AS_SHOWN),
}
RECURRENCES = 3
NUMBER = re.compile(r"(?:(?<![\w)-])-)?\d+(?:[.,]\d+)*")
WORD = re.compile(r"[^\W\d_]{2,}")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, check=False).stdout.decode(errors="replace")


def peer_text(path: Path, scratch: Path) -> str:
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        return output_of("pdftotext", path, "-")
    if suffix in PANDOC:
        return output_of("pandoc", "--from", PANDOC[suffix], "--to=plain", "--wrap=none", path)
    folder = Path(tempfile.mkdtemp(dir=scratch))
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    output_of("soffice", profile, "--convert-to", LIBREOFFICE[suffix], "--outdir", folder, path)
    return "\n".join(
        peer_text(made, scratch) if made.suffix == ".pdf" else made.read_text("utf-8")
        for made in sorted(folder.iterdir())
    )


def plain(text: str) -> str:
    """Give both readers' text one spelling of signs, exponents and ligatures."""
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", r"^\g<0>", text)
    return re.sub("[−‐‑–]", "-", unicodedata.normalize("NFKC", text)).replace("\xad", "").lower()


def unmatched(ours: set[str], theirs: set[str]) -> list[str]:
    """Return our numbers that the peer lacks, leaving aside leading zeros and a 13th digit."""

    def value(number: str) -> str:
        decimal = re.fullmatch(r"-?\d+(?:[.,]\d+)?", number)
        return f"{float(number.replace(',', '.')):.12g}" if decimal else number

    known = set(map(value, theirs))
    return sorted(number for number in ours if value(number) not in known)


def shape(line: str) -> str:
    return " ".join(WORD.findall(line))


def furniture(pages: list[str]) -> set[str]:
    counts = Counter(line for page in pages for line in set(map(shape, page.splitlines())))
    return {line for line, count in counts.items() if count >= max(RECURRENCES, len(pages) / 10)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    paths = [
        path
        for folder in parser.parse_args().folders
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in {".pdf", *PANDOC, *LIBREOFFICE}
    ]
    with tempfile.TemporaryDirectory() as scratch:
        peers = {path: plain(peer_text(path, Path(scratch))) for path in paths}
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for path, theirs in peers.items():
        try:
            ours = plain(read(path).text)
        except UnreadableError as error:
            common.report(file=str(path), unreadable=str(error))
            ours = ""
        siblings = [text for other, text in peers.items() if other.parent == path.parent]
        recurring = furniture(siblings if path.suffix == ".html" else theirs.split("\f"))
        body = "\n".join(line for line in theirs.splitlines() if shape(line) not in recurring)
        words = Counter(WORD.findall(body))
        lost = words - Counter(WORD.findall(ours))
        differing = unmatched(set(NUMBER.findall(ours)), set(NUMBER.findall(theirs)))
        if differing or lost:
            common.report(
                file=str(path), numbers=differing, lost=lost.total(), such_as=list(lost)[:9]
            )
        for kind in (path.suffix.lower(), "all"):
            totals[kind].update(files=1, words=words.total(), lost=lost.total())
            totals[kind].update(numbers=len(set(NUMBER.findall(ours))), differing=len(differing))
    for kind, total in sorted(totals.items()):
        common.report(
            format=kind, **total, percent_lost=100 * total["lost"] / (total["words"] or 1)
        )


if __name__ == "__main__":
    main()
