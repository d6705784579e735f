import sys
import warnings
from typing import NamedTuple

import pytest

from qarac.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs the `qarac` command in this process, in a scratch folder with its own default index."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QARAC_INDEX", str(tmp_path / "index"))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["qarac", *map(str, arguments)])
        capsys.readouterr()
        with warnings.catch_warnings(), pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
