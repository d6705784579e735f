"""Reports exact match on NQ against a pack's size, as figures and as a plot."""

from pathlib import Path

import common

from qarac.lab.evaluation.packs import BUDGETS, score_packs
from qarac.lab.evaluation.plots import Plot


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("budgets", nargs="*", default=BUDGETS)
    parser.add_argument("--plot", type=Path, default=Path("docs/packs.png"))
    options = parser.parse_args()
    plot = Plot(options.plot)
    figures = score_packs(common.bench(options), options.budgets)
    common.report(**figures)
    rows = [figures[budget] for budget in options.budgets]
    plot.curve(
        [(row["megabytes"], 100 * row["exact_match"]) for row in rows],
        100 * figures["exact_match"],
        xlabel="Pack, MB",
        ylabel="Exact match, %",
        title="NQ's gold passages. The dashed line is the unpacked index.",
    )


if __name__ == "__main__":
    main()
