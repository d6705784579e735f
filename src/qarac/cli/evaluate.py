"""`eval`."""

from collections.abc import Mapping
from typing import Annotated

from typer import Argument

from qarac import load
from qarac.cli.options import (
    Data,
    Json,
    ModelName,
    Sample,
    Split,
    Tapas,
    WriterName,
    table_engine,
    writer,
)
from qarac.cli.terminal import progress_bar, safe, show, show_json


def evaluate(
    name: Annotated[
        str, Argument(help="An evaluation, such as xquad or scifact. `list` describes them all.")
    ],
    data: Data = None,
    split: Split = "test",
    sample: Sample = None,
    model: ModelName = None,
    tapas: Tapas = None,
    writer_name: WriterName = None,
    as_json: Json = False,
) -> None:
    """Measure qarac on a public data set."""
    from qarac.lab import evaluation

    if name == "list":
        figures = {key: evaluation.describe(key) for key in evaluation.EVALUATIONS}
    else:
        with progress_bar() as progress:
            figures = evaluation.evaluate(
                name,
                data,
                model=load(model),
                table_engine=table_engine(tapas),
                writer=writer(writer_name),
                split=split,
                sample=sample,
                progress=progress,
            )
    if as_json:
        show_json(figures)
    else:
        _show_figures(figures)


def _show_figures(figures: Mapping[str, object], indent: str = "") -> None:
    width = max(map(len, figures), default=0)
    for key, value in figures.items():
        if isinstance(value, dict):
            show(safe(f"{indent}{key}", "bold"))
            _show_figures(value, indent + "  ")
        else:
            shown = f"{value:.3f}" if isinstance(value, float) else value
            show(safe(f"{indent}{key:<{width}}  {shown}"))
