"""What a question's wording asks for."""

import re

_HOW_TO = re.compile(
    r"(?i)\bhow (?:to|(?:do|does|can|could|should|would) (?:i|you|we|one))\b"
    r"|\b(?:steps|instructions|procedure) (?:to|for)\b|\bwhat steps\b"
)
_POLAR = re.compile(
    r"(?i)(?:am|is|are|was|were|do|does|did|has|have|had|can|could|may|must|shall|should|will|would)"
    r"(?:n['’]t)? (?!you (?:please |happen to )?(?:tell|know|say|find|show|give|list|explain|name)\b)"
)
# A choice, or another question after a word that only looks like a verb: "Will Smith won what?"
_OPEN = re.compile(
    r"(?i)\bor\b(?! not\b)|\b(?:what|how (?:many|much))\b|\b(?:who|whom|when|where)\W*$"
)
# The first that matches is the expected type of answer.
_TYPES = {
    "explanation": r"\b(?:why|difference|vs|what happens)\b|^how (?:do|does|did|is|are|was|were|can)\b",
    "quantity": r"\bhow (?:many|much|long|often|old|far|big|large|fast|soon)\b|\bwhat percent",
    "time": r"^(?:\w+ )?when\b|\bwhen\W*$|\b(?:what|which) (?:year|date|time|decade|century)\b",
    "name": r"^(?:\w+ )?(?:who|whom|whose)\b|\bwhom?\W*$|\bname of\b|\bcalled\b",
    "list": r"\b(?:what|which)(?: \w+){0,2} (?:are|ways|options)\b"
    r"|^(?:what|which) \w+[^s\W]s (?:do|does|can)\b",
    "definition": r"^what(?:'?s| is| are) (?:an? |the )?\S+(?: \S+)?(?: in \S+)?$"
    r"|^what does .* (?:mean|do)\b",
    "thing": r"\b(?:what|whats|which|where|who|whom|whose|when|how)\b|^name\b",
    "keywords": r"",
}
TYPES = tuple(_TYPES)


def is_how_to(question: str) -> bool:
    return bool(_HOW_TO.search(question))


def is_polar(question: str) -> bool:
    """Whether a question asks for a yes or a no."""
    return bool(_POLAR.match(question)) and not _OPEN.search(question)


def answer_type(question: str) -> str:
    return next(name for name, form in _TYPES.items() if re.search(form, question, re.IGNORECASE))


def is_personal(question: str) -> bool:
    """Whether a question is about the asker's own case, which a few words seldom settle."""
    return bool(re.search(r"(?i)\b(?:(?<!war )i|my|me|we|our)\b", question))


def as_question(text: str) -> str:
    """Turn "who signed it", as people type, into "Who signed it?", as the reader was trained on."""
    return text[:1].upper() + text[1:] + ("" if text.endswith(("?", ".")) else "?")
