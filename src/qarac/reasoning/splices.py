"""A conclusion as the start of one premise joined to the end of the other."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from qarac.aliases import Span
from qarac.text.lexicon import LISTS, any_of, word_set
from qarac.text.words import stems

SINGULAR, PLURAL, NOT, NO = "<singular>", "<plural>", "<not>", "<no>"
LINKING_WORDS = ("is", "are", "can", "may", "will", "has", "have", "of", "to", "and")
LINKS = ("", SINGULAR, PLURAL, NOT, NO, *LINKING_WORDS)
"""How two spans are joined: directly, with the verb changed or denied, under "No", or by a word."""

_WORD = re.compile(r"\w+(?:[-'’.,/]\w+)*%?|[^\w\s.!?]")
_IRREGULAR = {"are": "is", "have": "has", "were": "was", "do": "does", "don't": "doesn't"}
_NUMBERS = dict.fromkeys(("is", "was", "has"), SINGULAR)
_NUMBERS |= dict.fromkeys(("are", "were", "have"), PLURAL)
_MODALS = word_set("modals")
_NO_PRESENT_VERB = re.compile(rf"\w+(?:ed|ly|ing)|\w?ould|{any_of(word_set('not_present_verbs'))}")
_ADJECTIVE = r"(?P<adjective>(?!\w+(?:ed|ing|ly) |(?:the|not|for|from|with|like) )[a-z]{3,} )?"
_PLURAL_NOUN = re.compile(rf"are {_ADJECTIVE}(?P<noun>[a-z]+[^isu]s)")
_SINGULAR_NOUN = re.compile(rf"is an? {_ADJECTIVE}(?P<noun>[a-z]+(?<!man))")
_EVERY = re.compile(r"(?i)(?:all|every|an?) ")
_COPULA = re.compile(r" (?:is|are)(?: an?)?$")
_COMMON = re.compile(r"An?|The|All|Some|No|Every|Most|Many|It|They|There|People|[A-Z][a-z]{2,}ing")


@dataclass(frozen=True, slots=True)
class Splice:
    """A conclusion that joins `head`, a span of premise number `first`, to `tail`, a span of the other."""

    first: int
    head: Span
    tail: Span
    link: str = ""

    def agreeing(self, premises: tuple[str, str]) -> "Splice":
        """Return the splice with the tail's verb agreeing in number with the head's, where that shows."""
        splice = self._cut_before_the_copula(premises)
        if splice.link == NO and not _EVERY.match(premises[splice.first], splice.head[0]):
            splice = replace(splice, link=NOT)
        number = splice._number(premises)
        is_bare_verb = not splice.link and splice._opens_with_a_verb(premises)
        is_verb = is_bare_verb or splice.link in (SINGULAR, PLURAL)
        return replace(splice, link=number) if number and is_verb else splice

    def text(self, premises: tuple[str, str]) -> str:
        head = premises[self.first][slice(*self.head)]
        tail = premises[1 - self.first][slice(*self.tail)]
        opening = tail.split()[0]
        if self.tail[0] == 0 and (_COMMON.fullmatch(opening) or opening.lower() in head.split()):
            tail = tail[0].lower() + tail[1:]
        if self.link == NO:
            head = "No " + re.sub(r"(?i)^(all|every|an?) ", "", head[0].lower() + head[1:])
        tail = linked(self.link, _with_agreeing_noun(self.link, tail))
        if self.link == NOT and self._number(premises) == PLURAL:
            tail = linked(PLURAL, tail)
        return as_sentence(f"{head} {tail}")

    def _cut_before_the_copula(self, premises: tuple[str, str]) -> "Splice":
        """Give the tail its own "is" or "are" back, where both premises say what something is."""
        first, second = premises[self.first], premises[1 - self.first]
        ending = _COPULA.search(first, self.head[0], self.head[1])
        opening = _COPULA.search(second, 0, max(self.tail[0] - 1, 0))
        is_bare = self.link in ("", "is", "are") and self._number(premises)
        if not opening or not ((ending and not self.link) or is_bare):
            return self
        head = self.head[0], ending.start() if ending else self.head[1]
        return Splice(self.first, head, (opening.start() + 1, self.tail[1]))

    def _number(self, premises: tuple[str, str]) -> str | None:
        return _NUMBERS.get("".join(words(premises[self.first][self.head[1] :])[:1]))

    def _opens_with_a_verb(self, premises: tuple[str, str]) -> bool:
        """Whether the tail starts with a verb, as it does if only the premises' shared term precedes it."""
        other = premises[1 - self.first]
        verb = other[slice(*self.tail)].split()[0]
        subject = stems(other[: self.tail[0]]) - stems(LISTS["universals"])
        is_shared = bool(subject) and subject <= stems(premises[self.first][self.head[1] :])
        shows_number = other[: self.tail[0]].endswith("s ") != verb.endswith("s")
        is_present = verb.isalpha() and verb.islower() and not _NO_PRESENT_VERB.fullmatch(verb)
        return verb in _NUMBERS or (is_shared and shows_number and is_present)


def linked(link: str, tail: str) -> str:
    verb, space, rest = tail.partition(" ")
    if link == NOT:
        form = singular(_plural(verb))
        verb = f"{form} not" if form in ("is", "was", *_MODALS) else f"does not {_plural(verb)}"
    elif link in (SINGULAR, PLURAL):
        verb = singular(_plural(verb)) if link == SINGULAR else _plural(verb)
    elif link in LINKING_WORDS:
        verb = f"{link} {verb}"
    return verb + space + rest


def _with_agreeing_noun(link: str, tail: str) -> str:
    """Match the noun to the link's number: "are mammals" or "is a mammal". Nouns take an s as verbs do."""
    if link == SINGULAR and (found := _PLURAL_NOUN.fullmatch(tail)):
        noun = f"{found['adjective'] or ''}{_plural(found['noun'])}"
        return f"are {'an' if re.match('[aeio]|u[mnr][^i]', noun) else 'a'} {noun}"
    if link == PLURAL and (found := _SINGULAR_NOUN.fullmatch(tail)):
        return f"is {found['adjective'] or ''}{singular(found['noun'])}"
    return tail


def singular(verb: str) -> str:
    """Return the form of a verb that follows "it"."""
    if verb in _IRREGULAR or verb in _MODALS:
        return _IRREGULAR.get(verb, verb)
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(s|sh|ch|x|o)$", verb) else "s")


def as_sentence(text: str) -> str:
    text = re.sub(r" ([,;:)])", r"\1", " ".join(text.split())).strip(" ,;:.")
    return f"{text[:1].upper()}{text[1:]}."


def word_spans(text: str) -> list[Span]:
    return [word.span() for word in _WORD.finditer(text)]


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def overlap(first: list[str], second: list[str]) -> float:
    """Return the F1 of two texts' words and pairs of words, from 0 to 1."""
    mine, theirs = (Counter([*text, *pairwise(["", *text, ""])]) for text in (first, second))
    return 2 * (mine & theirs).total() / (mine.total() + theirs.total())


def _plural(verb: str) -> str:
    if verb.endswith("ss"):
        return verb
    stems = (*_IRREGULAR, verb[:-3] + "y" if len(verb) > 4 else "", verb[:-1], verb[:-2])
    return next((stem for stem in stems if stem and singular(stem) == verb), verb)
