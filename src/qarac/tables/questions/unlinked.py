"""Words of a question that nothing accounts for. One of them may be a value that the table lacks."""

import re
from itertools import groupby

from qarac.tables.engine import Solution
from qarac.tables.programs.outputs import Leaders
from qarac.tables.programs.parts import Links
from qarac.tables.questions.parsing import STOP, Question
from qarac.text.lexicon import LISTS
from qarac.text.words import terms

_NOUNS = frozenset(terms(LISTS["table_nouns"]))
_GENERAL = _NOUNS.union(terms(LISTS["table_operations"]))

_PREPOSITION = "for|in|on|at|from|by|to|with|of|during|between|than|about"
_NEW_CLAUSE = "is|are|was|were|do|does|did|has|have|had|that|which|who"
_OBJECT = re.compile(
    rf"(?<!number )\b(?:{_PREPOSITION})(?: (?!(?:{_NEW_CLAUSE})\b)\S+){{0,3}} \W?$"
)
_QUOTED = re.compile(r"[\"“][^\"”]*[\"”]")


def _is_bare_object(question: Question, at: int) -> bool:
    """Even a general word is a value in "the hours for sales"."""
    before, word = question.words[max(at - 1, 0)], question.words[at]
    is_last = at == len(question.words) - 1
    return is_last and before.term in ("for", "in", "on", "at", "from") and word.term in _NOUNS


def content_terms(question: Question) -> dict[int, str]:
    """The terms that say what a question is about, rather than what to do with it."""
    cued = {
        at for spans in question.cues.values() for words in spans if len(words) < 3 for at in words
    }
    cued |= {at for number in question.numbers if number.text[0].isalpha() for at in number.words}
    return {
        at: word.term
        for at, word in enumerate(question.words)
        if word.term not in STOP
        and (
            _is_name(question, at)
            or _is_bare_object(question, at)
            or not (at in cued or word.term in _GENERAL)
        )
    }


def unlinked_words(links: Links, solution: Solution) -> range | None:
    """Words that forbid an answer, because it would be to a wider question than the one asked.

    Those are a name, a number or a preposition's object; and any word at all, if the answer is made
    from the whole table.
    """
    question, rows = links.question, solution.result.rows
    known = links.titled.union(solution.words, *(heading.words for heading in links.headings))
    for mention in links.mentions:
        codes = links.frame.columns[mention.column].codes
        if all(codes[row] in mention.codes for row in rows):
            known.update(mention.words)
    program = solution.program
    is_whole = (
        len(rows) > 1
        and not program.conditions
        and not program.selection.pick
        and not isinstance(program.output, Leaders)
    )
    loose = content_terms(question).keys() - known
    named = {at for heading in links.headings for at in heading.words}
    for is_loose, run in groupby(range(len(question.words)), loose.__contains__):
        at = list(run)
        words = range(at[0], at[-1] + 1)
        is_unit = at[0] - 1 in named and question.quote(words).endswith("s")  # As in "gold medals".
        is_object = not is_unit and _OBJECT.search(question.before(words))
        if is_loose and (
            (is_whole and not is_unit)
            or is_object
            or any(_is_name(question, word) for word in words)
        ):
            return words
    return None


def _is_name(question: Question, at: int) -> bool:
    word = question.words[at]
    is_shouted = sum(one.text[0].isupper() for one in question.words) == len(question.words)
    is_capital = at > 0 and word.text[0].isupper() and not is_shouted
    is_quoted = any(
        found.start() < word.start < found.end() for found in _QUOTED.finditer(question.text)
    )
    return is_capital or is_quoted or any(map(str.isdigit, word.text))
