"""Generated coreference rows: a repeated mention turned into a pronoun, or a real one labelled by rule."""

import re
from collections.abc import Iterator, Sequence

from qarac.aliases import Span
from qarac.inference.resolver.words import opens_sentence, pronoun_spans
from qarac.lab.datasets.passage import Passage
from qarac.lab.datasets.phrases import ENDS_PHRASE, NAME, VERB, Subject
from qarac.lab.datasets.rows import Pronoun
from qarac.text.lexicon import AUXILIARIES, DETERMINERS, PREPOSITIONS

FORMS = {
    "he": ("he", "him", "his"),
    "she": ("she", "her", "her"),
    "it": ("it", "it", "its"),
    "they": ("they", "them", "their"),
}

_MAX_DISTANCE = 360  # Characters from the last mention, beyond which no writer would use a pronoun.
_PEOPLE = {"He": "he", "She": "she"}
_POSSESSIVE = re.compile(r"['’]s\b|(?<=s)['’](?= )")
_BEFORE_OBJECT = re.compile(rf"\b(?:{PREPOSITIONS}|[a-z]+ed|[a-z]+ing) $")
_BEFORE_SUBJECT = re.compile(r"(?:,|\b(?i:and|but|that|when|where|while|because|although|if|as)) $")
_CONJOINED = re.compile(rf",? (?:and|but)(?={VERB.pattern})")
_MODIFIER = re.compile(
    rf",? (?P<relative>which|who|that)(?={VERB.pattern})|,?(?= [a-z]+ed (?:by|in|on|as|for) )"
)
_OWNED = re.compile(r"\b[Tt]he ((?:[a-z]+ )?[a-z]+) of $")
_CLAUSE = re.compile(r"\b(?:that|which|who|when|where|he|she|it|they)\b|;")
_MISMATCHES = {("who", "it"), ("which", "he"), ("which", "she")}
_PLEONASTIC = re.compile(
    r"[Ii]t(?: \w+){0,2} (?:is|was|be|been|became|becomes)(?: not| also| \w+ly)? (?:(?:\w+ed|\w+ble|"
    r"known|said|thought|clear|unclear|likely|true|shown|found) (?:that|whether)|(?:\w+ble|important|"
    r"necessary|difficult|easy|hard|common|illegal|customary|better|best|time) (?:to|for)|until)\b|"
    r"[Ii]t (?:seems|appears|turns out|turned out|follows) that\b|"
    r"it (?:possible|impossible|difficult|easier|easy|harder|clear|necessary) (?:to|for|that)\b"
)
_OPENINGS = (
    "It is known that",
    "It is widely believed that",
    "It has been said that",
    "It seems that",
    "It was reported that",
    "It is important to note that",
    "It is likely that",
    "It turns out that",
    "It is not clear whether",
)


def generated(passage: Passage) -> Iterator[Pronoun]:
    repeats = _repeated_names, _repeated_nouns, _repeated_subjects
    for rule in (*repeats, _split_verbs, _split_modifiers, _continued, _pleonastic):
        yield from rule(passage)


def _repeated_names(passage: Passage) -> Iterator[Pronoun]:
    """Replace repeated names, as WikiCREM does: "Ada met Tom. Tom smiled" gives "He smiled"."""
    text = passage.text
    for span in passage.names:
        if text.count(text[slice(*span)].split()[-1]) > 1 and (kind := passage.kind(span)):
            yield from _replaced(text, span, kind, passage.mentions(span))


def _repeated_nouns(passage: Passage) -> Iterator[Pronoun]:
    """Replace "the film" with "it", after "a silent film" or "Metropolis is a silent film"."""
    for span in filter(passage.is_lone_noun, passage.nouns):
        if kind := passage.kind(span):
            yield from _replaced(passage.text, span, kind, passage.mentions(span))


def _repeated_subjects(passage: Passage) -> Iterator[Pronoun]:
    for subject in filter(None, passage.subjects):
        if subject.verb and (kind := passage.kind(subject.span, subject.verb)):
            yield from _replaced(passage.text, subject.span, kind, passage.mentions(subject.span))


def _split_verbs(passage: Passage) -> Iterator[Pronoun]:
    """Cut a sentence at its second verb: "Bees fly and can sting" gives "They can sting"."""
    for joint in _CONJOINED.finditer(passage.text):
        subject = _subject_of(joint, passage)
        if subject and (kind := passage.kind(subject.span, subject.verb)):
            yield _cut(passage.text, joint.span(), kind, "", passage.mentions(subject.span))


def _split_modifiers(passage: Passage) -> Iterator[Pronoun]:
    """Cut a sentence after a noun: "Jaws is a film made by" gives "It was made by".

    A real "it" seldom refers to the noun just before it, so that is left to "he", "she" and "they".
    """
    text, subjects = passage.text, [subject for subject in passage.subjects if subject]
    for span in (*passage.nouns, *passage.names):
        joint = _MODIFIER.match(text, span[1])
        if joint and any(s.span[1] < span[0] < s.sentence[1] for s in subjects):
            defined = span in passage.nouns and passage.defined_as(passage.nouns[span], span[1])
            kind = passage.kind(defined or span, joint["verb"])
            fits = (joint["relative"], kind) not in _MISMATCHES
            if kind and fits and (defined or (joint["relative"] and kind != "it")):
                verb = "" if joint["relative"] else " were" if kind == "they" else " was"
                yield _cut(text, joint.span(), kind, verb, passage.mentions(defined or span))


def _continued(passage: Passage) -> Iterator[Pronoun]:
    """Label a pronoun that opens a sentence, and a possessive after it, with the last subject."""
    text, pronouns = passage.text, pronoun_spans(passage.text)
    kind: str | None = None
    topic: list[Span] = []
    for number, subject in enumerate(passage.subjects):
        if subject is None:
            kind = None
            continue
        phrase = text[slice(*subject.span)]
        if subject.verb:
            kind, topic = passage.kind(subject.span, subject.verb), passage.mentions(subject.span)
            following = passage.subjects[number + 1 : number + 2]
            if kind is None and NAME.fullmatch(phrase) and following and following[0]:
                kind = _PEOPLE.get(text[slice(*following[0].span)])
        elif _PLEONASTIC.match(text, subject.span[0]):
            kind = None
        elif subject.span[0] == 0:
            kind, topic = phrase.lower(), []
        elif kind != phrase.lower():
            kind = None
        if kind is None:
            continue
        for start, end in pronouns:
            word = text[start:end].lower()
            between = text[subject.span[1] : start]
            is_subject = (start, end) == subject.span or (
                subject.span[1] < start < subject.sentence[1]
                and word in (FORMS[kind][0], FORMS[kind][2])
                and not _PLEONASTIC.match(text, start)
                and not _has_rival(between, kind)
            )
            next_opens = start == subject.sentence[1] + 1 and word == FORMS[kind][2]
            if is_subject or next_opens:
                yield Pronoun(text, (start, end), tuple(sorted(set(topic))), generated=True)


def _pleonastic(passage: Passage) -> Iterator[Pronoun]:
    """Find the "it" of "it is clear that", and put another before the text's last sentence."""
    text = passage.text
    for pronoun in pronoun_spans(text):
        if _PLEONASTIC.match(text, pronoun[0]):
            yield Pronoun(text, pronoun, (), generated=True)
    last = passage.subjects[-1] if passage.subjects else None
    if last and re.match(rf"(?i:{DETERMINERS}) ", rest := text[last.sentence[0] :]):
        start, opening = last.sentence[0], _OPENINGS[len(text) % len(_OPENINGS)]
        changed = f"{text[:start]}{opening} {rest[0].lower()}{rest[1:]}"
        yield Pronoun(changed, (start, start + 2), (), generated=True)


def _subject_of(joint: re.Match[str], passage: Passage) -> Subject | None:
    """Find the subject that the verb after "and" shares. After "is", a verb in -ed is a participle."""
    for subject in filter(None, passage.subjects):
        if subject.verb and subject.span[1] < joint.start() < subject.sentence[1]:
            is_participle = subject.verb in AUXILIARIES.split("|") and joint["verb"].endswith("ed")
            is_inner = _CLAUSE.search(passage.text, subject.span[1], joint.start())
            return None if is_participle or is_inner else subject
    return None


def _has_rival(words: str, kind: str) -> bool:
    """Whether something else in these words might be what the pronoun refers to."""
    if kind in ("he", "she"):
        return bool(NAME.search(words))
    return len(words.split()) > 16 or bool(_CLAUSE.search(words))


def _cut(text: str, joint: Span, kind: str, verb: str, mentions: Sequence[Span]) -> Pronoun:
    """Put a full stop and a pronoun in the place of the joint."""
    start, end = joint
    earlier = tuple(sorted({mention for mention in mentions if mention[1] <= start}))
    changed = f"{text[:start]}. {kind.title()}{verb}{text[end:]}"
    return Pronoun(changed, (start + 2, start + 2 + len(kind)), earlier, generated=True)


def _replaced(text: str, span: Span, kind: str, mentions: Sequence[Span]) -> Iterator[Pronoun]:
    """Replace a mention with a pronoun, if one would stand there and an earlier mention is near."""
    start, end = span
    subject, target, possessive = FORMS[kind]
    before, owned = text[max(0, start - 40) : start], ""
    if marker := _POSSESSIVE.match(text, end):
        word, end = possessive, marker.end()
    elif (owner := _OWNED.search(before)) and ENDS_PHRASE.match(text, end):
        word, owned, start = possessive, f" {owner[1]}", start - len(owner[0])
    elif (opens_sentence(text, start) or _BEFORE_SUBJECT.search(before)) and VERB.match(text, end):
        word = subject
    elif _BEFORE_OBJECT.search(before) and ENDS_PHRASE.match(text, end):
        if kind == "it" and before.endswith((" of ", " in ", " at ")):
            return
        word = target
    else:
        return
    opens = opens_sentence(text, start)
    earlier = {mention for mention in mentions if mention[1] <= start}
    reach = _MAX_DISTANCE if kind in ("he", "she") or opens else _MAX_DISTANCE // 3
    if any(start - mention[1] < reach for mention in earlier):
        changed = text[:start] + (word.title() if opens else word) + owned + text[end:]
        yield Pronoun(changed, (start, start + len(word)), tuple(sorted(earlier)), generated=True)
