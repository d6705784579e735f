"""Names and noun phrases, found by pattern. They are right often enough to train on."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from qarac.aliases import Span
from qarac.text import lexicon
from qarac.text.lexicon import AUXILIARIES, CONJUNCTIONS, DETERMINERS, PREPOSITIONS
from qarac.text.sentences import sentence_spans

_NOT_FUNCTION = rf"(?!(?i:{lexicon.any_of(lexicon.FUNCTION_WORDS)})(?![\w.-]))"
_CAPITALISED = rf"{_NOT_FUNCTION}(?:[A-Z]\.|(?:Mrs?|Dr|St)\.|(?:O')?[A-ZÀ-Ý][\w*-]+)"
_NAME = rf"{_CAPITALISED}(?: (?:(?:de|van|von|la|del|bin) )?{_CAPITALISED})*"
_WORD = rf"{_NOT_FUNCTION}\w[\w-]*(?:'s)?"
_ASIDE = r"(?: ?[(\[](?:[^()\[\]]|[(\[][^()\[\]]*[)\]])*[)\]]){0,2}(?: ?,[^.;]{3,120}?,|,)?"
_ADVERB = r"(?: (?:also|then|later|now|often|still|first|[a-z]+ly))?"
_VERB = (
    rf"{AUXILIARIES}|[a-z]{{2,}}[^e\W]ed|became|began|won|took|made|went|wrote|came|gave|left|led|"
    "grew|said|consists?|contains?|includes?|refers?|uses|provides?|occurs?|lies|stars|follows|"
    "takes|tells|features|means|describes|serves|plays|holds|remains|met|lost|saw|ran|held"
)
_FRONTED = rf"(?:(?i:{PREPOSITIONS}|however|today|later)\b[^,.;]{{0,40}}, )?"
_NOUN_PHRASE = (
    rf"(?:(?i:{DETERMINERS}|his|her|its|their) )?{_WORD}(?: {_WORD}){{0,4}}?"
    rf"(?: (?:of|and) (?:the )?{_WORD}(?: {_WORD}){{0,2}}?)?"
)
_END = rf"(?=['’]s\b|\s*[.,;:)]| (?:{_VERB}|{PREPOSITIONS}|{CONJUNCTIONS})\b)(?! of\b)"

NAME = re.compile(rf"(?<![\w-]){_NAME}")
ENDS_PHRASE = re.compile(_END)
VERB = re.compile(rf"{_ADVERB} (?P<verb>{_VERB})\b")
COMMON = re.compile(
    rf"\b(?:(?i:an?|the|this|these)(?: {_WORD}){{0,3}}? {_NOT_FUNCTION}[a-z]{{3,}}|"
    rf"(?:(?!\w+(?:ed|ing|s)\b){_WORD} )?{_NOT_FUNCTION}\w[a-z]+[^sui\W]s){_END}"
)
"""A phrase that ends in a common noun: "a small car", or a bare plural such as "small cars"."""

_SUBJECT = re.compile(
    rf"{_FRONTED}(?!\w+ly\b[ ,] ?\w+ed\b)(?:(?P<pronoun>(?i:he|she|it|they))\b|"
    rf"(?:[\"“] ?(?P<title>[^\"”]{{2,50}}?) ?[\"”]|(?P<phrase>{_NOUN_PHRASE}))"
    rf"{_ASIDE}{_ADVERB} (?P<verb>{_VERB})\b)"
)
_DEFINED = re.compile(
    rf"(?=(?:The|An?) |{_WORD})(?P<phrase>[^\s,;(]+(?: (?!that|which|who|is|was)[^\s,;(]+){{0,8}}?)"
    rf"{_ASIDE} (?P<verb>is|was|are|were) (?:an?|the|one) "
)


@dataclass(frozen=True)
class Subject:
    """What opens a sentence: a pronoun, or a phrase with its verb."""

    sentence: Span
    span: Span
    verb: str | None


def sentences_of(text: str) -> list[str]:
    """Split a text into sentences, each with single spaces between its words."""
    return [" ".join(text[start:end].split()) for start, end in sentence_spans(text)]


def subjects(text: str) -> list[Subject | None]:
    """Find the subject of each sentence, or None where no pattern fits."""
    found: list[Subject | None] = []
    for sentence in sentence_spans(text):
        if match := _SUBJECT.match(text, *sentence) or _DEFINED.match(text, *sentence):
            group = next(name for name in ("phrase", "title", "pronoun") if match[name])
            found.append(Subject(sentence, match.span(group), match["verb"]))
        else:
            found.append(None)
    return found


def mentions(name: str, text: str) -> list[Span]:
    """Find every name in the text that equals this one, or begins or ends it, or the other way round."""

    def within(short: str, long: str) -> bool:
        return short == long or long.startswith(f"{short} ") or long.endswith(f" {short}")

    found = NAME.finditer(text)
    return [match.span() for match in found if within(match[0], name) or within(name, match[0])]


def given_names(people: Iterable[tuple[str, str]]) -> dict[str, str]:
    """From full names with "he" or "she", find the first names that clearly take one of the two."""
    counts = Counter((name.split()[0], pronoun) for name, pronoun in people if " " in name)
    return {
        name: pronoun
        for (name, pronoun), count in counts.items()
        if name.isalpha() and count > 3 * counts[name, "she" if pronoun == "he" else "he"]
    }
