"""Strips greetings and thanks from a question, since they would count as words to be found."""

import re

_OPENING = re.compile(
    r"(?i)(?:(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: there| all| team)?"
    r"(?:[,.!:]+ ?| (?=(?:can|could|how|what|i)\b))"
    r"|(?:please|pls|sorry(?: to bother you)?|excuse me|(?:a )?(?:quick|silly) question)\b[,.!:\s-]*(?:but )?"
    r"|(?:(?:can|could|would|will|do) you (?:please |kindly |happen to )?|does anyone )?"
    r"(?:tell me|let me know|remind me|show me|help me understand|explain(?: to me)?(?= (?:wh|how))"
    r"|(?<=[uoe] )know)\b[,:]? ?(?:please,? )?(?:about )?"
    r"|(?:i(?: was|['’]?m| am) )?(?:just )?wondering,? |i(?:['’]?d| would)? (?:like|want|need) to know )+"
)
_CLOSING = re.compile(
    r"(?i)(?:(?:,? (?:please|pls)|(?<=[?.,!]) ?(?:(?:many )?thanks|thank you|thx|cheers)"
    r"(?: a lot| so much| very much| in advance)?)[.!]*)+(?=\??$)"
)


def without_padding(question: str) -> str:
    opening = _OPENING.match(question)
    rest = _CLOSING.sub("", question[opening.end() if opening else 0 :]).strip(" ,")
    return rest if any(map(str.isalnum, rest)) else question
