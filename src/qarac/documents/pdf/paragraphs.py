"""Groups lines into headings and paragraphs, rejoined where a column or a page breaks them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from qarac.documents.entries import BULLET, entries, finished, unfinished
from qarac.documents.pdf.columns import Table
from qarac.documents.pdf.lines import Line

_CAPTION = re.compile(r"(?:table|figure|fig\.|exhibit|chart) ?[\dA-Z][\d.-]*(?:[.:]|$)", re.I)
_FOOTNOTE = re.compile(r"\[\w{1,3}\] ")
_MAX_HEADING_LINES = 3
_FULL_LINE_EMS = 12
_INDENT_POINTS = 10


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    is_heading: bool

    @property
    def is_code(self) -> bool:
        return all(line.is_code for line in self.lines)

    @property
    def indent(self) -> int:
        """The indent, in steps of about an em. The first line's own indent doesn't count."""
        left = self.lines[0].left if self.is_code else self.lines[-1].left
        return round(left / _INDENT_POINTS)


def paragraphs(
    items: Sequence[Line | Table], body_size: float, page_sizes: Mapping[int, float]
) -> list[Paragraph | Table]:
    """Group lines into paragraphs. A footnote, caption or table that interrupts one is moved after it.

    Args:
        page_sizes: The usual size of type on each page, at which a bold line is a heading.
    """
    leading = _usual_leading([item for item in items if isinstance(item, Line)])
    found: list[Paragraph | Table] = []
    for _, group in groupby(items, type):
        run = list(group)
        found += [item for item in run if isinstance(item, Table)]
        for block in _blocks([item for item in run if isinstance(item, Line)], leading):
            if _is_heading(block, body_size, page_sizes[block[0].page]):
                found.append(Paragraph(block, is_heading=True))
            elif all(line.is_code for line in block):
                found.append(Paragraph(block, is_heading=False))
            else:
                spans = entries([line.text for line in block])
                found += [Paragraph(block[span.start : span.stop], False) for span in spans]
    return list(_rejoined(found))


def _usual_leading(lines: Sequence[Line]) -> dict[float, float]:
    """Return the commonest step between lines in mid-sentence, by font size."""
    steps: defaultdict[float, Counter[int]] = defaultdict(Counter)
    for above, line in pairwise(lines):
        step = line.baseline - above.baseline
        if _alike(above, line) and 0 < step < 3 * line.size and line.text[0].islower():
            steps[line.size][round(step)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _alike(first: Line, second: Line) -> bool:
    return abs(first.size - second.size) < 0.06 * first.size


def _blocks(lines: Sequence[Line], leading: dict[float, float]) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    for line in lines:
        usual = max(leading.get(line.size, 0), 1.3 * line.size)
        if blocks and _runs_on(blocks[-1], line, usual):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _runs_on(block: list[Line], line: Line, leading: float) -> bool:
    above = block[-1]
    step = line.baseline - above.baseline
    if above.kind or line.kind:
        return False
    if not (_alike(above, line) and above.shares_column(line) and 0 < step < 2.5 * line.size):
        return False
    if all(earlier.is_code for earlier in block):
        is_aligned = abs(line.left - above.left) < line.size and step < 1.2 * leading
        return line.is_code or is_aligned
    if _FOOTNOTE.match(line.text) and finished(above.text):
        return False
    is_set_in = line.left > above.left + 1.2 * line.size and not BULLET.match(above.text)
    if line.is_code and (step > 1.05 * leading or is_set_in):
        return False
    if is_set_in and len(block) == 1 and above.right < (line.left + line.right) / 2:
        return False  # A term, above its description.
    if not finished(above.text) and (line.text[0].islower() or unfinished(above.text)):
        return True
    is_indented = line.left > above.left + 0.7 * line.size and not BULLET.match(above.text)
    starts_anew = finished(above.text) and (is_indented or above.emphatic != line.emphatic)
    ends_heading = block[0].emphatic and above.emphatic and not line.emphatic
    return step < 1.2 * leading and not starts_anew and not ends_heading


def _is_heading(lines: list[Line], body_size: float, page_size: float) -> bool:
    first, last = lines[0], lines[-1]
    if first.kind or len(lines) > _MAX_HEADING_LINES or not any(map(str.isalpha, first.text)):
        return False
    if last.text.endswith((".", ",", ";")) or unfinished(last.text) or first.text[0] == "•":
        return False
    is_emphatic = first.emphatic and last.emphatic and not first.text[0].islower()
    return first.size > 1.15 * body_size or (is_emphatic and first.size > 0.95 * page_size)


def _rejoined(found: list[Paragraph | Table]) -> Iterator[Paragraph | Table]:
    latest: dict[int, Paragraph] = {}
    heading_since: set[int] = set()
    for item in found:
        if isinstance(item, Paragraph) and item.is_heading:
            heading_since.update(latest)
        elif isinstance(item, Paragraph) and not item.lines[0].kind:
            size = round(item.lines[0].size)
            if size in latest and _resumes(latest[size], item, size in heading_since):
                latest[size].lines += item.lines
                heading_since.discard(size)
                continue
            if not _CAPTION.match(item.lines[0].text):
                latest[size] = item
                heading_since.discard(size)
        yield item


def _resumes(broken: Paragraph, rest: Paragraph, after_heading: bool) -> bool:
    last, first = broken.lines[-1], rest.lines[0]
    in_next_column = first.page == last.page and first.left > last.right
    if not (in_next_column or 0 < first.page - last.page <= 3):
        return False
    if broken.is_code or rest.is_code:
        return False
    if finished(last.text) or BULLET.match(first.text) or _CAPTION.match(first.text):
        return False
    width = last.right - last.left
    if width < _FULL_LINE_EMS * last.size and not unfinished(last.text):
        return False
    if first.text[0].islower() or unfinished(last.text):
        return first.text[0].islower() or not after_heading
    widest = max(line.right - line.left for line in broken.lines[-5:])
    is_full = len(broken.lines) > 1 and width > 0.85 * widest
    return is_full and not after_heading and not last.text.endswith(":")
