"""Defined terms. A lease says "the tenant" where a claim about it says "Larkfield Bakery Ltd"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from qarac.text.lexicon import STOP_WORDS, any_of, word_set

ROLE = f"(?i:{any_of(word_set('party_roles'))})"
NAME = r"(?:\d+[A-Za-z]?,? )?[A-Z][\w'’-]*(?:(?:,? |(?<=\b[A-Z])\. | & )[A-Z\d][\w'’-]*)*"

_OPENING_LENGTH = 2500  # Characters in which a contract introduces its parties.
_DEFINITIONS = (
    re.compile(rf"(?P<name>{NAME})\.?,? \((?i:the )?(?P<term>{ROLE})\)"),
    re.compile(
        rf"(?P<name>{NAME})\.?(?:, an? [^()]{{1,200}}?)?,? ?"
        r"\([a-z ,]{0,40}[\"“](?P<term>[A-Z][\w -]{1,30})[\"”]\)"
    ),
    re.compile(rf"\b(?P<term>{ROLE}): *(?P<name>{NAME})"),
)
_NO_PARTY = re.compile(r"(?i)\b(?:date|term|period|agreement|contract|lease)$")


class Party(NamedTuple):
    name: str
    term: str


def defined_parties(text: str) -> tuple[Party, ...]:
    """Find the names for which a document's opening defines a term, as in `Acme Inc. ("Licensor")`."""
    opening = re.sub(r"(?<!\n)\n(?!\n|\w+:)", " ", text[:_OPENING_LENGTH])
    found = (match for form in _DEFINITIONS for match in form.finditer(opening))
    parties = dict.fromkeys(Party(match["name"], match["term"]) for match in found)
    return tuple(one for one in parties if len(one.name) > 2 and not _NO_PARTY.search(one.term))


def in_terms_of(parties: Sequence[Party], evidence: str, claim: str) -> str:
    """Put the document's terms in place of the claim's names, or of their first words.

    A name stays if the evidence has it too, or if another party's name begins with the same word.
    """
    firsts = [party.name.split()[0].strip(",").lower() for party in parties]
    for (name, term), first in zip(parties, firsts, strict=True):
        if firsts.count(first) == 1 and first not in STOP_WORDS and first not in evidence.lower():
            rest = "".join(rf"(?:,? {re.escape(word.strip(','))})?" for word in name.split()[1:])
            written = rf"(?<!\w)(?i:the )?(?=[A-Z\d])(?i:{re.escape(first)}{rest})(?!\w| [A-Z])"
            claim = re.sub(written, f"the {term}", claim)
    return claim
