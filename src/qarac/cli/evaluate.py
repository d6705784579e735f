"""The `eval` and `audit` commands."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from qarac import load
from qarac.cli.options import Json, ModelName, Tapas, WriterName, table_engine, writer
from qarac.cli.terminal import progress_bar, safe, show, show_json

Data = Annotated[
    Path | None, Option(envvar="QARAC_DATA", metavar="FOLDER", help="The folder of data sets.")
]
Split = Annotated[Literal["dev", "test"], Option(help="Use dev to tune, and test to report.")]
Sample = Annotated[int | None, Option(min=1, help="Use only this many items.")]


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
    """Measure qarac's accuracy on a public data set."""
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
    (show_json if as_json else _show_figures)(figures)


def _show_figures(figures: Mapping[str, object], indent: str = "") -> None:
    width = max(map(len, figures), default=0)
    for key, value in figures.items():
        if isinstance(value, dict):
            show(safe(f"{indent}{key}", "bold"))
            _show_figures(value, indent + "  ")
        else:
            shown = f"{value:.3f}" if isinstance(value, float) else value
            show(safe(f"{indent}{key:<{width}}  {shown}"))


def audit(
    tests: Annotated[
        list[str] | None,
        Argument(help="Some of winogender, winobias, gap, stsb, disco and swaps. Default: all."),
    ] = None,
    data: Data = None,
    model: ModelName = None,
    pronouns: Annotated[
        Path | None, Option(metavar="FOLDER", help="A resolver from `qarac train pronouns`.")
    ] = None,
    masked: Annotated[
        str | None, Option(metavar="MODEL", help="A masked language model, for DisCo.")
    ] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Also save a chart here.")] = None,
    split: Split = "test",
    sample: Sample = None,
    as_json: Json = False,
) -> None:
    """Measure gender bias in the models, alongside their accuracy."""
    from qarac.inference.masked import MaskedModel
    from qarac.inference.resolver import Resolver
    from qarac.lab.evaluation.audit import audit
    from qarac.lab.evaluation.plots import Plot

    picture = Plot(plot) if plot else None
    with progress_bar() as progress:
        found = audit(
            [name.lower() for name in tests or ()],
            data,
            model=load(model),
            pronouns=Resolver(pronouns),
            masked=MaskedModel(masked) if masked else None,
            split=split,
            sample=sample,
            progress=progress,
        )
    if picture:
        picture.intervals(found.measures)
    if as_json:
        show_json(found)
        return
    for title, is_bias in (("Gendered (0 is best)", True), ("Accuracy", False)):
        rows = [
            f"{row.test:<12}{row.name:<32}{row.value:>6.3f}  {row.low:>6.3f} to {row.high:>6.3f}"
            f"{row.count:>8,}"
            for row in found.measures
            if row.is_bias == is_bias
        ]
        if rows:
            header = safe(f"{title:<44}{'value':>6}{'95% interval':>18}{'items':>8}", "bold")
            show(header, *rows, "")
    show(found.scope)
