"""Checks of what callers pass in, so that every refusal is worded alike."""

from qarac.errors import InputError


def checked_fraction(name: str, value: float) -> float:
    if not 0 <= value <= 1:
        raise InputError(f"The {name} must be from 0 to 1, not {value}")
    return value


def checked_line(name: str, text: str, limit: int, advice: str = "") -> str:
    """Return typed text with single spaces, and without anything that UTF-8 or SQLite can't hold."""
    if len(text) > limit:
        raise InputError(
            f"The {name} has {len(text):,} characters, and the limit is {limit:,}{advice}"
        )
    if line := " ".join(text.encode(errors="replace").decode().replace("\0", " ").split()):
        return line
    raise InputError(f"The {name} is empty")


def checked_statement(name: str, text: str, limit: int, advice: str = "") -> str:
    """Clean a text as `checked_line` does, and treat one of punctuation alone as empty."""
    return checked_line(name, text if any(map(str.isalnum, text)) else "", limit, advice)
