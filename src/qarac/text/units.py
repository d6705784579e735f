"""Units and currencies as people write them, and conversion between them."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from qarac.text.lexicon import word_set
from qarac.text.numbers import CURRENCY_CODES

_TABLES = tomllib.loads(files(__package__).joinpath("units.toml").read_text("utf-8"))
_EVERYDAY: dict[str, str] = {
    word: name for name, words in _TABLES["everyday"].items() for word in words
}
_MONEY: dict[str, dict[str, float]] = _TABLES["money"]

WRITTEN = re.compile(
    rf"[ -]?((?:° ?|degrees )?(?i:{'|'.join(re.escape(word) for word in _EVERYDAY if ' ' in word)}"
    r"|%|(?:(?:square|sq|cubic) )?[^\W\d]+[²³]?(?:(?:/| per )(?:hour|second|h|s)\b)?))"
)
"""What may be a unit, after a number."""


def unit_named(written: str) -> str:
    """Return a currency's code, "%", any other unit as it is written, or "" if it is no unit."""
    name = _EVERYDAY.get(written.lower(), written)
    if name == "%" or re.fullmatch(CURRENCY_CODES, name):
        return name
    return written if written.lower() in _MONEY or _unit(written) is not None else ""


def converted(value: float, unit: str, to: str) -> float | None:
    """Return a value in another unit, or None if the two don't measure the same thing."""
    sizes = [_MONEY.get(name.lower(), {name: 1.0}) for name in (unit, to)]
    if shared := sizes[0].keys() & sizes[1].keys():
        return value * sizes[0][min(shared)] / sizes[1][min(shared)]
    ours, theirs = _unit(unit), _unit(to)
    if ours is None or theirs is None or not ours.is_compatible_with(theirs):
        return None
    return float(_registry().Quantity(value, ours).m_as(theirs))


@cache
def _unit(written: str) -> Any:
    """Read a unit by its everyday name, else as Pint does, else in lower case, as "Days" needs."""
    bare = re.sub(r"^(?:° ?|degrees )", "", written).replace("sq ", "square ")
    if not bare or bare.lower() in word_set("not_units") or re.fullmatch(CURRENCY_CODES, bare):
        return None
    registry = _registry()  # Outside the `try`, so that a broken Pint is no unknown word.
    for name in (_EVERYDAY.get(bare.lower(), bare), bare.lower()):
        try:
            unit = registry.Unit(name)
        except Exception:  # Pint parses an expression, and fails on other words in many ways.
            continue
        return unit if unit.dimensionality or "byte" in str(unit) or "bit" in str(unit) else None
    return None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
