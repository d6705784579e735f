"""`index`, `remove`, `status` and `copy`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qarac import Index, InputError, Problem, Report
from qarac.cli.options import In, Json, Location, ModelName, open_index
from qarac.cli.terminal import notify, progress_bar, safe, short_path, show, show_json
from qarac.inference.encoder.model import MULTILINGUAL

_LISTED = 10  # Files named for each kind of change or problem. JSON has them all.


def index(
    paths: Annotated[
        list[Path] | None, Argument(help="Folders or files. Default: all that were added before.")
    ] = None,
    location: Location = None,
    exclude: Annotated[
        list[str] | None,
        Option(
            metavar="PATTERN", help="Leave out what matches, as in .gitignore. Can be repeated."
        ),
    ] = None,
    model: ModelName = None,
    multilingual: Annotated[
        bool, Option("--multilingual", help="Use LaBSE, so that any language finds any other.")
    ] = False,
    reencode: Annotated[
        bool, Option("--reencode", help="Move the index to --model, or else to the shipped model.")
    ] = False,
    cluster: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Read and encode on this Dask scheduler's workers."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Add documents to the index, or bring it up to date."""
    if multilingual and model:
        raise InputError("Give --multilingual or --model, not both")
    with progress_bar() as progress:
        report = Index(location, model=MULTILINGUAL if multilingual else model).add(
            *paths or (),
            exclude=exclude or None,
            reencode=reencode,
            cluster=cluster,
            progress=partial(progress, "Indexing"),
        )
    notify(*report.notices)
    if as_json:
        show_json(report)
        return
    _show_changes(report)
    _show_problems(report.skipped, report.partial)
    counts = {
        "added": len(report.added),
        "changed": len(report.changed),
        "renamed": len(report.renamed),
        "removed": len(report.removed),
        "unchanged": report.unchanged,
        "skipped": len(report.skipped),
    }
    summary = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    show(safe(f"Files: {summary or 'none found'}. Passages encoded: {report.encoded:,}.", "bold"))


def remove(
    paths: Annotated[list[Path], Argument(help="Indexed folders or files.")],
    location: Location = None,
    as_json: Json = False,
) -> None:
    """Take folders or files out of the index. The files themselves stay."""
    collection = Index(location)
    report = collection.remove(*paths)
    if as_json:
        show_json(report)
    else:
        _show_changes(report)
    for folder in collection.status().folders:
        if any(
            Path(path).is_relative_to(folder) and Path(path).exists() for path in report.removed
        ):
            notify(
                f"Indexing {short_path(folder)} again will bring them back, unless you --exclude them."
            )


def status(
    location: Location = None, folder: In = None, model: ModelName = None, as_json: Json = False
) -> None:
    """Show what the index holds, and what it had to skip."""
    state = open_index(location, folder, model).status()
    if as_json:
        show_json(state)
        return
    encoder = "the pack's own" if Path(state.location).is_file() else state.encoder
    rows = [("Index", state.location), ("Encoder", encoder)]
    rows += [("Holds", path + " (missing)" * (path in state.missing)) for path in state.folders]
    rows += [("Files", f"{state.files:,}"), ("Passages", f"{state.passages:,}")]
    if not state.complete:
        rows.append(("State", "partly built: `qarac index` finishes it"))
    show(*(safe(f"{label:<9}", "dim") + safe(value, "not dim") for label, value in rows))
    _show_problems(state.skipped, state.partial)


def copy(
    destination: Annotated[str, Argument(help="A new folder, or a postgresql:// URL.")],
    location: Location = None,
    folder: In = None,
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """Copy the index to another store, without encoding it again."""
    source = open_index(location, folder, model)
    with progress_bar() as progress:
        state = source.copy(destination, progress=partial(progress, "Copying"))
    if as_json:
        show_json(state)
    else:
        show(safe(f"Copied {state.files:,} files to {state.location}."))


def _show_changes(report: Report) -> None:
    for kind in ("added", "changed", "renamed", "removed"):
        _show_files(kind, getattr(report, kind))


def _show_problems(skipped: Sequence[Problem], partial: Sequence[Problem]) -> None:
    for kind, problems in (("skipped", skipped), ("partial", partial)):
        by_reason: dict[str, list[str]] = {}
        for problem in problems:
            by_reason.setdefault(problem.reason, []).append(problem.path)
        for reason, paths in by_reason.items():
            _show_files(kind, paths, f": {reason}")


def _show_files(kind: str, paths: Sequence[str], note: str = "") -> None:
    names = [short_path(path) for path in paths[:_LISTED]]
    if len(paths) > _LISTED:
        names.append(f"and {len(paths) - _LISTED:,} more")
    show(*(safe(f"{kind:<9}", "dim") + safe(name + note, "not dim") for name in names))
