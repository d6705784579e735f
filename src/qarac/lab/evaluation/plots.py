"""Draws the audit's intervals and the curve of packs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qarac.errors import InputError, MissingExtraError
from qarac.lab.evaluation.audit.measures import Measure


class Plot:
    """A file to draw in. It is checked at once, since the figures take minutes."""

    def __init__(self, path: Path) -> None:
        try:
            from matplotlib.figure import Figure
        except ModuleNotFoundError as error:
            raise MissingExtraError("A plot", "train") from error
        if path.suffix.lower() not in (".png", ".svg", ".pdf") or not path.parent.is_dir():
            raise InputError(f"{path} must be a .png, .svg or .pdf file in a folder that exists")
        self._path = path
        self._figure: Any = Figure(figsize=(8, 4), layout="constrained")

    def intervals(self, measures: Sequence[Measure]) -> None:
        """Draw the measures of bias above those of accuracy, each with its confidence interval."""
        groups = {
            title: rows
            for title, is_bias in (("Gendered (0 is best)", True), ("Accuracy", False))
            if (rows := [row for row in measures if row.is_bias == is_bias])
        }
        self._figure.set_figheight(1.4 + 0.3 * len(measures))
        heights = [len(rows) for rows in groups.values()]
        panels = self._figure.subplots(len(groups), squeeze=False, height_ratios=heights)
        for (axes,), (title, rows) in zip(panels, groups.items(), strict=True):
            labels = [f"{row.test}: {row.name}" for row in rows]
            axes.hlines(labels, [row.low for row in rows], [row.high for row in rows])
            axes.plot([row.value for row in rows], labels, "o")
            axes.axvline(0, color="grey", linewidth=0.8)
            axes.set(title=title, ylim=(len(rows) - 0.5, -0.5))
        self._figure.savefig(self._path, dpi=90)

    def curve(self, points: Sequence[tuple[float, float]], level: float, **labels: str) -> None:
        """Draw the points on a logarithmic x axis, with a dashed line at `level`."""
        axes = self._figure.add_subplot(xscale="log", **labels)
        axes.plot(*zip(*points, strict=True), marker="o")
        axes.axhline(level, color="grey", linestyle="--")
        axes.set_xticks([10, 20, 50, 100, 200], ["10", "20", "50", "100", "200"])
        axes.set_ylim(bottom=0)
        self._figure.savefig(self._path, dpi=90)
