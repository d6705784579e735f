"""The `index`, `remove`, `status` and `copy` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qarac import Index, InputError, Problem, Report
from qarac.cli.options import In, Json, Location, ModelName, chosen_index, open_index
from qarac.cli.terminal import (
    notify,
    safe,
    short_path,
    show,
    show_either,
    show_json,
    task_bar,
)
from qarac.inference.encoder.model import MULTILINGUAL

_MAX_FILES_LISTED = 10  # For each kind of change or problem. JSON output has them all.
_CHANGES = ("added", "changed", "renamed", "removed")


def index(
    paths: Annotated[
        list[Path] | None, Argument(help="Folders or files. Default: all that were added before.")
    ] = None,
    location: Location = None,
    folder: Annotated[
        Path | None,
        Option("--in", metavar="PATH", help="Complete the index that other commands' --in keeps."),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        Option(
            metavar="PATTERN", help="Leave out what matches, as in .gitignore. Can be repeated."
        ),
    ] = None,
    include: Annotated[
        list[str] | None,
        Option(
            metavar="PATTERN", help="Also read these text files, such as '*.py'. Can be repeated."
        ),
    ] = None,
    model: ModelName = None,
    multilingual: Annotated[
        bool, Option("--multilingual", help="Search across languages, with LaBSE.")
    ] = False,
    reencode: Annotated[
        bool, Option("--reencode", help="Encode everything again, with --model or the default.")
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
    if folder and paths:
        raise InputError("Give paths or --in, not both")
    with task_bar("Indexing") as progress:
        report = chosen_index(location, folder, MULTILINGUAL if multilingual else model).add(
            *([folder] if folder else paths or ()),
            exclude=exclude or None,
            include=include or None,
            reencode=reencode,
            cluster=cluster,
            progress=progress,
        )
    notify(*report.notices)
    if as_json:
        show_json(report)
        return
    _show_changes(report)
    _show_problems(report.skipped, report.partial)
    counts = {kind: len(getattr(report, kind)) for kind in _CHANGES}
    counts |= {"unchanged": report.unchanged, "skipped": len(report.skipped)}
    summary = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    show(safe(f"Files: {summary or 'none found'}. Passages encoded: {report.encoded:,}.", "bold"))


def remove(
    paths: Annotated[list[Path], Argument(help="Indexed folders or files.")],
    location: Location = None,
    as_json: Json = False,
) -> None:
    """Remove folders or files from the index. The files on disk are not touched."""
    collection = Index(location)
    report = collection.remove(*paths)
    (show_json if as_json else _show_changes)(report)
    on_disk = [path for path in map(Path, report.removed) if path.exists()]
    for folder in collection.status().folders:
        if any(path.is_relative_to(folder) for path in on_disk):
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
        rows.append(("State", "partly built: index it again to finish"))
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
    with task_bar("Copying") as progress:
        state = source.copy(destination, progress=progress)
    show_either(as_json, state, safe(f"Copied {state.files:,} files to {state.location}."))


def _show_changes(report: Report) -> None:
    for kind in _CHANGES:
        _show_files(kind, getattr(report, kind))


def _show_problems(skipped: Sequence[Problem], partial: Sequence[Problem]) -> None:
    for kind, problems in (("skipped", skipped), ("partial", partial)):
        by_reason: dict[str, list[str]] = {}
        for problem in problems:
            by_reason.setdefault(problem.reason, []).append(problem.path)
        for reason, paths in by_reason.items():
            _show_files(kind, paths, f": {reason}")


def _show_files(kind: str, paths: Sequence[str], note: str = "") -> None:
    names = [short_path(path) for path in paths[:_MAX_FILES_LISTED]]
    if len(paths) > _MAX_FILES_LISTED:
        names.append(f"and {len(paths) - _MAX_FILES_LISTED:,} more")
    show(*(safe(f"{kind:<9}", "dim") + safe(name + note, "not dim") for name in names))
