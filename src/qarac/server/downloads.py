"""Fetches the shipped models ahead of their first use, so that the page can show the progress."""

from collections.abc import Sequence
from contextlib import suppress
from io import StringIO
from typing import Any

from qarac.aliases import Progress
from qarac.errors import QaracError
from qarac.inference.runtime import checkpoint
from qarac.inference.runtime.checkpoint import FILES, REVISIONS
from qarac.server.activity import Activity

MODELS = (
    *(checkpoint.ENCODER, checkpoint.RERANKER, checkpoint.READER),
    *(checkpoint.ENTAILMENT, checkpoint.DEBERTA),
)
"""In the order in which a new user needs them."""


def fetch(models: Sequence[str], activity: Activity) -> None:
    """Download what the cache lacks, as the task "downloading". A failure is reported on first use."""
    from huggingface_hub import try_to_load_from_cache

    missing = [
        (model, name)
        for model in models
        for name in FILES
        if not isinstance(try_to_load_from_cache(model, name, revision=REVISIONS[model]), str)
    ]
    if missing:  # The hub's client raises its HTTP library's errors as they come.
        with suppress(Exception), activity.doing("downloading") as progress:
            _download(missing, progress)


def _download(files: Sequence[tuple[str, str]], progress: Progress) -> None:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    sizes = [
        hf_hub_download(model, name, revision=REVISIONS[model], dry_run=True).file_size or 0
        for model, name in files
    ]
    before = done = 0

    class Bar(tqdm):  # type: ignore[misc]
        """The hub reports only to tqdm bars, and may have several for one file."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": StringIO(), "disable": False})

        def display(self, *_: object, **__: object) -> None:
            nonlocal done
            done = max(done, before + self.n)
            with suppress(QaracError):  # The hub's own threads call this, and can't be stopped.
                progress(min(done, sum(sizes)), sum(sizes))

    for (model, name), size in zip(files, sizes, strict=True):
        hf_hub_download(model, name, revision=REVISIONS[model], tqdm_class=Bar)
        before += size
        progress(before, sum(sizes))
