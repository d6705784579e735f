"""The REST routes of a review, and what the assistants' tool shares with them."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

import qarac
from qarac.aliases import Progress
from qarac.reviewing.export import MEDIA_TYPES, exported
from qarac.reviewing.grid import Review, ReviewRow
from qarac.reviewing.questions import MAX_QUESTIONS, lists
from qarac.server.activity import Activity
from qarac.server.lanes import Lane
from qarac.server.messages import DocumentId, Query
from qarac.server.replies import Reply

MAX_WAITING = 16

Questions = Annotated[list[Query], Field(min_length=1, max_length=MAX_QUESTIONS)]


class ReviewRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    questions: Questions
    within: list[DocumentId] | None = Field(None, max_length=1000)


class ReviewExport(BaseModel):
    format: Literal["csv", "xlsx"]
    questions: Questions
    rows: list[ReviewRow] = Field(description="As `/review` returned them.")


@dataclass(frozen=True)
class ListedQuestion:
    label: str
    question: str


@dataclass(frozen=True)
class QuestionLists:
    lists: dict[str, list[ListedQuestion]]


def router(index: qarac.Index, activity: Activity) -> APIRouter:
    routes = APIRouter(prefix="/review", tags=["reviews"])
    lane, exports = Lane(1, MAX_WAITING, activity), Lane(1, MAX_WAITING)

    @routes.get("/lists", response_model=QuestionLists)
    async def review_lists() -> Reply:
        """List the standard questions for each kind of document."""
        found = {
            name: [ListedQuestion(point.label, point.question) for point in points]
            for name, points in lists().items()
        }
        return Reply(QuestionLists(found))

    @routes.post("", response_model=Review)
    async def review(request: Request, body: ReviewRequest) -> Reply:
        """Put each question to each file alone. A cell is "found", "unsure" or "absent"."""

        def work(progress: Progress) -> Review:
            return index.review(body.questions, within=body.within, progress=progress)

        return await lane.reply_or_cancel(request, "reviewing", work)

    @routes.post(
        "/export",
        response_class=Response,
        responses={200: {"content": {media: {} for media in MEDIA_TYPES.values()}}},
    )
    async def export_review(body: ReviewExport) -> Response:
        """Return a review as a CSV or Excel file, with each answer's quote and place."""
        grid = Review(questions=tuple(body.questions), rows=tuple(body.rows))
        data = await exports.run(lambda: exported(grid, body.format))
        attachment = {"Content-Disposition": f'attachment; filename="review.{body.format}"'}
        return Response(data, media_type=MEDIA_TYPES[body.format], headers=attachment)

    return routes
