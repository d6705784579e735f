"""A claim of several clauses, which are checked one by one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from qarac.aliases import Span
from qarac.checking.alignment import quantities
from qarac.results import Check, Source, Verdict
from qarac.text.lexicon import AUXILIARIES, DETERMINERS, PRONOUNS

_JOINT = re.compile(r",? (?:and|but|while|whereas) |; ")
_SUBJECT = re.compile(rf"(?:{DETERMINERS}|{PRONOUNS}|we|you|there) |[A-Z]")
_VERB = re.compile(rf"\w (?:{AUXILIARIES}|shall|cannot|\w+n['’]t) ")
# After one of these, a further clause may belong to a condition or a report, and not be claimed itself.
_SUBORDINATE = re.compile(r"(?i)\b(?:if|when|unless|whether|because|that|which|who|between)\b")
_MIN_WORDS = 3
_PRECEDENCE: tuple[Verdict, ...] = ("refuted", "disputed", "unknown", "supported")


def clauses(claim: str) -> Iterator[Span]:
    """Yield the claim's independent clauses. Where there is any doubt, it stays whole."""
    start = 0
    for joint in _JOINT.finditer(claim):
        before, after = claim[start : joint.start()], _JOINT.split(claim[joint.end() :])[0]
        are_clauses = _is_clause(before) and _is_clause(after) and _SUBJECT.match(after)
        if are_clauses and not _SUBORDINATE.search(before):
            yield start, joint.start()
            start = joint.end()
    yield start, len(claim)


def combined(claim: str, parts: Sequence[Check]) -> Check:
    """One false part refutes the claim, and it takes every part to support it."""
    verdict = min((part.verdict for part in parts), key=_PRECEDENCE.index)
    deciding = [part for part in parts if part.verdict == verdict]
    confidences = [part.confidence for part in deciding]
    supporting = _distinct([part.supporting for part in deciding])
    refuting = _distinct([part.refuting for part in deciding])
    return replace(
        deciding[0],
        claim=claim,
        confidence=min(confidences) if verdict == "supported" else max(confidences),
        sources=supporting + refuting,
        supporting=supporting,
        refuting=refuting,
        notices=tuple(dict.fromkeys(notice for part in parts for notice in part.notices)),
        parts=tuple(parts),
        working=None,
    )


def _is_clause(text: str) -> bool:
    """Tell a clause by an auxiliary verb, or by a figure that comes after a subject and a verb."""
    is_measured = any(len(text[: one.span[0]].split()) >= _MIN_WORDS for one in quantities(text))
    return len(text.split()) >= _MIN_WORDS and (bool(_VERB.search(text)) or is_measured)


def _distinct(groups: Sequence[Sequence[Source]]) -> tuple[Source, ...]:
    return tuple(dict.fromkeys(source for group in groups for source in group))
