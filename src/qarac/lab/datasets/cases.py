"""Questions on collections of documents, laid out as `questions.jsonl` beside `documents/COLLECTION/`."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from qarac.errors import InputError

# In these, each file has clauses like the others', so evidence counts only in its own file.
_LOOK_ALIKES = ("contracts", "filings", "licences")


@dataclass(frozen=True)
class Case:
    """A question about a collection of documents, and what counts as its answer.

    Attributes:
        evidence: Strings of the document, any of which answers. An unanswerable question has none.
        file: The name of the only file in which they count, if that matters.
        short: The accepted short answers.
        polar: "yes" or "no", where one of them is right.
        also: Other wordings of the question.
    """

    question: str
    evidence: tuple[str, ...]
    file: str | None = None
    short: tuple[str, ...] = ()
    polar: str | None = None
    also: tuple[str, ...] = ()

    def is_answered_by(self, text: str, path: str | Path) -> bool:
        """Whether a text of this file holds the evidence, ignoring case, spaces and punctuation."""
        return self.is_in(path) and any(bare(quote) in bare(text) for quote in self.evidence)

    def is_in(self, path: str | Path) -> bool:
        return self.file in (None, Path(path).name)


def cases(folder: Path) -> dict[Path, list[Case]]:
    """Read the questions, grouped by the folder of their documents."""
    if not (path := folder / "questions.jsonl").is_file():
        raise InputError(f"This needs the file {path}")
    found = defaultdict(list)
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        is_named = row["corpus"].startswith(_LOOK_ALIKES) and row["file"]
        polar = re.match(r"yes\b|no\b", (row.get("answer") or "").lower())
        found[folder / "documents" / row["corpus"]].append(
            Case(
                question=row["question"],
                evidence=tuple(row["evidence"]),
                file=Path(row["file"]).name if is_named else None,
                short=tuple(row.get("short", ())),
                polar=polar[0] if polar else None,
                also=tuple(row.get("also", ())),
            )
        )
    return dict(found)


def bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
