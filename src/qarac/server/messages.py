"""The bodies of requests, and the replies that aren't simply the library's results."""

import dataclasses
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from qarac.checking.checking import MAX_CLAIM_CHARACTERS
from qarac.comparing.changes import Change
from qarac.reasoning.conclusions import MAX_PREMISE_CHARACTERS
from qarac.results import Check, Conflict, Hit, ListedFile, Source, TableView
from qarac.search.query import MAX_QUERY_CHARACTERS
from qarac.search.retrieval import MAX_HITS
from qarac.summaries.choosing import MAX_SENTENCES, MAX_WORDS

MAX_TRAIL = 20

DocumentId = Annotated[str, Field(pattern="^[0-9a-f]{16}$", description="A source's `document`.")]
Fraction = Annotated[float, Field(ge=0, le=1)]
Query = Annotated[str, Field(min_length=1, max_length=MAX_QUERY_CHARACTERS)]
KindName = Literal["contract", "report", "paper", "minutes", "general"]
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
    kind: KindName | None = Field(None, description="What to take each document to be.")


class Dismiss(_Request):
    ids: list[str] = Field(min_length=1, max_length=1000)


class Restore(_Request):
    ids: list[str] | None = Field(None, min_length=1, max_length=1000, description="Default: all.")


class Reason(_Request):
    premise0: Premise
    premise1: Premise
    from_vectors: bool = False


@dataclass(frozen=True)
class HitList:
    hits: list[Hit]
    notices: tuple[str, ...]


@dataclass(frozen=True)
class OpenConflicts:
    conflicts: list[Conflict]
    notices: tuple[str, ...]
    dismissed: int


@dataclass(frozen=True)
class ConflictList(OpenConflicts):
    """The conflicts, with the dismissed ones in `hidden`."""

    hidden: tuple[Conflict, ...]


@dataclass(frozen=True)
class DocumentList:
    """Every file, whether the server takes uploads, and the folder that it was started on."""

    documents: list[ListedFile]
    uploads: bool
    folder: str | None


@dataclass(frozen=True)
class TableList:
    tables: list[TableView]


@dataclass(frozen=True)
class Saved:
    """Where an upload is, within the folder."""

    path: str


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
    """The fraction done of each long task, the number of index updates, and why the last one failed.

    `indexing` is true from start-up until the first indexing ends.
    """

    tasks: dict[str, float]
    updates: int
    problem: str | None
    indexing: bool


@dataclass(frozen=True)
class Failure:
    detail: str


def encoded(result: object, reword: Callable[[str], str] = str) -> bytes:
    """Encode a result as JSON in UTF-8, with every notice in it reworded.

    Bytes of a file name that aren't text become question marks.
    """

    def fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {key: [*map(reword, value)] if key == "notices" else value for key, value in pairs}

    as_dict = partial(dataclasses.asdict, dict_factory=fields)
    return json.dumps(result, default=as_dict, ensure_ascii=False).encode(errors="replace")
