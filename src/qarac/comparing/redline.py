"""Writes comparisons as one HTML page: the whole new text, with what is gone struck out where it stood."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from pathlib import Path

from qarac.comparing.changes import Change
from qarac.comparing.comparison import Comparison
from qarac.comparing.files import Review

_STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
<main>
<h1>{title}</h1>
<p>{tally} The text shows <del>what is removed</del>, <ins>what is added</ins> and
<span class="moved">what has moved</span>.</p>
{body}
</main>
</html>
"""
# Control characters other than tab and newline, overrides of text direction, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def tally(changes: Sequence[Change]) -> str:
    """Count changes in a sentence, such as "5 changes, of which 2 are material."."""
    if len(changes) < 2:
        return (
            f"1 change, which is {'not ' * (not changes[0].material)}material."
            if changes
            else "No changes."
        )
    material = sum(change.material for change in changes)
    verb = "are" if material > 1 else "is"
    return f"{len(changes):,} changes, of which {f'{material:,}' if material else 'none'} {verb} material."


def redline(review: Review, old: Path, new: Path) -> str:
    """Return the page for the comparison of two files or folders."""
    changes = review.changes
    numbers = dict(zip(map(id, changes), count(1)))
    parts = [f'<p class="notice">{_escaped(notice)}</p>' for notice in review.notices]
    for title, is_material in (("Material changes", True), ("Other changes", False)):
        listed = [change for change in changes if change.material == is_material]
        if listed:
            items = (_item(change, numbers[id(change)], new.is_dir()) for change in listed)
            parts += [f"<h2>{title}</h2>", "<ol>", *items, "</ol>"]
    for comparison in review.comparisons:
        paths = ((comparison.old, old), (comparison.new, new))
        names = dict.fromkeys(_name(path, root) for path, root in paths if path)
        text = "".join(_marked(comparison, numbers))
        parts += [f"<h2>{_escaped(' → '.join(names))}</h2>", f'<div class="text">{text}</div>']
    title = _escaped(f"Changes from {old.name} to {new.name}")
    return _PAGE.format(title=title, style=_STYLE, tally=tally(changes), body="\n".join(parts))


def _name(path: str, root: Path) -> str:
    return str(Path(path).relative_to(root)) if root in Path(path).parents else Path(path).name


def _item(change: Change, number: int, names_file: bool) -> str:
    source = change.new or change.old
    where = [Path(source.path).name] * names_file + [*source.section[-1:]] if source else []
    link = f'<a href="#change-{number}">{_escaped(change.reason)}</a>'
    return f'<li value="{number}">{link} <small>{_escaped(", ".join(where))}</small></li>'


def _marked(comparison: Comparison, numbers: dict[int, int]) -> Iterator[str]:
    """Yield the text in pieces, cut wherever a style starts or ends, or something is put in."""
    put: dict[int, list[str]] = defaultdict(list)
    styles: dict[int, Counter[str]] = defaultdict(Counter)

    def style(name: str, start: int, end: int) -> None:
        styles[start][name] += 1
        styles[end][name] -= 1

    for start, end in comparison.headings:
        style("b", start, end)
    for change, place, deletions, origin in comparison.revisions:
        number = numbers[id(change)]
        kind = "number material" if change.material else "number"
        put[place].append(_break(comparison.text, place) * (change.new is None))
        put[place].append(
            f'<span class="{kind}" id="change-{number}" title="{_escaped(change.reason)}">[{number}]</span>'
        )
        for offset, words in deletions:
            space = " " * (comparison.text[offset - 1 : offset].isalnum() and words[0].isalnum())
            put[offset].append(f"{space}<del>{_escaped(words)}</del>")
        put[place].append("\n\n" * (change.new is None and not place))
        if change.new:
            for start, end in change.new.marks:
                style("ins", change.new.start + start, change.new.start + end)
        if change.new and origin is not None:
            style('span class="moved"', change.new.start, change.new.end)
            link = f'<a class="moved" href="#change-{number}">[Change {number} moved from here]</a>'
            put[origin].append(_break(comparison.text, origin) + link)
    active: Counter[str] = Counter()
    cuts = sorted({0, len(comparison.text), *put, *styles})
    for start, end in pairwise([*cuts, cuts[-1]]):
        active.update(styles[start])
        yield from put[start]
        piece = _escaped(comparison.text[start:end])
        for tag in +active:
            piece = f"<{tag}>{piece}</{tag.split()[0]}>"
        yield piece


def _break(text: str, place: int) -> str:
    """Return what sets apart text that is put in at an offset: a paragraph's end, or a space."""
    return (
        ""
        if not place
        else "\n\n"
        if text[place : place + 2].strip(" ") in ("\n\n", "\n", "")
        else " "
    )


def _escaped(text: str) -> str:
    return html.escape(_UNSAFE.sub("\ufffd", text.replace("\f", "\n")))
