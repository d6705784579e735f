"""The `qarac` command line. Each command is a thin layer over the library."""

import os
import sys
import warnings
from collections.abc import Callable
from typing import Annotated

import typer

import qarac
from qarac.cli import (
    checking,
    comparing,
    evaluate,
    indexing,
    mining,
    packing,
    querying,
    reasoning,
    reviewing,
    serving,
    shell,
    steps,
    summaries,
    training,
    vectors,
)
from qarac.cli.terminal import Exit, notify
from qarac.errors import InputError, QaracError, in_words

app = typer.Typer(
    help="Cited answers from your own documents, with no LLM and no network.",
    epilog='Try: qarac ask --in FOLDER "Your question?"',
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_PANELS: dict[str, list[Callable[..., None]]] = {
    "Start here": [
        *(serving.open_, indexing.index, querying.ask, reviewing.review),
        *(checking.check, checking.conflicts, comparing.compare),
    ],
    "More from your documents": [
        *(querying.search, summaries.summarize, reasoning.reason, steps.steps, mining.mine),
        *(serving.serve, serving.mcp),
    ],
    "The index": [indexing.status, indexing.remove, indexing.copy, packing.pack, training.adapt],
    "Models": [
        *(vectors.encode, vectors.decode, vectors.similarity),
        *(training.corpora, training.train, evaluate.audit),
    ],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel)(
            shell.with_wildcards(command)
        )
app.command("eval", rich_help_panel="Models")(evaluate.evaluate)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"qarac {qarac.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run a command. A failure is one message and an exit status, unless QARAC_DEBUG is set."""
    shell.pipe_in_utf8()
    warnings.showwarning = lambda message, *_, **__: notify(str(message))
    try:
        app(shell.arguments(), prog_name="qarac")
    except Exception as error:
        if os.environ.get("QARAC_DEBUG"):
            raise
        unexpected = f"Unexpected {error!r}. Set QARAC_DEBUG=1 to see where."
        message = in_words(error) if isinstance(error, QaracError | OSError) else unexpected
        notify(f"Error: {message}", style="red")
        sys.exit(Exit.BAD_INPUT if isinstance(error, InputError) else Exit.FAILED)
