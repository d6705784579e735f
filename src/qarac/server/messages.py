"""The bodies of requests, and the replies that aren't simply the library's results."""

import dataclasses
import json
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from qarac.checking.checking import MAX_CLAIM_CHARACTERS
from qarac.comparing.changes import Change
from qarac.reasoning.conclusions import MAX_PREMISE_CHARACTERS
from qarac.results import Check, Conflict, Hit, Source
from qarac.search.query import MAX_QUERY_CHARACTERS
from qarac.search.retrieval import MAX_HITS
from qarac.summaries.choosing import MAX_SENTENCES, MAX_WORDS

MAX_TRAIL = 20

DocumentId = Annotated[str, Field(pattern="^[0-9a-f]{16}$", description="A source's `document`.")]
Fraction = Annotated[float, Field(ge=0, le=1)]
Query = Annotated[str, Field(min_length=1, max_length=MAX_QUERY_CHARACTERS)]
Premise = Annotated[str, Field(min_length=1, max_length=MAX_PREMISE_CHARACTERS)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Scoped(_Request):
    within: list[DocumentId] | None = Field(None, max_length=1000)


class Search(_Scoped):
    query: Query
    limit: int = Field(10, ge=1, le=MAX_HITS)
    keyword_weight: Fraction | None = None
    rerank: bool = False


class _Asking(_Scoped):
    keyword_weight: Fraction | None = None
    min_confidence: Fraction | None = None
    infer: bool = True


class Ask(_Asking):
    question: Query


class Explore(_Asking):
    questions: list[Query] = Field(
        min_length=1, max_length=MAX_TRAIL, description="Each is a follow-up to the one before."
    )


class CheckClaim(_Scoped):
    claim: str = Field(min_length=1, max_length=MAX_CLAIM_CHARACTERS)


class CheckDraft(_Scoped):
    text: str = Field(min_length=1)


class FindConflicts(_Scoped):
    min_confidence: Fraction | None = None


class Compare(_Request):
    old: DocumentId
    new: DocumentId


class Summarize(_Scoped):
    question: Query | None = None
    sentences: int | None = Field(None, ge=1, le=MAX_SENTENCES)
    words: int | None = Field(None, ge=1, le=MAX_WORDS)


class Dismiss(_Request):
    ids: list[str] = Field(min_length=1, max_length=1000)


class Reason(_Request):
    premise0: Premise
    premise1: Premise
    from_vectors: bool = False


@dataclass(frozen=True)
class HitList:
    hits: list[Hit]
    notices: tuple[str, ...]


@dataclass(frozen=True)
class ConflictList:
    conflicts: list[Conflict]
    notices: tuple[str, ...]
    dismissed: int


@dataclass(frozen=True)
class ChangeList:
    changes: list[Change]
    notices: tuple[str, ...]


@dataclass(frozen=True)
class DraftReview:
    checks: list[Check]
    unchecked: tuple[Source, ...]


@dataclass(frozen=True)
class Work:
    """The fraction done of each long task, the number of index updates, and why the last one failed."""

    tasks: dict[str, float]
    updates: int
    problem: str | None


@dataclass(frozen=True)
class Failure:
    detail: str


def encoded(result: object) -> bytes:
    """Encode a result as JSON in UTF-8. Bytes of a file name that aren't text become question marks."""
    text = json.dumps(result, default=dataclasses.asdict, ensure_ascii=False)
    return text.encode(errors="replace")
