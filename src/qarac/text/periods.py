"""Reads periods that count from today, such as "last quarter"."""

import os
import re
from datetime import date

from dateutil.relativedelta import relativedelta

from qarac.errors import InputError
from qarac.text.dates import MONTHS

# "The last month" of a season is its final one, and not the one before this.
_RELATIVE = re.compile(
    r"(?i)(?<!the )(?<!his )(?<!her )(?<!its )\b(last|this|next) (month|quarter|year)\b"
)
_STEPS = {"last": -1, "this": 0, "next": 1}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


def today() -> date:
    """Return the date in `QARAC_TODAY`, or else the system's."""
    chosen = os.environ.get("QARAC_TODAY")
    try:
        return date.fromisoformat(chosen) if chosen else date.today()
    except ValueError as error:
        raise InputError(
            f"QARAC_TODAY must be a date such as 2025-06-30, not {chosen!r}"
        ) from error


def with_absolute_periods(text: str) -> str:
    """Write each relative period as a calendar one, such as "Q2 2025"."""

    def absolute(found: re.Match[str]) -> str:
        step, unit = found[1].lower(), found[2].lower()
        day = today() + relativedelta(months=_STEPS[step] * _MONTHS_IN[unit])
        part = {"month": MONTHS[day.month - 1].title(), "quarter": f"Q{(day.month + 2) // 3}"}
        return f"{part.get(unit, '')} {day.year}".strip()

    return _RELATIVE.sub(absolute, text)
