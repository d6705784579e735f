"""Takes from a question what the ranker has no part for: groups, debts and relative periods."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from qarac.tables.cells.columns import Kind
from qarac.tables.programs.parts import Links
from qarac.tables.programs.selections import Condition, Is
from qarac.tables.questions.parsing import Question
from qarac.text.periods import with_absolute_periods

MAX_GROUPS = 200

# What is still to be paid: a question's words, the name of a column of such amounts, and a bill's states.
_DEBT = re.compile(
    r"(?i)\b(?:(?:still )?(?:ow(?:e[sd]?|ing)|outstanding|unpaid)"
    r"|(?:not|ha(?:s|ve)n.t)(?: yet| been)* paid)\b"
)
_BALANCE = r"(?:amount |balance )?(?:owed|owing|outstanding)|(?:amount|balance) due"
_OPEN = r"unpaid|not paid|overdue|late|outstanding|open|due|sent|pending|awaiting\b.*"
_CLOSED = r"paid|settled|cancell?ed|void(?:ed)?|written off|refunded|credited|draft"
# The two sides of an account: each column's usual names, and what a question says for it.
_SIDES = (
    (
        r"debits?|dr|(?:\w+ )?out|withdrawals?",
        r"out|outgoings?|spen(?:[dt]|ding)|withdr[ae]w\w*|debit\w*",
    ),
    (
        r"credits?|cr|(?:\w+ )?in|deposits?",
        r"into|(?:c[ao]mes?|coming|money|brought) in|receiv\w+|deposit\w*|income|credit\w*",
    ),
)
_PREPOSITION_AT_END = re.compile(r"\b(?:in|for|during) $")
_AND_ITS_SIZE = re.compile(
    r"(?i),? and (?:(?:for |by )?how (?:much|many)\b.*|what (?:was|is) it)\W*$"
)
_GROUPING = re.compile(
    r"(?i)\b(?:(?:(?:broken down|split|grouped) )?(?P<by>by|per)"
    r"|(?:(?:for|in|on|at|from|with) )?(?:each|every))"
    r" (?:(?:different|of|the|our|my) )*"
)
_REPEATED = re.compile(r"(?i)\b(month|quarter|year)(?:[ -]by[ -]\1\b|ly\b)")
_EACH = re.compile(r"(?i)\beach \w")
_BREAKDOWN = re.compile(r"(?i)\b(?:break ?down(?: of)?|split(?: of)?)\b")
_CLASSIFIERS = ("kind", "type", "sort")


@dataclass(frozen=True)
class Request:
    """A question about one table.

    Attributes:
        links: What is left for the engine to solve.
        given: Conditions that are already known.
        by: The column for each of whose values an answer is wanted.
        wants_size: It asks for the leader, "and how much".
        sides: In an account, the column of money in or out that is meant, and then the other.
        has_unknown_groups: It asks about "each" of something that is no column.
    """

    links: Links
    label: str
    given: tuple[Condition, ...] = ()
    by: int | None = None
    wants_size: bool = False
    sides: tuple[int, int] | None = None
    has_unknown_groups: bool = False

    def reworded(self, start: int, end: int, words: str = "") -> "Request":
        """Return the request with other words in place of a span of its question."""
        text = self.links.question.text
        question = Question(" ".join(f"{text[:start]} {words} {text[end:]}".split()))
        return replace(self, links=Links(question, self.links.frame, self.label))


def interpret(request: Request) -> Request:
    """Apply each way of reading a question, in turn."""
    for step in (
        _with_periods,
        _without_title_period,
        _with_size,
        _with_debts,
        _with_side,
        _with_grouping,
    ):
        request = step(request)
    return request


def _with_periods(request: Request) -> Request:
    """Only a table of full dates can have a "last month". In another, that is its final row."""
    text, columns = request.links.question.text, request.links.frame.columns
    is_dated = any(one.kind is Kind.DATE and max(one.known) > 10_000 for one in columns)
    dated = with_absolute_periods(text) if is_dated else text
    return request if dated == text else request.reworded(0, len(text), dated)


def _without_title_period(request: Request) -> Request:
    """Drop the month or year that the whole table is of, as in "the March payroll"."""
    links, question = request.links, request.links.question
    title = Question(links.title)
    months = {period.first.month for period in title.periods}
    spans = [
        one.words for one in question.periods if months == {one.first.month} and not one.first.day
    ]
    if all(column.kind not in (Kind.DATE, Kind.YEAR) for column in links.frame.columns):
        spans += [
            one.words for one in question.numbers if one.text.isdigit() and len(one.text) == 4
        ]
    named = {at for column in links.named for at in links.headings[column].words}
    for words in spans:
        if links.titled.issuperset(words) and named.isdisjoint(words):
            start = _PREPOSITION_AT_END.sub("", question.before(words))
            return request.reworded(len(start), question.words[words[-1]].end)
    return request


def _with_side(request: Request) -> Request:
    """Choose a side of an account, where the table has both and the question speaks of one."""
    columns, text = request.links.frame.columns, request.links.question.text
    found = [
        next((at for at, one in enumerate(columns) if one.is_amount and _is(names, one.name)), None)
        for names, _ in _SIDES
    ]
    is_meant = [bool(re.search(rf"(?i)\b(?:{phrases})\b", text)) for _, phrases in _SIDES]
    debit, credit = found
    if debit is None or credit is None or sum(is_meant) != 1:
        return request
    return replace(request, sides=(debit, credit) if is_meant[0] else (credit, debit))


def _with_size(request: Request) -> Request:
    found = _AND_ITS_SIZE.search(request.links.question.text)
    if not (found and request.links.has("extreme")):
        return request
    return replace(request.reworded(*found.span()), wants_size=True)


def _with_debts(request: Request) -> Request:
    """Read "owed" as a column of balances, or else as the bills whose state is open."""
    frame = request.links.frame
    if not (found := _DEBT.search(request.links.question.text)):
        return request
    if any(column.is_amount and _is(_BALANCE, column.name) for column in frame.columns):
        return request
    for at, column in enumerate(frame.columns):
        states = {code: text for code, text in column.values.items() if code not in frame.summaries}
        unpaid = frozenset(code for code in states if _is(_OPEN, states[code]))
        if unpaid and all(_is(_CLOSED, states[code]) for code in states.keys() - unpaid):
            if [states[code].lower() for code in unpaid] == [found[0].lower()]:
                return request  # It names the one open state, which the ranker can do.
            request = request.reworded(*found.span(), found[0] * ("ow" in found[0]))
            return replace(request, given=(*request.given, Is(at, unpaid)))
    return request


def _with_grouping(request: Request) -> Request:
    links = request.links
    if (found := _REPEATED.search(links.question.text)) and not links.has("average", "extreme"):
        is_named = any(found[0].lower() in column.name.lower() for column in links.frame.columns)
        repeated = request.reworded(*found.span(), f"by {found[1]}")
        if any(_groupings(repeated.links)) and not (is_named or any(_groupings(links))):
            request = repeated
    for start, end, column in _groupings(request.links):
        request = replace(request.reworded(start, end), by=column)
        breakdown = _BREAKDOWN.search(request.links.question.text)
        return request.reworded(*breakdown.span(), "total") if breakdown else request
    return replace(request, has_unknown_groups=bool(_EACH.search(links.question.text)))


def _groupings(links: Links) -> Iterator[tuple[int, int, int]]:
    """Find each phrase such as "by type of job" or "in each month", with the column that it names."""
    question, frame = links.question, links.frame
    for found in _GROUPING.finditer(question.text):
        after = [at for at, word in enumerate(question.words) if word.start >= found.end()]
        runs = []
        for at in links.named:
            column, named = frame.columns[at], links.headings[at].words
            run = _naming_run(question, after, named)
            if not run and links.linked.isdisjoint(after[:1]):  # A modifier, as in "by job role".
                run = _naming_run(question, after[1:], named)
            is_period = column.kind is not Kind.TEXT or column.part_of is not None
            is_rate = is_period and found["by"] == "per" and links.has("average")
            is_ranking = found["by"] == "by" and links.has("extreme")
            is_value = any(set(run) & set(mention.words) for mention in links.whole_mentions)
            can_group = not column.is_amount and 1 < len(column.values) <= MAX_GROUPS
            if run and can_group and not (is_rate or is_ranking or is_value):
                is_whole = links.headings[at].fit == "whole"
                runs.append((len(named.intersection(run)), is_whole, -at, run))
        if runs:
            *_, place, run = max(runs)
            yield found.start(), question.words[run[-1]].end, -place


def _naming_run(question: Question, after: list[int], named: frozenset[int]) -> list[int]:
    """Return the words, from the first of `after`, that name a column, as in "kind of expense"."""
    run: list[int] = []
    for at in after:
        if at not in named and question.words[at].term not in (*_CLASSIFIERS, "of"):
            break
        run.append(at)
    while run and question.words[run[-1]].term == "of":
        run.pop()
    return run if named.intersection(run) else []


def _is(pattern: str, text: str) -> bool:
    return bool(re.fullmatch(rf"(?i)(?:{pattern})(?: ?\(.*\)| [$£€])?", text))
