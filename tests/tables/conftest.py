import pytest

from qarac.lab.datasets.tabular import frame_of

HOURS = """Hours logged

Name,Team,Date,Hours,Fee
Ana,Design,2025-01-14,12,$0.10
Bo,Design,2025-01-20,7.5,$0.20
Cy,Platform,2025-01-28,20,"$1,000.00"
Ana,design,2025-02-03,9,$0.30
Dee,Support,2025-02-11,14,$5.00
Cy,Platform,2025-03-04,3,$7.00

Total,,,65.5,"$1,012.60"
"""


@pytest.fixture(scope="session")
def hours():
    return frame_of(HOURS)


@pytest.fixture(scope="session")
def office(tmp_path_factory, model):
    """Three tables and some prose in one index."""
    import qarac

    folder = tmp_path_factory.mktemp("office")
    (folder / "hours.csv").write_text(HOURS)
    (folder / "stock.tsv").write_text(
        "Product\tPrice\tStock\nLamp\t30\t4\nDesk\t210\t9\nChair\t85\t0\n"
    )
    (folder / "plan.md").write_text(
        "# Plan\n\nThe Design team meets every Tuesday. The travel budget is 12,000 euros a year.\n\n"
        "| Cost | Jan | Feb | Mar | Total |\n|---|---|---|---|---|\n"
        "| Rent | 900 | 900 | 950 | 2750 |\n| Heating | 210 | 240 | 130 | 580 |\n"
    )
    index = qarac.Index(tmp_path_factory.mktemp("index"), model=model)
    index.add(folder)
    return index
