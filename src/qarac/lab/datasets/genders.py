"""Counterfactual rows: the same rows about the other gender."""

from dataclasses import replace
from typing import TypeVar

from qarac.aliases import Span
from qarac.inference.resolver.genders import swapped
from qarac.lab.datasets.rows import Counterparts, Instructed, Pronoun, Read, Row

R = TypeVar("R", bound=Row)

_LABELS = ("label", "origin")


def counterfactual(row: R) -> R | None:
    """Swap a row's genders. Return None if nothing changes, or a pronoun would not fit its name."""
    if isinstance(row, Pronoun):
        return _with_spans(row)
    if isinstance(row, Read | Instructed | Counterparts):  # Offsets or columns would go astray.
        return None
    texts = {name: _each(value) for name, value in vars(row).items() if name not in _LABELS}
    return None if (other := replace(row, **texts)) == row else other


def _each(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_each, value))
    return swapped(value) if isinstance(value, str) else value


def _with_spans(row: R) -> R | None:
    assert isinstance(row, Pronoun)

    def moved(span: Span) -> Span:
        return len(swapped(row.text, span[0])), len(swapped(row.text, span[1]))

    names = (row.text[slice(*span)].split()[-1].istitle() for span in row.antecedents)
    if any(names) or swapped(row.text) == row.text:
        return None
    spans = tuple(map(moved, row.antecedents))
    return replace(row, text=swapped(row.text), pronoun=moved(row.pronoun), antecedents=spans)
