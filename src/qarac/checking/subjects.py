"""Whom and when a document is about. Two leases, or two years' reports, may differ without conflict."""

import re
from dataclasses import dataclass, replace

from qarac.checking.parties import NAME, ROLE, Party, defined_parties

_OPENING_LENGTH = 800  # Characters in which a document says what it is.
_PERIOD = re.compile(r"(?<![\d.])(?:19|20)\d\d(?!\d)|(?<![A-Za-z])[QH][1-4](?!\d)")
_REPORTED = re.compile(r"(?i)\b(?:year end(?:ed|ing)|(?:fiscal|financial) year)[^.\n]{1,24}")
_AGREEMENT = re.compile(
    r"(?i:\bthis\s+(?:\w+\s+){0,3}(?:agreement|contract|lease|licen[cs]e)\b)|\bAGREEMENT\b|\bWHEREAS\b"
)
_WORK = re.compile(r" [-–—|·] ([^-–—|·]+ [^-–—|·]+)$")
_PARTIES = (
    re.compile(rf"(?m)\b{ROLE}s?(?:: *|, | is )(?:(?:Mr|Mrs|Ms|Dr)\. )?({NAME})"),
    re.compile(rf"({NAME}),? \(\W?(?i:the )?\W?{ROLE}\W?\)"),
    re.compile(
        r"(?i:agreement|contract|lease|tenancy|licen[cs]e)\b[^.]{0,80}?\bbetween "
        rf"({NAME})(?:[^.]{{0,80}}? and ({NAME}))?"
    ),
    re.compile(
        r"(?i:lease|tenancy)\b[^.\n]{0,30}?(?::|,| for| of| at) "
        rf"((?:Flat|Apartment|Unit) \w+|(?=\d){NAME})"
    ),
)


@dataclass(frozen=True, slots=True)
class Subject:
    """The period and the parties that a document is about. A field is empty if the document doesn't say.

    Attributes:
        period: The years and quarters in its name, title or heading.
        parties: The people, firms and premises that its opening names by their role.
        terms: The parties for which it defines a term.
        is_agreement: It calls itself one. Its terms then bind only its own parties.
        work: The manual or site of which it is a page, if its title ends with that one's name.
    """

    period: frozenset[str] = frozenset()
    parties: tuple[str, ...] = ()
    terms: tuple[Party, ...] = ()
    is_agreement: bool = False
    work: str = ""

    def under(self, heading: str | None) -> "Subject":
        return replace(self, period=periods(heading or "") or self.period)

    def is_another_agreement(self, other: "Subject") -> bool:
        """Whether both are agreements, and aren't known to be between the same two parties."""
        mine, theirs = (
            {name.casefold() for name in (*side.parties, *(one.name for one in side.terms))}
            for side in (self, other)
        )
        return self.is_agreement and other.is_agreement and len(mine & theirs) < 2

    def is_apart_from(self, other: "Subject") -> bool:
        mine, theirs = (set(map(str.casefold, subject.parties)) for subject in (self, other))
        return _diverge(mine, theirs) or _diverge(set(self.period), set(other.period))


def subject_of(name: str, title: str, text: str) -> Subject:
    """Find a document's subject from its file's name, its title and its text."""
    opening = text[:_OPENING_LENGTH]
    reported = " ".join(_REPORTED.findall(opening)[:1])
    matches = (match for form in _PARTIES for match in form.finditer(opening))
    parties = dict.fromkeys(party for match in matches for party in match.groups() if party)
    period = periods(title) or periods(name) or periods(reported)
    work = _WORK.search(title)
    is_agreement = bool(_AGREEMENT.search(text))
    return Subject(
        period, tuple(parties), defined_parties(text), is_agreement, work[1] if work else ""
    )


def periods(text: str) -> frozenset[str]:
    return frozenset(_PERIOD.findall(text))


def _diverge(first: set[str], second: set[str]) -> bool:
    return bool(first - second and second - first)
