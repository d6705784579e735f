"""Which pairs of statements are worth judging. Manuals are full of sentences that only look opposed."""

import re

from qarac.checking.statements import Stated
from qarac.text.words import content_stems, stems

# Content words that only the shorter sentence has. With more, it is about something else.
_MAX_UNSHARED = 8
_MAX_UNSHARED_IN_SECTION = 3  # A writer who sets two sentences side by side means the contrast.

_NEEDS_CONTEXT = re.compile(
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
    """Whether two sentences could contradict each other, going by their wording alone."""
    has_example = _EXAMPLE.search(longer) or _EXAMPLE.search(shorter)
    return not has_example and _count_unshared(shorter, longer) <= _MAX_UNSHARED


def are_comparable(longer: Stated, shorter: Stated) -> bool:
    """Whether two statements could contradict each other, given their subjects and their places."""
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
        or (in_one_section and _count_unshared(texts[1], texts[0]) > _MAX_UNSHARED_IN_SECTION)
    )


def _cannot_stand_alone(text: str) -> bool:
    return bool(_NEEDS_CONTEXT.search(text) or _POINTER.search(text) or _FRAGMENT.fullmatch(text))


def _count_unshared(text: str, other: str) -> int:
    return len(content_stems(text) - stems(other))


def _condition(text: str) -> set[str]:
    found = _CONDITION.match(text)
    return content_stems(found[0] if found else "")


def _opens_with_its_own_name(text: str, other: str) -> bool:
    """Whether a text opens with an identifier that the other lacks, as in "The build-arch target"."""
    identifiers = filter(_IDENTIFIER.fullmatch, text.split()[:_OPENING_WORDS])
    return any(word.lower() not in other.lower() for word in identifiers)
