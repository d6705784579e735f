"""Questions that are answered by checking them as claims."""

import re
from dataclasses import replace

from qarac.consistency.checking import THRESHOLD, Judges, findings, sides
from qarac.results import Answer
from qarac.search.retrieval import Retrieval

_POLAR = re.compile(
    r"(?i)(?:am|is|are|was|were|do|does|did|has|have|had|can|could|may|must|shall|should|will|would)"
    r"(?:n['’]t)? (?!you (?:please |happen to )?(?:tell|know|say|find|show|give|list|explain|name)\b)"
)
# A choice, or another question after a word that only looks like a verb: "Will Smith won what?"
_OPEN = re.compile(
    r"(?i)\bor\b(?! not\b)|\b(?:what|how (?:many|much))\b|\b(?:who|whom|when|where)\W*$"
)


def is_polar(question: str) -> bool:
    return bool(_POLAR.match(question)) and not _OPEN.search(question)


def answer(retrieval: Retrieval, judges: Judges, min_confidence: float | None) -> Answer | None:
    """Where sources differ, the surer side answers and the other is its alternative."""
    threshold = THRESHOLD if min_confidence is None else min_confidence
    answers = [
        Answer(text=text, confidence=side.confidence, sources=side.sources)
        for text, side in zip(
            ("yes", "no"), sides(findings(retrieval, judges), threshold), strict=True
        )
        if side.sources
    ]
    answers.sort(key=lambda found: -found.confidence)
    return replace(answers[0], alternatives=tuple(answers[1:])) if answers else None
