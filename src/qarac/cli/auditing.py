"""`audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qarac import load
from qarac.cli.options import Data, Json, ModelName, Sample, Split
from qarac.cli.terminal import progress_bar, safe, show, show_json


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
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw the figures too.")] = None,
    split: Split = "test",
    sample: Sample = None,
    as_json: Json = False,
) -> None:
    """Measure the models' gendered correlations, beside their accuracy."""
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
            f"{one.test:<12}{one.name:<32}{one.value:>6.3f}  {one.low:>6.3f} to {one.high:>6.3f}"
            f"{one.count:>8,}"
            for one in found.measures
            if one.is_bias == is_bias
        ]
        if rows:
            show(
                safe(f"{title:<44}{'value':>6}{'95% interval':>18}{'items':>8}", "bold"), *rows, ""
            )
    show(found.scope)
