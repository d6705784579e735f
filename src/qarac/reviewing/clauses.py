"""A document as the lines that a cell could quote. Unlike a summary, it needs the cover and signatures."""

import re
from collections.abc import Sequence
from dataclasses import replace

from qarac.documents import Kind
from qarac.search.evidence import Evidence
from qarac.store.records import Passage, Quotable
from qarac.summaries.lines import Line

_MAX_JOINED = 900  # Characters.
_FINISHED = re.compile(r"[.!?。！।][\"'”’)\]]*$")


def clauses(passages: Sequence[Evidence]) -> list[Line]:
    """Return the sentences. One that is unfinished runs on, as "between:" does into a list of parties."""
    if not passages:
        return []
    parts = [evidence.passage for evidence in passages]
    whole = Passage(parts[0].start, "".join(part.text for part in parts), "", ())
    evidence = replace(passages[0], passage=whole)
    lines: list[Line] = []
    for sentence in (sentence for part in parts for sentence in part.sentences):
        text = " ".join(whole.between(sentence.start, sentence.end).split())
        if lines and _runs_on(lines[-1], sentence):
            lines[-1] = replace(lines[-1], text=f"{lines[-1].text} {text}", last=sentence)
        else:
            lines.append(Line(text, evidence, sentence))
    return [line for line in lines if line.sentence.kind not in (Kind.HEADING, Kind.POINTER)]


def _runs_on(line: Line, sentence: Quotable) -> bool:
    first = line.sentence
    is_apart = first.place.row is not None or Kind.HEADING in (first.kind, sentence.kind)
    is_apart |= (
        Kind.POINTER in (first.kind, sentence.kind) or first.place.part != sentence.place.part
    )
    is_open = not _FINISHED.search(line.text[-20:])
    return is_open and not is_apart and sentence.end - first.start <= _MAX_JOINED
