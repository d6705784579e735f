"""When two short answers are the same answer."""

import string

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def normalise(answer: str) -> str:
    """The answer without letter case, punctuation or articles, as SQuAD compares them."""
    words = answer.lower().translate(_NO_PUNCTUATION).split()
    return " ".join(word for word in words if word not in ("a", "an", "the"))
