"""Formats sources and search hits for the terminal."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from rich.text import Text

from qarac import Hit, Source
from qarac.cli.terminal import safe, short_path
from qarac.search.places import place_in_file

_CONTEXT_CHARS = 120  # How much of a passage is shown on each side of its best sentence.


def place(source: Source) -> Text:
    """Format a source's file and location, such as `lease.pdf, page 3, under "Rent"`."""
    path, inside = safe(short_path(source.path), "cyan"), spot(source)
    return path + (Text(", ", "dim") + inside if inside else inside)


def spot(source: Source) -> Text:
    """Format a source's location within its file, such as `page 3, under "Rent"`."""
    return safe(_one_line(place_in_file(source)), "dim")


def quote(source: Source, answer: str) -> Text:
    """Format a source's quote, with the answer highlighted."""
    text = safe(f'"{_one_line(source.quote)}"')
    if answer:
        text.highlight_words([safe(answer).plain], "bold yellow")
    return text


def marked(source: Source, marks: Iterable[tuple[int, int]]) -> Text:
    """Format a source's quote, with the given spans highlighted."""
    text = safe(f'"{_one_line(source.quote)}"')
    for span in marks:
        start, end = (1 + len(_one_line(source.quote[:offset])) for offset in span)
        text.stylize("bold yellow", start, end)
    return text


def block(source: Source) -> Text:
    """Format an excerpt with its own line breaks, and its best words in bold."""
    text = safe(source.quote)
    for start, end in source.marks:
        text.stylize("bold", start, end)
    return text


def preview(number: int, source: Source) -> list[Text]:
    """Format an excerpt in two lines: its location, and the start of its best words."""
    start, end = source.marks[0] if source.marks else (0, len(source.quote))
    words = textwrap.shorten(source.quote[start:end], 2 * _CONTEXT_CHARS, placeholder="…")
    located = replace(source, line=None) if "\n" in source.quote[:start] else source
    return [Text(f"{number}. ") + place(located), safe(f"   {words}", "dim")]


def quoted(sources: Iterable[Source], answer: str = "") -> Iterator[Text]:
    """Yield each distinct quote once, followed by its locations."""
    for _, group in groupby(sources, lambda source: source.quote):
        places = list(group)
        yield quote(places[0], answer)
        yield from (Text("  ") + place(source) for source in places)


def excerpt(hit: Hit) -> Text:
    """Format a hit's best sentence in bold, between some of the words around it."""
    before = hit.passage[: hit.source.start - hit.passage_start]
    if hit.source.heading:  # The place names it already.
        before = f"\n{before}".rpartition(f"\n{hit.source.heading}\n")[2]
    after = hit.passage[hit.source.end - hit.passage_start :]
    if len(before) > _CONTEXT_CHARS:
        before = "…" + before[-_CONTEXT_CHARS:].split(" ", 1)[-1]
    if len(after) > _CONTEXT_CHARS:
        after = after[:_CONTEXT_CHARS].rsplit(" ", 1)[0] + "…"
    return Text.assemble(
        safe(_one_line(before).lstrip(), "dim"),
        safe(_one_line(hit.source.quote), "bold"),
        safe(_one_line(after), "dim"),
    )


def listing(number: int, hit: Hit) -> list[Text]:
    copies = (Text("   also ") + place(copy) for copy in hit.copies)
    return [Text(f"{number}. ") + place(hit.source), *copies, excerpt(hit)]


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)
