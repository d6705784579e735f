"""A "how do I" question gets the manual's own instructions, if its best excerpt is one procedure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from qarac.answering.answerers import excerpt
from qarac.answering.excerpts import surroundings
from qarac.answering.inquiry import Inquiry, Proposal
from qarac.documents import Kind
from qarac.results import Answer, Instruction
from qarac.search.evidence import Evidence
from qarac.steps.extraction import Extractor
from qarac.store.records import Passage, Quotable
from qarac.text.questions import is_how_to

_NUMBERING = re.compile(r"(?:[-*•]|(?:Step )?(\d{1,2})[.):])\s+")
_WARNING = re.compile(r"(?i)\W*(?:never|always|do not|don.t|warning|caution|important)\b")
_REACH = 4000  # Characters on each side of the best passage.
_MAX_UNNUMBERED = 8  # Sentences.

Run = Sequence[Quotable]


def propose(inquiry: Inquiry) -> Iterator[Proposal]:
    retrieval = inquiry.question.retrieval
    if not (is_how_to(inquiry.question.text) and inquiry.models.can_check and inquiry.windows):
        return
    centre = inquiry.windows[0].centre.evidence
    if centre.is_foreign:
        return
    around = replace(centre, passage=surroundings(retrieval.store, centre, _REACH))
    if found := _procedure(around, centre.passage, inquiry.models.extractor):
        answer = Answer(
            text="\n".join(f"{number}. {one.text}" for number, one in enumerate(found, 1)),
            confidence=0.0,
            kind="steps",
            sources=tuple(one.source for one in found),
            instructions=found,
        )
        excerpt_logit = inquiry.calibration["excerpt"].logit(excerpt.signals(inquiry))
        yield Proposal("steps", answer, {"excerpt": excerpt_logit})


def _procedure(around: Evidence, centre: Passage, extractor: Extractor) -> tuple[Instruction, ...]:
    """Extract the only numbered list of a section, or else a short section that is all instructions."""
    passage, home = around.passage, centre.sentences[-1].place.section
    body = [
        one
        for one in passage.sentences
        if one.place.section == home and one.kind not in (Kind.HEADING, Kind.TERM, Kind.POINTER)
    ]
    lists = _numbered_lists(passage, body)
    if len(lists) > 1 or not (lists or 0 < len(body) <= _MAX_UNNUMBERED):
        return ()
    runs = lists[0] if lists else _with_commands(body)
    spans = [(run[0].start - passage.start, run[0].end - passage.start) for run in runs]
    readings = extractor.read(passage.text, spans)
    sources = [around.cite(run)[0] for run in runs]
    commanding = sum(
        bool(reading.steps or reading.more or _WARNING.match(source.quote))
        for reading, source in zip(readings, sources, strict=True)
    )
    is_whole = not sources[-1].quote.endswith(":")
    has_several = sum(max(1, len(reading.steps)) for reading in readings) > 1
    if not (is_whole and has_several and commanding >= len(runs) * (0.5 if lists else 1)):
        return ()
    return tuple(
        Instruction(
            text=_wording(passage, run),
            source=source,
            steps=tuple(replace(one, start=source.start, end=source.end) for one in reading.steps),
        )
        for run, source, reading in zip(runs, sources, readings, strict=True)
    )


def _numbered_lists(passage: Passage, body: Run) -> list[list[Run]]:
    """Group sentences into lists of steps. Each runs to the next, and the last ends before new prose."""
    lists: list[list[list[Quotable]]] = []
    for sentence in body:
        text = passage.between(sentence.start, sentence.end)
        numbered = sentence.opens and _NUMBERING.match(text)
        number = int(numbered[1]) if numbered and numbered[1] else None
        if number is not None and lists and number == len(lists[-1]) + 1:
            lists[-1].append([sentence])
        elif number is not None:
            # A list that lacks its start is counted twice, so that it is never the only one.
            lists += [[[sentence]]] * (1 if number == 1 else 2)
        elif lists:
            lists[-1][-1].append(sentence)
    return [[*steps[:-1], _trimmed(steps[-1])] for steps in lists]


def _trimmed(step: Run) -> Run:
    later = (at for at, one in enumerate(step) if at and one.opens and one.kind is Kind.PROSE)
    return step[: next(later, len(step))]


def _with_commands(body: Run) -> list[Run]:
    runs: list[list[Quotable]] = []
    for sentence in body:
        if runs and sentence.kind is Kind.CODE:
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    return list(runs)


def _wording(passage: Passage, run: Run) -> str:
    """Return a step's text without its number. Code keeps its line breaks."""
    text = ""
    for sentence in run:
        words = passage.between(sentence.start, sentence.end)
        is_code = sentence.kind is Kind.CODE
        text += "\n" if sentence.opens or is_code else " "
        text += words if is_code else " ".join(words.split())
    numbering = _NUMBERING.match(text := text.strip())
    return text[numbering.end() if numbering else 0 :]
