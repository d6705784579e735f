"""The questions of a review: the lists, and which typed questions mean the same as a listed one."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from qarac.aliases import StrPath
from qarac.arguments import checked_line
from qarac.errors import InputError
from qarac.inference import Encoder
from qarac.search.query import MAX_QUERY_CHARACTERS
from qarac.search.recent import recent_vectors
from qarac.summaries.kinds import NAMES, Point, load_kind
from qarac.text.words import terms

MAX_QUESTIONS = 100

_MIN_COSINE = 0.85
_CONTRACT = re.compile(r"(?i)\b(?:the|this|each) (?:agreement|contract|lease|nda)\b")


@dataclass(frozen=True)
class _Additions:
    short: tuple[str, ...]
    unlisted: tuple[str, ...]
    added: dict[str, dict[str, list[Point]]]
    asked: dict[str, dict[str, list[str]]]


class Column(NamedTuple):
    """A question, and the listed point that it asks for, if there is one."""

    question: str
    point: Point | None


def listed(kind: StrPath) -> list[Point]:
    """Return the points of a built-in list, or of a TOML file."""
    added = _additions().added.get(str(kind), {})
    points = load_kind(kind).points
    return [one for point in points for one in (point, *added.get(point.label, ()))]


@cache
def lists() -> dict[str, list[Point]]:
    return {name: listed(name) for name in NAMES}


def has_short_answer(point: Point) -> bool:
    return point.question in _additions().short


def checked_questions(
    questions: str | Iterable[str], kind: StrPath | None
) -> tuple[list[Point], list[str]]:
    """Return the points of `kind` and the typed questions, unless there are none or too many."""
    typed = [questions] if isinstance(questions, str) else list(questions)
    points = listed(kind) if kind else []
    if not 0 < (count := len(points) + len(typed)) <= MAX_QUESTIONS:
        raise InputError(f"A review takes from 1 to {MAX_QUESTIONS} questions, not {count:,}")
    return points, [checked_line("question", text, MAX_QUERY_CHARACTERS) for text in typed]


def columns(questions: str | Iterable[str], kind: StrPath | None, model: Encoder) -> list[Column]:
    """Return a column for each point of `kind`, and then for each question."""
    points, texts = checked_questions(questions, kind)
    return [Column(point.question, point) for point in points] + [
        Column(text, _meant(text, model)) for text in texts
    ]


def _meant(question: str, model: Encoder) -> Point | None:
    """Find the listed point that a question asks for. One more word, as in "warranty term", is another."""
    wordings, plain = _wordings(), _plain(question)
    if same := next((point for text, point in wordings if text == plain), None):
        return same
    vectors = recent_vectors(model, [text for text, _ in wordings])
    cosines = vectors @ recent_vectors(model, [plain])[0]
    best = wordings[int(cosines.argmax())][1]
    known = {term for text, point in wordings if point is best for term in terms(text)}
    is_known = all(term in known for term in terms(plain) if len(term) > 2)
    return best if cosines.max() >= _MIN_COSINE and is_known else None


@cache
def _wordings() -> Sequence[tuple[str, Point | None]]:
    found: list[tuple[str, Point | None]] = [(_plain(text), None) for text in _additions().unlisted]
    for name, points in lists().items():
        asked = _additions().asked.get(name, {})
        for point in points:
            others = [point.label, *asked[point.label]] if point.label in asked else []
            found += [(_plain(text), point) for text in (point.question, *others)]
    return found


def _plain(question: str) -> str:
    return _CONTRACT.sub("the agreement", question).lower().rstrip("?.: ")


@cache
def _additions() -> _Additions:
    settings = tomllib.loads(Path(__file__).with_name("lists.toml").read_text("utf-8"))
    return TypeAdapter(_Additions).validate_python(settings)
