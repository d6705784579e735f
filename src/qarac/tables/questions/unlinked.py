"""Words of a question that nothing accounts for. One of them may be a value that the table lacks."""

import re
from itertools import groupby

from qarac.tables.engine import Solution
from qarac.tables.programs.outputs import Leaders
from qarac.tables.programs.parts import Links
from qarac.tables.questions.parsing import STOP, Question
from qarac.text.lexicon import LISTS, any_of, word_set
from qarac.text.words import terms

_NOUNS = frozenset(terms(LISTS["table_nouns"]))
_GENERAL = _NOUNS.union(terms(LISTS["table_operations"]))

_PREPOSITION = any_of(word_set("table_prepositions"))
_CLAUSE = any_of(word_set("clause_openers"))
_OBJECT = re.compile(rf"(?<!number )\b(?:{_PREPOSITION})(?: (?!(?:{_CLAUSE})\b)\S+){{0,3}} \W?$")
_SURE = 0.8
_QUOTED = re.compile(r"[\"“][^\"”]*[\"”]")


def _is_bare_object(question: Question, at: int) -> bool:
    """Whether a general noun ends the question after a preposition, as in "the hours for sales"."""
    before, word = question.words[max(at - 1, 0)], question.words[at]
    is_last = at == len(question.words) - 1
    return is_last and before.term in ("for", "in", "on", "at", "from") and word.term in _NOUNS


def content_terms(question: Question) -> dict[int, str]:
    """Return, by position, the terms that say what a question is about, rather than what to compute."""
    cues = (words for spans in question.cues.values() for words in spans)
    cued = {at for words in cues if len(words) < 3 for at in words}
    cued |= {at for number in question.numbers if number.text[0].isalpha() for at in number.words}
    content = {}
    for at, word in enumerate(question.words):
        is_specific = at not in cued and word.term not in _GENERAL
        is_value = _is_name(question, at) or _is_bare_object(question, at)
        if word.term not in STOP and (is_specific or is_value):
            content[at] = word.term
    return content


def unlinked_words(links: Links, solution: Solution) -> range | None:
    """Find words that the solution ignores, which make it the answer to a wider question than was asked.

    Those are a name, a number or a preposition's object; and any word at all, if the answer is made
    from the whole table and the engine isn't sure of it, or from a row's place in a table that has
    none of the question's words.
    """
    question, rows = links.question, solution.result.rows
    known = links.titled.union(solution.words, *(heading.words for heading in links.headings))
    for mention in links.mentions:
        codes = links.frame.columns[mention.column].codes
        if all(codes[row] in mention.codes for row in rows):
            known.update(mention.words)
    program = solution.program
    is_narrowed = program.conditions or program.selection.pick
    is_whole = len(rows) > 1 and not is_narrowed and not isinstance(program.output, Leaders)
    is_whole &= solution.confidence < _SURE
    pick = program.selection.pick
    is_whole |= bool(pick and pick.column is None and not links.linked)
    values = {mention.words.start for mention in links.whole_mentions}
    loose = content_terms(question).keys() - known
    named = {at for heading in links.headings for at in heading.words}
    for is_loose, run in groupby(range(len(question.words)), loose.__contains__):
        at = list(run)
        words = range(at[0], at[-1] + 1)
        is_unit = at[0] - 1 in named and question.quote(words).endswith("s")  # As in "gold medals".
        is_verb = words.stop in values and question.before(words).endswith(" to ")
        is_object = not (is_unit or is_verb) and _OBJECT.search(question.before(words))
        has_name = any(_is_name(question, word) for word in words)
        if is_loose and ((is_whole and not is_unit) or is_object or has_name):
            return words
    return None


def _is_name(question: Question, at: int) -> bool:
    word = question.words[at]
    is_shouted = all(other.text[0].isupper() for other in question.words)
    is_capital = at > 0 and word.text[0].isupper() and not is_shouted
    is_quoted = any(q.start() < word.start < q.end() for q in _QUOTED.finditer(question.text))
    return is_capital or is_quoted or any(map(str.isdigit, word.text))
