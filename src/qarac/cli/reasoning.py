"""The `reason` command."""

from typing import Annotated

import typer
from rich.text import Text
from typer import Argument, Option

import qarac
from qarac.cli.options import Json, ModelName
from qarac.cli.terminal import Exit, safe, show, show_json


def reason(
    premise0: Annotated[str, Argument(help="A statement, in quotes.")],
    premise1: Annotated[str, Argument(help="A second statement. The order doesn't matter.")],
    from_vectors: Annotated[
        bool, Option("--from-vectors", help="Decode the sum of the two vectors, without checking.")
    ] = False,
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """Say what follows from two statements, or that nothing does."""
    encoder = qarac.load(model)
    conclusion = qarac.reason(premise0, premise1, from_vectors=from_vectors, model=encoder)
    if as_json:
        show_json(conclusion)
    elif conclusion.text is None:
        show("Nothing follows.")
    else:
        note = "" if from_vectors else f"  (confidence {conclusion.confidence:.0%})"
        show(safe(conclusion.text, "bold") + Text(note, "not bold dim"))
    if conclusion.text is None:
        raise typer.Exit(Exit.NOT_FOUND)
