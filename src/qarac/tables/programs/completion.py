"""Completes the engine's programs with groups, currencies and percentages."""

import re
from dataclasses import replace

from qarac.tables.cells.frame import Frame
from qarac.tables.programs.outputs import (
    Average,
    Contrast,
    Count,
    Leaders,
    Lookup,
    Output,
    Share,
    Spread,
    Sum,
)
from qarac.tables.programs.parts import Links
from qarac.tables.programs.program import Program
from qarac.tables.programs.selections import Between, Is
from qarac.tables.questions.request import Request

_PART_OF = re.compile(r"(?i)(?:%|percent\w*|share|proportion|fraction) of\b")


def completed(program: Program, request: Request) -> Program | None:
    """Return the program as the request means it, or None if it can't be meant."""
    links = request.links
    if request.sides:
        meant, other = request.sides
        if program.output.column == other and isinstance(program.output, Lookup | Sum | Contrast):
            program = program._replace(output=replace(program.output, column=meant))
        if other in program.value_columns | program.tested_columns:
            return None
    if _is_echo(program) and not links.has("choice"):
        return None
    if request.has_unknown_groups and isinstance(program.output, Count | Sum):
        return None
    if request.by is not None:
        if not (grouped := _per_group(program, request, request.by)):
            return None
        program = grouped
    if _asks_change(links):
        if isinstance(program.output, Share) and not _PART_OF.search(links.question.text):
            return None
        program = program._replace(output=_as_percentage(program, request))
    ranks = program.ranks
    if ranks and request.by is None and (request.wants_size or ranks.last > ranks.first):
        program = program._replace(shows_size=True)
    return _per_currency(program, links.frame)


def _is_echo(program: Program) -> bool:
    """Tell whether a program only looks up the one value by which it chose its rows."""
    return isinstance(program.output, Lookup) and any(
        isinstance(test, Is)
        and test.column == program.output.column
        and len(test.codes) == 1
        and not test.negated
        for test in program.conditions
    )


def _asks_change(links: Links) -> bool:
    """Tell whether a question asks for a difference as a percentage, where no column holds those."""
    is_stored = any("%" in links.frame.columns[at].style.after for at in links.named)
    return links.has("share") and links.has("difference", "degree") and not is_stored


def _per_group(program: Program, request: Request, by: int) -> Program | None:
    """In "wages by department", to look wages up is to add them."""
    output, links = program.output, request.links
    if isinstance(output, Lookup) and not program.selection.pick:
        if links.frame.columns[output.column].is_amount:
            output = (Average if links.has("average") else Sum)(output.column)
        elif links.question.asking[1] not in ("who", "which", "when"):
            return None
    if isinstance(output, Leaders) and not links.has("extreme"):
        return None
    return None if output.column == by else program._replace(output=output, by=(by,))


def _as_percentage(program: Program, request: Request) -> Output:
    """The base of a change is what follows "than", or else the earlier side."""
    output, frame = program.output, request.links.frame
    has_than = " than " in request.links.question.text.lower()
    if isinstance(output, Contrast) and output.sign == "-":
        first, second = output.first, output.second
        is_later = (
            isinstance(first, Between) and isinstance(second, Between) and first.low > second.low
        )
        if has_than or is_later:
            first, second = second, first
        return replace(output, first=first, sign="%", second=second)
    if isinstance(output, Sum) and output.is_gap and output.other is not None:
        pair = output.column, output.other
        years = {at: "".join(filter(str.isdigit, frame.name(at)))[-4:] for at in pair}
        places = {at: min(request.links.headings[at].words, default=0) for at in pair}
        is_dated = all(years.values()) and not has_than
        base, new = sorted(
            pair, key=lambda at: int(years[at]) if is_dated else (-1) ** has_than * places[at]
        )
        return Sum(base, new, is_gap=True, is_relative=True)
    return output


def _per_currency(program: Program, frame: Frame) -> Program:
    """Amounts in several currencies give a result for each."""
    if isinstance(program.output, Sum | Average | Spread) and not program.selection.pick:
        currency = frame.currencies.get(program.output.column)
        if currency is not None and currency not in program.by:
            is_mixed = (
                len(frame.currencies_in(program.output.column, program.selection.rows(frame))) > 1
            )
            return program._replace(by=(*program.by, *[currency] * is_mixed))
    return program
