"""The same words about the other gender. The word list is model-written."""

import re

from qarac.inference.resolver.words import is_possessive

_PEOPLE = """man/woman boy/girl gentleman/lady father/mother dad/mum daddy/mummy son/daughter
    brother/sister uncle/aunt nephew/niece husband/wife boyfriend/girlfriend grandfather/grandmother
    grandpa/grandma grandson/granddaughter stepfather/stepmother stepson/stepdaughter godfather/godmother
    widower/widow fiancé/fiancée bridegroom/bride king/queen prince/princess emperor/empress duke/duchess
    baron/baroness monk/nun actor/actress waiter/waitress hero/heroine heir/heiress landlord/landlady
    headmaster/headmistress chairman/chairwoman businessman/businesswoman policeman/policewoman
    spokesman/spokeswoman salesman/saleswoman congressman/congresswoman schoolboy/schoolgirl lad/lass"""
_OTHERS = """he/she himself/herself mr/ms sir/madam male/female males/females masculine/feminine
    men/women boys/girls gentlemen/ladies fathers/mothers sons/daughters brothers/sisters
    husbands/wives kings/queens paternal/maternal paternity/maternity"""

PEOPLE = [tuple(pair.split("/")) for pair in _PEOPLE.split()]
"""Nouns for a man, each with that for a woman."""

_PAIRS = [*PEOPLE, *(pair.split("/") for pair in _OTHERS.split())]
_OPPOSITE = {word: other for pair in _PAIRS for word, other in (pair, pair[::-1])}
_OPPOSITE |= {"him": "her", "hers": "his", "mrs": "mr", "mom": "dad"}
_GENDERED = re.compile(rf"(?i)\b(?:her|his|{'|'.join(_OPPOSITE)})\b")
_HE_OR_SHE = re.compile(r"(?i)\bs?he\b")


def has_he_or_she(text: str) -> bool:
    return bool(_HE_OR_SHE.search(text))


def swapped(text: str, end: int | None = None) -> str:
    """Swap a text's genders, up to any `end`. What follows still decides between "his" and "him"."""

    def other(match: re.Match[str]) -> str:
        word = match[0].lower()
        if word == "her":
            new = "his" if is_possessive(text, match.span()) else "him"
        elif word == "his":
            new = "her" if re.match(r"\s+[\w\"“$]", text[match.end() :][:4]) else "hers"
        else:
            new = _OPPOSITE.get(word, word)
        return new.upper() if match[0].isupper() else new.title() if match[0].istitle() else new

    return _GENDERED.sub(other, text[:end])
