import csv
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from qarac import InputError
from qarac.cli import app


@pytest.fixture
def review(contracts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(contracts, "deals")
    Path("deals/asks.txt").write_text("Governing law\n\nRenewal\n", "utf-8-sig")

    def review(*options):
        arguments = ["review", "--in", "deals", *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    return review


def test_the_grid_is_saved_and_never_replaced_silently(review):
    options = "--questions", "deals/asks.txt", "--output", "deals/grid.csv"
    review(*options)
    with pytest.raises(InputError, match="--overwrite"):
        review(*options)
    review(*options, "--overwrite")
    with Path("deals/grid.csv").open(encoding="utf-8-sig") as file:
        rows = {row["path"]: row for row in csv.DictReader(file)}
    assert list(rows) == ["deals/nda.txt", "deals/recipe.txt", "deals/supply.txt"]
    assert "Oregon" in rows["deals/nda.txt"]["Governing law"]
    assert rows["deals/nda.txt"]["Renewal"] == "Not in this document"


def test_the_terminal_and_json_have_the_grid(review):
    options = "--questions", "deals/asks.txt", "--within", "nda.txt"
    shown = review(*options)
    assert "Oregon" in shown
    assert "1 file: 1 found, 0 unsure, 1 not in the document." in shown
    (row,) = json.loads(review(*options, "--json"))["rows"]
    assert [cell["state"] for cell in row["cells"]] == ["found", "absent"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "--questions FILE"),
        ("--questions none.txt", "can't be read"),
        ("--as poem", "no kind"),
        ("--as contract --output grid.pdf", r"\.csv or \.xlsx"),
        ("--as contract --output none/grid.csv", "folder that exists"),
    ],
)
def test_bad_input_is_explained(review, options, message):
    with pytest.raises(InputError, match=message):
        review(*options.split())
