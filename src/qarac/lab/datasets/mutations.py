"""Rules that edit a sentence so that it stays true or turns false, and that turn questions round."""

import random
import re
from collections.abc import Iterator

from qarac.reasoning.splices import as_sentence

_AUXILIARY = r"is|are|was|were|can|could|will|would|must|may|should|has(?= been)|have(?= been)"
_OPPOSITES = """increase/decrease increased/decreased increases/decreases increasing/decreasing more/less
    most/least higher/lower high/low highest/lowest large/small larger/smaller largest/smallest
    before/after first/last early/late earlier/later north/south east/west northern/southern
    eastern/western won/lost success/failure successful/unsuccessful positive/negative strong/weak
    stronger/weaker good/bad best/worst better/worse oldest/youngest longest/shortest long/short
    many/few always/never often/rarely accepted/rejected allowed/forbidden allows/forbids legal/illegal
    public/private common/rare major/minor above/below inside/outside popular/unpopular rose/fell
    praised/criticized supported/opposed included/excluded began/ended opened/closed hot/cold
    rich/poor faster/slower similar/different possible/impossible promotes/inhibits improves/worsens
    reduces/raises reduced/raised majority/minority likely/unlikely easy/difficult with/without"""
_SYNONYMS = """began/started begin/start large/big about/around also/additionally however/but
    many/numerous several/various often/frequently mostly/mainly main/principal used/employed
    built/constructed known/recognized called/named shows/demonstrates received/got bought/purchased
    because/since although/though located/situated area/region part/portion helped/aided said/stated
    made/produced created/formed film/movie usually/normally important/significant ended/finished"""
# Parts that a sentence stays true without: an aside, an opening phrase, and a further clause.
_SPARE = (
    r" \([^()]*\)",
    r"^(?:In|On|At|By|After|During|However|Today|Later)\b[^,]{0,40}, (?!\d|and |or )",
    r"(?:, (?:but|which|while|where|including|although|and (?:the|it|is|was|has)) |; ).*(?=\.$)",
)
_MONTHS = "January February March April June July August September October November December"
_NUMBER_WORDS = "two three four five six seven eight nine ten twelve"
_ORDINALS = "second third fourth fifth sixth"


def _both_ways(pairs: str) -> dict[str, str]:
    split = (pair.split("/") for pair in pairs.split())
    return {word: other for pair in split for word, other in (pair, pair[::-1])}


_OPPOSITE, _SYNONYM = _both_ways(_OPPOSITES), _both_ways(_SYNONYMS)
_WH = r"(?:what|which|who|whom|how (?:many|much))"


def retold(sentence: str, rng: random.Random) -> str:
    """Copy a sentence so that it stays true: whole, shortened, or with synonyms."""
    for part in _SPARE:
        if rng.random() < 0.5 and len(shorter := re.sub(part, "", sentence)) > 30:
            sentence = shorter[0].upper() + shorter[1:]
    if rng.random() < 0.4:
        sentence = re.sub(r"(?<= )\w+(?= )", lambda word: _SYNONYM.get(word[0], word[0]), sentence)
    return sentence


def falsified(claim: str, evidence: str, rng: random.Random) -> Iterator[str]:
    """Make versions of a claim that the evidence refutes, if it supports the claim itself."""
    shared = set(re.findall(r"\d+(?:[.,]\d+)*|\w+", evidence))
    words = [word for word in re.finditer(r"\d+(?:[.,]\d+)*|\w+", claim) if word[0] in shared]
    values = [(word, other) for word in words if (other := other_value(word[0], rng))]
    opposites = [(word, _OPPOSITE[word[0]]) for word in words if word[0] in _OPPOSITE]
    for changes in filter(None, (values, opposites)):
        word, other = rng.choice(changes)
        yield claim[: word.start()] + other + claim[word.end() :]
    if denial := negated(claim):
        yield denial


def other_value(word: str, rng: random.Random) -> str | None:
    """Choose another number, year, month or rank of the same form, or None if the word is none."""
    for series in (_MONTHS.split(), _NUMBER_WORDS.split(), _ORDINALS.split()):
        if word in series:
            return rng.choice([other for other in series if other != word])
    if re.fullmatch(r"(1\d|20)\d\d", word):
        return str(int(word) + rng.choice([-1, 1]) * rng.choice([1, 2, 3, 5, 8, 14, 30]))
    if found := re.fullmatch(r"(\d{1,3})((?:[.,]\d+)*)", word):
        value = int(found[1])
        return f"{rng.choice([value + 1 + value // 4, 2 * value + 2, value // 2 or 4])}{found[2]}"
    return None


def negated(sentence: str) -> str | None:
    """Negate the first clause, or remove its negation."""
    subject = r"(?:(?!that |which |who |if |when )[^\s,]+ ){1,8}?"
    found = re.match(rf"({subject}(?:{_AUXILIARY}))( not| never)? ", sentence)
    if not found or re.search(r"(?i)\b(no|some|many|only|may|could)\b", found[0]):
        return None
    return f"{found[1]}{'' if found[2] else ' not'} {sentence[found.end() :]}"


def as_question(sentence: str) -> str | None:
    """Turn a sentence into a question whose answer is yes if the sentence is true."""
    found = re.fullmatch(rf"((?:[^\s,]+ ){{1,6}}?)({_AUXILIARY}) (?!not|no )(.+)\.", sentence)
    opening = r"^(The|A|An|There|You|We|It|\w+s)\b"
    if found:
        subject = re.sub(opening, lambda word: word[0].lower(), found[1])
        return f"{found[2].capitalize()} {subject}{found[3]}?"
    pattern = r"(The (?:\w+ ){1,3}?)(has|\w+[^su]s) (?!is|are|of|for|no )(.+)\."
    found = re.fullmatch(pattern, sentence)
    verb = found and ("have" if found[2] == "has" else found[2][:-1])
    return found and f"Does t{found[1][1:]}{verb} {found[3]}?"


def as_statement(question: str, answer: str) -> str | None:
    """Put an answer in its place in the question. Some come out as questions to be answered yes."""
    question = question.strip().rstrip("?").strip()
    verb = rf"did|does|do|{_AUXILIARY}"
    circumstance = r"(?:when|where|(?:in |on )?(?:what|which) (?:year|month|date|city|country))"
    if found := re.fullmatch(rf"(?i){circumstance} ({verb}) (.+?)(?: in| on)?", question):
        link = "" if re.match(r"(?i)(in|on|at|after|before|during|when)\b", answer) else "in "
        if found[1] == "did" and len(question) % 3:
            return as_sentence(f"{found[2]} {link}{answer}")
        return f"{found[1].capitalize()} {found[2]} {link}{answer}?"
    if found := re.fullmatch(r"(?i)(?:what|who) (is|was|are|were) ((?:the|\S+'s) .+)", question):
        is_passive = re.search(r"( (by|to|of|for|in|as|with|on|from)|ed)$", found[2])
        return as_sentence(f"{found[2]} {'' if is_passive else found[1]} {answer}")
    if found := re.fullmatch(rf"(?i){_WH}((?: \w+){{0,2}}?) (did|does|do) (.+)", question):
        counted = found[1] if question.lower().startswith("how many") else ""
        return as_sentence(f"{found[3]} {answer}{counted}")
    if found := re.fullmatch(r"(?i)how many (.+)", question):
        return as_sentence(f"{answer} {found[1]}")
    if found := re.fullmatch(rf"(?i){_WH}(?: \w+){{0,2}}? ((?:\w+ed|{verb}) .+)", question):
        return as_sentence(f"{answer} {found[1]}")
    if found := re.fullmatch(rf"(?i)(\w+ .+ ){_WH}(?: \w+){{0,2}}", question):
        return as_sentence(f"{found[1]}{answer}")
    return None
