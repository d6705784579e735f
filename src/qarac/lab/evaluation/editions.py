"""`compare` on CUAD's contracts, against editions that rules make by editing and laying them out anew."""

import random
import re
import tempfile
import textwrap
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from qarac.comparing.changes import Change
from qarac.comparing.files import compare
from qarac.lab.evaluation.bench import Bench, Figures

_DEV_ONE_IN = 3
_APART = 700  # Characters between edits, which keeps them in different sentences.
_PAGE_LINES = 54

_PARTIES = (
    "Company|Licensor|Licensee|Distributor|Supplier|Customer|Buyer|Seller|Consultant|Reseller"
)
_SENTENCE = (
    r"(?<=[a-z]{4}\. )(?=The |Each |Neither |Any )"
    r"[A-Za-z ,]{10,120} shall [A-Za-z ,]{20,200}[a-z]{4}\. (?=[A-Z][a-z])"
)
_PARAGRAPH = re.compile(r"(?<=[a-z]{3}\.\n\n)[A-Z(][^\n]{200,1500}[a-z]{3}\.\n\n(?=[A-Z(\d])")
_CLAUSE = re.compile(
    r"(?<=\n\n)( *(?:Section )?)(\d{1,2}(?:\.\d{1,2})*)(?=(?:\.|(?<=\.\d))[ \xa0]+[A-Z])"
)
_REFERENCE = re.compile(r"(?<=[a-z,] Section )\d{1,2}(?:\.\d{1,2})*(?![\d-]|\.\d)")
_NEW_DUTIES = (
    "The Company shall keep a spare key at its nearest warehouse. ",
    "Each party must insure its vehicles against flood. ",
    "The other party is responsible for feeding the office cat. ",
)


class Edit(NamedTuple):
    """New words for a stretch of a contract."""

    kind: str
    start: int
    end: int
    words: str


def _one_digit_up(found: re.Match[str]) -> str:
    return re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), found[0])


def _one_of(*options: str) -> Callable[[re.Match[str]], str]:
    """Return a function that picks an option other than what was found, by where it was found."""

    def pick(found: re.Match[str]) -> str:
        others = [option for option in options if option != found[0]]
        return others[found.start() % len(others)]

    return pick


_MATERIAL: dict[str, tuple[str, Callable[[re.Match[str]], str]]] = {
    "amount": (r"\$ ?\d(?:[\d,.]*\d)?|\b\d+(?:\.\d+)?%", _one_digit_up),
    "period": (r"\b\d{1,3}\)? (?:days|months|years)\b", _one_digit_up),
    "number_in_words": (r"(?<= )(?:two|five|ten|thirty|sixty)(?= )", _one_of("four", "ninety")),
    "unit": (r"(?<=[\d)] )(?:days|months|years)\b", _one_of("days", "weeks", "months")),
    "date": (
        r"(?<=[a-z] )(?:January|March|June|July|October|December)(?= \d)",
        _one_of("April", "May"),
    ),
    "year": (r"(?<=[a-z] \d\d, )20\d\d\b", _one_digit_up),
    "party": (rf"(?<=[a-z] )(?:{_PARTIES})(?= [a-z])", _one_of(*_PARTIES.split("|"))),
    "negation_added": (
        r"(?<= )(?:shall|will|may)(?= (?!not)[a-z]+ )",
        lambda found: f"{found[0]} not",
    ),
    "negation_removed": (r"(?<=[a-z] )not (?=[a-z])", lambda found: ""),
    "prefix": (r"(?<= )non-?(?=exclusive|transferable|refundable)", lambda found: ""),
    "modal": (
        r"(?<= )(?:shall|must|may)(?= [a-z])",
        lambda found: "must" if found[0] == "may" else "may",
    ),
    "obligation_removed": (_SENTENCE, lambda found: ""),
    "obligation_added": (r"(?<=[a-z]{4}\. )(?=The |Each )", _one_of(*_NEW_DUTIES)),
}
_PLAINER = {
    "pursuant to": "under",
    "in accordance with": "in line with",
    "commence": "begin",
    "obtain": "get",
    "promptly": "quickly",
    "purchase": "buy",
    "shall": "must",
}
_REWORDING = rf"(?<=[a-z] )(?:{'|'.join(_PLAINER)})(?= [a-z])", lambda found: _PLAINER[found[0]]


def score_editions(bench: Bench) -> Figures:
    """Compare each contract with an edition that has only a new layout, and with one that is edited too."""
    contracts = [
        row["text"]
        for row in bench.records("cuad/contracts.jsonl")
        if (zlib.crc32(row["file"].encode()) % _DEV_ONE_IN == 0) == (bench.split == "dev")
    ]
    made: Counter[str] = Counter()
    right: Counter[str] = Counter()
    layout, stray = [], 0
    for text in bench.each("Comparing", bench.sampled(contracts)):
        rng = random.Random(zlib.crc32(text.encode()))
        layout.append(len(compared(text, laid_out(text, rng))))
        chosen = edits(text, rng)
        changes = compared(text, laid_out(applied(text, chosen), rng))
        for edit in chosen:
            made[edit.kind] += 1
            right[edit.kind] += any(is_right(change, edit) for change in changes)
        stray += sum(not any(_covers(change, edit) for edit in chosen) for change in changes)
    return {
        "contracts": len(layout),
        "material_edits": (total := sum(made[kind] for kind in _MATERIAL)),
        "material_found": sum(right[kind] for kind in _MATERIAL) / max(total, 1),
        "layout_listed": sum(layout),
        "contracts_with_layout_listed": sum(map(bool, layout)),
        "listed_without_an_edit": stray,
        "right": {
            kind: f"{right[kind]} of {made[kind]}" for kind in (*_MATERIAL, "rewording", "move")
        },
    }


def compared(old: str, new: str) -> list[Change]:
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "old.txt"), Path(folder, "new.txt")
        for path, text in zip(paths, (old, new), strict=True):
            path.write_text(text, "utf-8-sig")
        return compare(*paths)


def is_right(change: Change, edit: Edit) -> bool:
    """Return whether a change marks an edit's own words, and is material just if the edit is."""
    if edit.kind in ("move", "arrival"):
        return change.kind == "moved" and not change.material and _covers(change, edit)
    if not _covers(change, edit) or change.material != (edit.kind in _MATERIAL):
        return False
    if edit.kind.endswith("_added"):
        marked = (change.new.quote[slice(*mark)] for mark in change.new.marks) if change.new else ()
        return _letters(edit.words.split()[-1]) in _letters("".join(marked))
    source = change.old
    return source is not None and any(
        source.start + start < edit.end and edit.start < source.start + end
        for start, end in source.marks
    )


def _covers(change: Change, edit: Edit) -> bool:
    if edit.kind == "obligation_added":
        return change.new is not None and _letters(edit.words) in _letters(change.new.quote)
    return change.old is not None and change.old.start < edit.end and edit.start < change.old.end


def _letters(text: str) -> str:
    """Keep the letters of a text, without those of the page furniture that `laid_out` puts in."""
    return re.sub(r"[\W\d_]|EXECUTION COPY|Page \d+", "", text)


def edits(text: str, rng: random.Random) -> list[Edit]:
    """Choose one edit of each kind that the contract has room for."""
    chosen: list[Edit] = []

    def has_room(start: int, end: int) -> bool:
        return all(start > other.end + _APART or end < other.start - _APART for other in chosen)

    if len(paragraphs := list(_PARAGRAPH.finditer(text))) > 4:
        moved, target = rng.sample(paragraphs, 2)
        if abs(moved.start() - target.start()) > 3 * len(moved[0]) + _APART:
            chosen.append(Edit("move", *moved.span(), ""))
            chosen.append(Edit("arrival", target.start(), target.start(), moved[0]))
    for kind, (pattern, rewrite) in (_MATERIAL | {"rewording": _REWORDING}).items():
        if places := [one for one in re.finditer(pattern, text) if has_room(*one.span())]:
            found = rng.choice(places)
            chosen.append(Edit(kind, *found.span(), rewrite(found)))
    return chosen


def applied(text: str, chosen: Sequence[Edit]) -> str:
    for edit in sorted(chosen, key=lambda edit: -edit.start):
        text = text[: edit.start] + edit.words + text[edit.end :]
    return text


def laid_out(text: str, rng: random.Random) -> str:
    """Renumber a contract, change its quotes and bullets, and set it on new lines and pages."""
    text = _renumbered(text, rng.randint(1, 3))
    text = re.sub(r'"([^"\n]{1,80})"', r"“\1”", text).replace("'", "’")
    text = re.sub(r"(?<=\n\n)( *)\(([a-h])\) ", rng.choice((r"\1\2) ", r"\1(\2) ", r"\1• ")), text)
    text = re.sub(r"(?<=\n\n)( *)[•●·] ", r"\1- ", text)
    width = rng.randint(60, 100)
    lines = [line for typed in text.split("\n") for line in _wrapped(typed, width, rng)]
    if len(lines) <= _PAGE_LINES:
        return "\n".join(lines)
    footer = rng.choice(("Page {}", "- {} -", "{}"))
    pages = (lines[start : start + _PAGE_LINES] for start in range(0, len(lines), _PAGE_LINES))
    return "\f".join(
        "\n".join(["EXECUTION COPY", "", *page, "", footer.format(number), ""])
        for number, page in zip(count(1), pages)
    )


def _renumbered(text: str, shift: int) -> str:
    """Add to the first part of each clause's number, and of the references to those clauses."""

    def shifted(number: str) -> str:
        first, dot, rest = number.partition(".")
        return f"{int(first) + shift}{dot}{rest}"

    clauses = {found[2] for found in _CLAUSE.finditer(text)}
    text = _REFERENCE.sub(
        lambda found: shifted(found[0]) if found[0] in clauses else found[0], text
    )
    return _CLAUSE.sub(lambda found: found[1] + shifted(found[2]), text)


def _wrapped(line: str, width: int, rng: random.Random) -> Iterator[str]:
    """Wrap a line, and hyphenate some of the long words that would start the next."""
    lines = textwrap.wrap(line, width, break_long_words=False) or [""]
    for row, words in enumerate(lines):
        if row + 1 < len(lines) and re.match("[a-z]{8}", lines[row + 1]) and rng.random() < 0.5:
            cut = rng.randint(3, 5)
            space = "" if words.endswith("-") else " "
            words, lines[row + 1] = f"{words}{space}{lines[row + 1][:cut]}-", lines[row + 1][cut:]
        yield words
