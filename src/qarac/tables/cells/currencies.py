"""Finds the currency of each row's amounts, so that different ones are never added together."""

import re
from collections.abc import Collection, Iterator, Sequence

from qarac.tables.cells.columns import Column, Kind
from qarac.text.numbers import CURRENCY

_NAME = re.compile(r"(?i)\b(?:currency|curr?|ccy)\b")


def own_currencies(columns: Sequence[Column]) -> Iterator[Column]:
    """Derive a column of currencies from each column whose cells name several."""
    for at, column in enumerate(columns):
        if len(units := set(column.units) - {""}) > 1 and all(map(_is_currency, units)):
            yield Column(
                "Currency", Kind.TEXT, column.units, [None] * len(column.units), part_of=at
            )


def currency_columns(
    columns: Sequence[Column], totals: Collection[int]
) -> Iterator[tuple[int, int]]:
    """Pair each column of money with the column of its currencies. "Amount GBP" needs none."""
    for at, names in enumerate(columns):
        values = [text for code, text in names.values.items() if code not in totals]
        if (
            not values
            or names.is_amount
            or not (_NAME.search(names.name) or all(map(_is_currency, values)))
        ):
            continue
        if names.part_of is not None:
            yield names.part_of, at
            continue
        for place, column in enumerate(columns):
            has_its_own = column.units or re.search(rf"{CURRENCY}|(?i:rate)", column.name)
            is_money = column.grain != "whole" or abs(place - at) == 1
            if column.kind is Kind.NUMBER and is_money and not has_its_own:
                yield place, at


def _is_currency(text: str) -> bool:
    return bool(re.fullmatch(CURRENCY, text))
