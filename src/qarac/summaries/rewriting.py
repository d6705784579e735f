"""A summary's points in a writer's words, each checked against the points that it was written from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from qarac.aliases import Progress
from qarac.checking.judge import Judge
from qarac.errors import InputError
from qarac.results import SummarySentence
from qarac.summaries.choosing import Option
from qarac.summaries.points import Quoted
from qarac.summaries.support import SupportChecker
from qarac.summaries.writing import Writer, pieces, written
from qarac.text.language import is_foreign

_ORDER_PENALTY = 0.3  # For each written sentence that comes before: writers put the best first.


def rewritten(
    points: Sequence[Quoted], writer: Writer, judge: Judge, progress: Progress
) -> list[tuple[SummarySentence, Option]]:
    """Rewrite each document's points, and return the new sentences as options for the summary."""
    by_file = groupby(points, lambda point: point.sentence.sources[0].path)
    documents, drafts = [(path, list(own)) for path, own in by_file], []
    for done, (path, own) in enumerate(documents):
        progress(done, len(documents))
        for place, sentence in enumerate(_sentences(path, own, writer, judge)):
            drafts.append((sentence, Option(sentence.text, -_ORDER_PENALTY * place, path)))
    progress(1, 1)
    return drafts


def _sentences(
    path: str, points: Sequence[Quoted], writer: Writer, judge: Judge
) -> Iterator[SummarySentence]:
    """A new sentence takes the label of the point that it rests on. A table's description stays as it is."""
    yield from (sentence for sentence, line in points if not line)
    quotes = {line: sentence for sentence, line in points if line}
    lines = sorted(quotes, key=lambda line: line.sentence.start)
    if is_foreign(" ".join(line.text for line in lines)):
        raise InputError(
            f"{path} is not all in English, so new sentences about it could not be checked. "
            "The default summary, which quotes, works in any language."
        )
    for piece in pieces(lines, writer) if lines else ():
        checker = SupportChecker(piece, judge)
        for text in written(piece, writer):
            holds, used = checker.support(text)
            sources = tuple(source for line in used for source in line.sources)
            yield replace(quotes[used[0]], text=text, sources=sources, supported=holds)
