"""`adapt`."""

from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from qarac import Adaptation
from qarac.cli.options import In, Json, Location, open_index
from qarac.cli.terminal import progress_bar, safe, show, show_json
from qarac.errors import MissingExtraError


def adapt(
    minutes: Annotated[float, Option(help="The time that it may take.")] = 30,
    undo: Annotated[
        bool, Option("--undo", help="Go back to the encoder from before the last adaptation.")
    ] = False,
    writer: Annotated[
        Path | None, Option(metavar="FOLDER", help="A model from `qarac train questions`.")
    ] = None,
    folder: In = None,
    location: Location = None,
    as_json: Json = False,
) -> None:
    """Tune the encoder to the indexed documents. The same command resumes an interrupted run."""
    from qarac.lab.training.adaptation import undoing

    index = open_index(location, folder, None)
    if undo:
        with progress_bar() as progress:
            name = undoing.undo(index, progress=partial(progress, "Encoding"))
        show_json(name) if as_json else show(safe(f"The index's encoder is {name} again."))
        return
    try:
        from qarac.lab.training.adaptation.adapt import adapt
    except ModuleNotFoundError as error:
        raise MissingExtraError("Adapting", "train") from error
    with progress_bar() as progress:
        result = adapt(index, minutes, writer=writer, progress=progress)
    (show_json if as_json else _show_adaptation)(result)


def _show_adaptation(result: Adaptation) -> None:
    names = ("nDCG@10, vectors alone", "nDCG@10, hybrid", "Keyword weight")
    rows = zip(names, astuple(result.before), astuple(result.after), strict=True)
    show(
        f"Wrote {result.questions:,} questions, and held out {result.held_out:,} for these scores.",
        safe(f"{'':<24}{'before':>8}{'after':>8}", "bold"),
        *(f"{name:<24}{before:>8.3f}{after:>8.3f}" for name, before, after in rows),
        "The index now uses the tuned encoder. `qarac adapt --undo` goes back."
        if result.adopted
        else "That is no better, so the index is as it was.",
    )
