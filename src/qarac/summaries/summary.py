"""`summarize`: quotes the principal sentences of some documents, or checks those that a writer writes."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from qarac.aliases import Progress, StrPath
from qarac.checking.judge import Judge
from qarac.errors import InputError
from qarac.inference import Encoder
from qarac.inference.encoder.model import load_encoder
from qarac.inference.runtime.options import Runtime
from qarac.inference.verifier import load_verifier
from qarac.results import Summary, SummarySentence
from qarac.summaries.choosing import Length, Option, choose
from qarac.summaries.material import Line, Material, in_files
from qarac.summaries.salience import salience
from qarac.summaries.support import SupportChecker
from qarac.summaries.writing import Writer, pieces, written
from qarac.text.language import is_foreign

_ORDER_PENALTY = 0.3  # For each written sentence that comes before: writers put the best first.


def summarize(
    paths: StrPath | Iterable[StrPath],
    *,
    sentences: int | None = None,
    words: int | None = None,
    writer: Writer | None = None,
    keep_unsupported: bool = False,
    model: Encoder | StrPath | None = None,
    runtime: Runtime | None = None,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Return the principal sentences of files or folders, each with its place. No index is needed.

    Args:
        paths: One file or folder, or several.
        sentences, words: The most that the summary may have. The default is five sentences.
        writer: Have this write new sentences. Each is checked against the source, and cites it.
        keep_unsupported: Mark the sentences that fail that check, and don't drop them.
        model: The encoder that tells repeats, or its name, in place of the shipped one.
        runtime: How the models are run: the backend and the number of threads.
        progress: Called with the pieces of text that the writer has summarised, and their total.
    """
    length = Length(sentences, words)
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    material = in_files([Path(path).expanduser().resolve() for path in named])
    encoder = load_encoder(model, runtime)
    summarizer = Summarizer(encoder, lambda: Judge(load_verifier(None, runtime)))
    return summarizer.summary(material, length, writer, keep_unsupported, progress)


@dataclass(frozen=True)
class Summarizer:
    model: Encoder
    make_judge: Callable[[], Judge]

    def summary(
        self,
        material: Material,
        length: Length,
        writer: Writer | None = None,
        keep_unsupported: bool = False,
        progress: Progress = lambda done, total: None,
    ) -> Summary:
        if writer is None:
            return _summary(self._quoted(material, length), [], material)
        drafts = self._written(material, writer, progress)
        allowed = [draft for draft in drafts if keep_unsupported or draft[0].supported]
        dropped = [] if keep_unsupported else [draft for draft, _ in drafts if not draft.supported]
        chosen = choose([option for _, option in allowed], length, self.model)
        return _summary([allowed[row][0] for row in chosen], dropped, material)

    def _quoted(self, material: Material, length: Length) -> list[SummarySentence]:
        lines = [line for document in material.documents for line in document]
        options = [
            Option(line.text, score, number)
            for number, scores in enumerate(salience(material.documents))
            for line, score in zip(material.documents[number], scores, strict=True)
        ]
        chosen = (lines[row] for row in choose(options, length, self.model))
        return [SummarySentence(text=line.text, sources=line.sources) for line in chosen]

    def _written(
        self, material: Material, writer: Writer, progress: Progress
    ) -> list[tuple[SummarySentence, Option]]:
        """Write and check new sentences. Each is as salient as the best line that it cites."""
        documents = list(enumerate(material.documents))
        jobs = [(number, piece) for number, lines in documents for piece in pieces(lines, writer)]
        for _, piece in jobs:
            _refuse_if_foreign(piece)
        scores = [
            {line.sentence.start: score for line, score in zip(lines, found, strict=True)}
            for lines, found in zip(material.documents, salience(material.documents), strict=True)
        ]
        drafts, judge = [], self.make_judge()
        for done, (number, piece) in enumerate(jobs):
            progress(done, len(jobs))
            witness = SupportChecker(piece, judge)
            for place, text in enumerate(written(piece, writer)):
                support = witness.support(text)
                sources = tuple(source for line in support.lines for source in line.sources)
                score = max(scores[number][line.sentence.start] for line in support.lines)
                sentence = SummarySentence(text=text, sources=sources, supported=support.holds)
                drafts.append((sentence, Option(text, score - _ORDER_PENALTY * place, number)))
        progress(len(jobs), len(jobs))
        return drafts


def _summary(
    kept: list[SummarySentence], dropped: list[SummarySentence], material: Material
) -> Summary:
    return Summary(
        text=" ".join(sentence.text for sentence in kept) or None,
        sentences=tuple(kept),
        dropped=tuple(dropped),
        notices=tuple(material.notices),
    )


def _refuse_if_foreign(piece: list[Line]) -> None:
    if is_foreign(" ".join(line.text for line in piece)):
        raise InputError(
            f"{piece[0].evidence.files[0].path} is not all in English, so new sentences about it "
            "could not be checked. The default summary, which quotes, works in any language."
        )
