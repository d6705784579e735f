"""`mine`: finds the sentences of two collections that translate each other."""

import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import apsw

from qarac.aliases import Progress, StrPath
from qarac.errors import InputError, writing_to
from qarac.inference import Encoder
from qarac.inference.encoder.model import MULTILINGUAL, load_encoder
from qarac.inference.runtime.options import Runtime, cache_folder
from qarac.mining.margins import pairs
from qarac.mining.nearest import search_for
from qarac.mining.sides import Side
from qarac.results import Translation

THRESHOLD = 1.1


def mine(
    first: StrPath,
    second: StrPath,
    *,
    min_score: float = THRESHOLD,
    model: Encoder | StrPath | None = None,
    runtime: Runtime | None = None,
    progress: Progress = lambda done, total: None,
) -> Iterator[Translation]:
    """Yield the sentences of two files or folders that translate each other, best first.

    Texts and vectors wait on disk, so memory holds one file and some 300 bytes a sentence.

    Args:
        first, second: The two files or folders.
        min_score: The least margin score of a pair. Lower finds more pairs, and more wrong ones.
        model: A multilingual encoder, or its name or folder. The default is LaBSE.
        runtime: How the encoder is run: the backend and the number of threads.
        progress: Called with the number of sentences encoded so far, and their total.
    """
    if not min_score >= 0:
        raise InputError(f"The minimum score must be 0 or more, not {min_score}")
    encoder = load_encoder(model or MULTILINGUAL, runtime)
    cache_folder().mkdir(parents=True, exist_ok=True)  # The system's /tmp may be in memory.
    with writing_to(cache_folder()), ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(dir=cache_folder()))
        sides = []
        for name, path in (("first", first), ("second", second)):
            database = stack.enter_context(closing(apsw.Connection(str(Path(scratch, name)))))
            sides.append(Side(Path(path).expanduser().resolve(), database))
        for problem in (problem for side in sides for problem in side.skipped):
            warnings.warn(f"Skipped {problem}", stacklevel=2)
        search = search_for(sides[0].count, sides[1].count)
        done, total = 0, sum(side.count for side in sides)

        def advance(count: int) -> None:
            nonlocal done
            progress(done := done + count, total)

        advance(0)
        ours, theirs = (side.encode(encoder, advance) for side in sides)
        for score, row, other in pairs(search(ours, theirs), search(theirs, ours), min_score):
            sources = sides[0].source(row), sides[1].source(other)
            yield Translation(score=score, first=sources[0], second=sources[1])
