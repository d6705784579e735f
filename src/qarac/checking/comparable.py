"""Which pairs of statements are worth judging. Manuals are full of sentences that only look opposed."""

import re

from qarac.checking.statements import Stated
from qarac.text.words import content_stems, stems

# Words that the shorter sentence has to itself. With more, it is about something else.
_MOST_OWN_WORDS = 8
_MOST_IN_ONE_SECTION = 3  # A writer who sets two sentences side by side means the contrast.

_LEANS_ON_ANOTHER = re.compile(
    r"^\W*(?:It|Its|They|Their|He|She|This|That|These|Those|Such|Similarly|Otherwise|Instead|[Tt]hen)\b"
    r"|^(?:and|but|or|If (?:this|that|so|not))\b|\b(?:is|are|does|do|will) not\.$"
    r"|\b(?:of|before|after|in|on) (?:that|those) \w|\bthe (?:former|latter)\b|^\(.*\)$"
)
_FRAGMENT = re.compile(r"[a-z][^:]*[^.!;\"'”’)\]]")
_EXAMPLE = re.compile(r"(?i)\bfor (?:example|instance)\b|\bwould (?:have|be)\b")
_POINTER = re.compile(r"(?i)\bfor (?:more|further) (?:information|details)\b")
_CONDITION = re.compile(r"\W*(?:If|Unless) [^,]*")
_IDENTIFIER = re.compile(r"[a-z]+(?:[A-Z_]|-[a-z]).*|/\w.*")
_OPENING_WORDS = 3


def may_conflict(longer: str, shorter: str) -> bool:
    """By their wording alone."""
    return _own_words(shorter, longer) <= _MOST_OWN_WORDS and not any(
        _EXAMPLE.search(text) for text in (longer, shorter)
    )


def are_comparable(longer: Stated, shorter: Stated) -> bool:
    """Where they stand."""
    if longer.is_apart_from(shorter):
        return False
    if longer.evidence.files != shorter.evidence.files:
        return True
    texts = longer.statement.text, shorter.statement.text
    places = longer.sentence.place, shorter.sentence.place
    in_one_section = places[0].heading is not None and places[0].heading == places[1].heading
    return not (
        all(place.row is not None for place in places)
        or any(map(_cannot_stand_alone, texts))
        or _condition(texts[0]) != _condition(texts[1])
        or _opens_with_its_own_name(*texts)
        or _opens_with_its_own_name(*reversed(texts))
        or (in_one_section and _own_words(texts[1], texts[0]) > _MOST_IN_ONE_SECTION)
    )


def _cannot_stand_alone(text: str) -> bool:
    return bool(
        _LEANS_ON_ANOTHER.search(text) or _POINTER.search(text) or _FRAGMENT.fullmatch(text)
    )


def _own_words(text: str, other: str) -> int:
    return len(content_stems(text) - stems(other))


def _condition(text: str) -> set[str]:
    found = _CONDITION.match(text)
    return content_stems(found[0] if found else "")


def _opens_with_its_own_name(text: str, other: str) -> bool:
    """As "The build-arch target" does beside "The build-indep target"."""
    opening = text.split()[:_OPENING_WORDS]
    return any(
        _IDENTIFIER.fullmatch(word) and word.lower() not in other.lower() for word in opening
    )
