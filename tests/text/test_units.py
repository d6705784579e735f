import sys

import pytest

from qarac.text import units


def test_a_broken_pint_is_not_taken_for_an_unknown_unit(monkeypatch):
    monkeypatch.setitem(sys.modules, "pint", None)
    units._registry.cache_clear()
    units._unit.cache_clear()
    with pytest.raises(ImportError):
        units.unit_named("furlongs")
