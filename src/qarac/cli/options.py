"""Options that several commands share, and the functions that open the index and models they name."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from qarac import Index, InputError, Report
from qarac.cli.terminal import notify, short_path, task_bar
from qarac.errors import MissingExtraError
from qarac.store.errors import BusyError
from qarac.summaries.writing import Writer
from qarac.tables.engine import Engine

Location = Annotated[
    str | None,
    Option(
        "--index",
        metavar="LOCATION",
        help="The index's folder, pack or PostgreSQL URL. Default: QARAC_INDEX, else your data folder.",
    ),
]
In = Annotated[
    Path | None,
    Option(
        "--in", metavar="PATH", help="Use this folder or file, indexing it first if it has changed."
    ),
]
Within = Annotated[
    list[str] | None,
    Option(
        "--within", metavar="PATH", help="Look only in this file, folder or glob. Can be repeated."
    ),
]
ModelName = Annotated[
    str | None,
    Option("--model", metavar="MODEL", help="The encoder: multilingual, a folder or a hub name."),
]
Tapas = Annotated[
    str | None,
    Option(metavar="MODEL", help="Answer from tables with this TAPAS model's folder or hub name."),
]
WriterName = Annotated[
    str | None,
    Option("--writer", metavar="MODEL", help="Write summaries with this encoder-decoder."),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]

_SKIPPED_SHOWN = 5
_RETRY_SECONDS = 0.5


def table_engine(tapas: str | None) -> Engine | None:
    if tapas is None:
        return None
    try:
        from qarac.lab.modules.tapas_engine import TapasEngine
    except ModuleNotFoundError as error:
        raise MissingExtraError("TAPAS", "train") from error
    return TapasEngine(tapas)


def writer(name: str | None) -> Writer | None:
    if name is None:
        return None
    try:
        from qarac.lab.modules.writer import Seq2SeqWriter
    except ModuleNotFoundError as error:
        raise MissingExtraError("An abstractive summary", "abstractive") from error
    return Seq2SeqWriter(name)


def chosen_index(
    location: str | None, folder: Path | None, model: str | None, tapas: str | None = None
) -> Index:
    """Return the index at `--index`, or the one that is kept for `--in`, without updating it."""
    if folder is not None and location is not None:
        raise InputError("Give --index or --in, not both")
    engine = table_engine(tapas)
    if folder is None:
        return Index(location, model=model, table_engine=engine)
    return Index.of(folder, model=model, table_engine=engine)


def open_index(
    location: str | None,
    folder: Path | None,
    model: str | None,
    tapas: str | None = None,
    *,
    defer: bool = False,
) -> Index:
    """Return the chosen index, brought up to date if it is for `--in`. `defer` is as for `Index.add`."""
    index = chosen_index(location, folder, model, tapas)
    if folder is None:
        return index
    report = _add_in_turn(index, folder, defer=True)  # This skips the slow check for damage.
    if not (defer or index.status().complete):
        _add_in_turn(index, folder, defer=False)
    problems = [f"Skipped {short_path(file.path)}: {file.reason}" for file in report.skipped]
    problems += [f"In {short_path(file.path)}: {file.reason}" for file in report.partial]
    notify(*report.notices, *problems[:_SKIPPED_SHOWN])
    if more := len(problems[_SKIPPED_SHOWN:]):
        notify(f"... and {more:,} more, which `qarac status --in` lists")
    return index


def _add_in_turn(index: Index, folder: Path, *, defer: bool) -> Report:
    """Update the index. If another process is writing, wait until it ends or has done the work."""
    is_told = False
    while True:
        with suppress(BusyError), task_bar("Indexing") as progress:
            return index.add(folder, defer=defer, progress=progress)
        if not is_told:
            notify(f"Waiting for another process that is indexing {short_path(str(folder))}.")
            is_told = True
        time.sleep(_RETRY_SECONDS)
