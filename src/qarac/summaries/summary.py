"""`summarize`: quotes the main points of some documents, or has a writer rewrite them."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from qarac.aliases import Progress, StrPath
from qarac.checking.judge import Judge
from qarac.inference import Encoder, Reranker
from qarac.inference.encoder.model import load_encoder
from qarac.inference.reranker import load_reranker
from qarac.inference.runtime.options import Runtime
from qarac.inference.verifier import load_verifier
from qarac.results import Summary, SummarySentence
from qarac.summaries.choosing import MAX_SENTENCES, Length, Option, choose
from qarac.summaries.kinds import Kind, load_kind
from qarac.summaries.material import Material, in_files
from qarac.summaries.overview import overview
from qarac.summaries.points import Chooser, Quoted, name_of, quoted, table_points
from qarac.summaries.rewriting import rewritten
from qarac.summaries.salience import salience
from qarac.summaries.writing import Writer

# A writer condenses, so it is given this many points, or twice as many as are wanted.
_MIN_REWRITTEN = 8


def summarize(
    paths: StrPath | Iterable[StrPath],
    *,
    sentences: int | None = None,
    words: int | None = None,
    kind: StrPath | None = None,
    writer: Writer | None = None,
    keep_unsupported: bool = False,
    model: Encoder | StrPath | None = None,
    runtime: Runtime | None = None,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Return the main points of a file, or an overview of several, each with its place.

    Args:
        paths: One file or folder, or several.
        sentences, words: The most that the summary may have. The default is five sentences, or as
            many as there are answers to the kind's questions, or two for each of several documents.
        kind: "contract", "report", "paper", "minutes", "general", or a TOML file of questions. By
            default the encoder chooses.
        writer: Have this rewrite the points. Each is checked against the source, and cites it.
        keep_unsupported: Mark the sentences that fail that check, and don't drop them.
        model: The encoder, or its name, in place of the shipped one.
        runtime: How the models are run: the backend and the number of threads.
        progress: Called with the number of documents that are done, and their total.
    """
    length, chosen = Length(sentences, words), load_kind(kind) if kind else None
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    material = in_files([Path(path).expanduser().resolve() for path in named])
    encoder = load_encoder(model, runtime)
    reranker = cache(lambda: load_reranker(None, runtime))
    summarizer = Summarizer(encoder, lambda: Judge(load_verifier(None, runtime)), reranker)
    return summarizer.summary(material, length, writer, keep_unsupported, progress, chosen)


@dataclass(frozen=True)
class Summarizer:
    model: Encoder
    make_judge: Callable[[], Judge]
    make_reranker: Callable[[], Reranker | None]

    def summary(
        self,
        material: Material,
        length: Length,
        writer: Writer | None = None,
        keep_unsupported: bool = False,
        progress: Progress = lambda done, total: None,
        kind: Kind | None = None,
    ) -> Summary:
        chooser, items = Chooser(self.model, self.make_reranker), material.items
        more = min(MAX_SENTENCES, max(_MIN_REWRITTEN, 2 * (length.sentences or 0)))
        wanted, name, left_out = Length(more) if writer else length, None, list[str]()
        if not material.is_whole or not items:
            points = self._relevant(material, wanted)
        elif len(items) > 1:
            points, left_out = overview(chooser, items, length, kind, progress)
            length = length.or_else(min(MAX_SENTENCES, len(points)))
        elif items[0].is_sheet:
            points, name = table_points(items[0], length), "table"
        else:
            kind = kind or chooser.kind_of(items[0])
            points, name = chooser.points(items[0], kind, wanted), kind.name
        sentences, dropped = [point.sentence for point in points], list[SummarySentence]()
        if writer:
            drafts = rewritten(points, writer, self.make_judge(), progress)
            allowed = [draft for draft in drafts if keep_unsupported or draft[0].supported]
            dropped = [] if keep_unsupported else [one for one, _ in drafts if not one.supported]
            chosen = choose([option for _, option in allowed], length, self.model)
            sentences = [allowed[row][0] for row in chosen]
        return Summary(
            text=" ".join(sentence.text for sentence in sentences) or None,
            sentences=tuple(sentences),
            dropped=tuple(dropped),
            notices=tuple(material.notices),
            kind=name,
            left_out=tuple(left_out),
        )

    def _relevant(self, material: Material, length: Length) -> list[Quoted]:
        """Choose among the results of a question."""
        lines = [(line, item) for item in material.items for line in item.lines]
        options = [
            Option(line.text, score, number)
            for number, scores in enumerate(salience(material.documents))
            for line, score in zip(material.documents[number], scores, strict=True)
        ]
        chosen = (lines[row] for row in choose(options, length, self.model))
        return [quoted(line, line.label or name_of(item)) for line, item in chosen]
