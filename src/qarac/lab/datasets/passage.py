"""What patterns can tell about the phrases of one text: their other mentions, and their pronouns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from qarac.aliases import Span
from qarac.lab.datasets import phrases
from qarac.lab.datasets.phrases import NAME, Subject

_ARTICLE = re.compile(r"^(?:the|an?) ")
_PLURAL = re.compile(r" and |[^sui]s$(?<!series)(?<!species)|\b(?:people|children|men|women)$")
_MAY_BE_A_PERSON = re.compile(r"(?:er|or|man|ist|wife|son|king|queen|^(?i:his|her) .* [A-Z]\w+)$")
_PERSONAL = re.compile(r"\b(?:he|she|his|her|him|born|who)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Passage:
    """A text, with "he" or "she" for first names in general and for the `people` known to be in it."""

    text: str
    genders: Mapping[str, str]
    people: Mapping[str, str]

    @cached_property
    def subjects(self) -> list[Subject | None]:
        return phrases.subjects(self.text)

    @cached_property
    def nouns(self) -> dict[Span, str]:
        """Each common noun phrase, with its head."""
        found = phrases.COMMON.finditer(self.text)
        return {match.span(): match[0].split()[-1].lower() for match in found}

    @cached_property
    def names(self) -> list[Span]:
        """Each run of capitalised words, with its "the"."""
        spans = (match.span() for match in NAME.finditer(self.text))
        articles = ("the ", "The ")
        return [(start - 4 * self.text.endswith(articles, 0, start), end) for start, end in spans]

    def defined_as(self, noun: str, before: int) -> Span | None:
        """Find the subject of an earlier sentence such as "Metropolis is a silent film", for "film"."""
        definition = re.compile(rf" (?:is|was|are) (?:an?|the) (?:[\w-]+ ){{0,6}}{noun}\b")
        for subject in filter(None, self.subjects):
            end = min(before, subject.sentence[1])
            if subject.verb and definition.search(self.text, subject.span[1], end):
                return subject.span
        return None

    def mentions(self, span: Span) -> list[Span]:
        """Find a phrase's mentions: the forms of a name, what "the film" stands for, or exact repeats."""
        phrase = self.text[slice(*span)]
        if self.gender(phrase):
            return phrases.mentions(phrase, self.text) or [span]
        if self.is_lone_noun(span):
            if defined := self.defined_as(self.nouns[span], span[0]):
                return self.mentions(defined)
            return [other for other, head in self.nouns.items() if head == self.nouns[span]]
        subjects = (subject.span for subject in self.subjects if subject)
        whole = {span, *self.names, *self.nouns, *subjects}
        return sorted(other for other in whole if self._core(other) == self._core(span))

    def is_lone_noun(self, span: Span) -> bool:
        """Whether a phrase is like "the film" or "films", which may repeat a longer one."""
        modifiers = self.text[slice(*span)].lower().split()[:-1]
        return span in self.nouns and set(modifiers) <= {"the", "this", "these"}

    def gender(self, name: str) -> str | None:
        if not NAME.fullmatch(name):
            return None
        forms = [self.text[slice(*span)] for span in phrases.mentions(name, self.text)]
        found = {self.people.get(form) or self.genders.get(form.split()[0]) for form in forms}
        found.discard(None)
        return found.pop() if len(found) == 1 else None

    def kind(self, span: Span, verb: str | None = None) -> str | None:
        """Return the pronoun that fits a phrase, where that is clear."""
        phrase = self.text[slice(*span)]
        verb = next((s.verb for s in self.subjects if s and s.span == span), verb)
        if verb in ("are", "were", "have"):
            return "they"
        if NAME.fullmatch(phrase):
            is_place = re.search(rf" in {re.escape(phrase)}[,.]", self.text)
            is_thing = is_place or not _PERSONAL.search(self.text)
            return self.gender(phrase) or ("it" if is_thing else None)
        head = phrase.partition(" of ")[0]
        if verb not in ("is", "was", "has") and _PLURAL.search(head):
            return "they"
        return None if _PERSONAL.search(self.text) and _MAY_BE_A_PERSON.search(head) else "it"

    def _core(self, span: Span) -> str:
        return _ARTICLE.sub("", self.text[slice(*span)].lower())
