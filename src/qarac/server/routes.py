"""The REST routes. Each makes one call of the library, in a queue that suits how long it takes."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

import qarac
from qarac.documents.limits import MAX_PAGES
from qarac.results import Answer, Check, Conclusion, Excerpt, Exploration, Status, Summary
from qarac.server import messages
from qarac.server.activity import Activity
from qarac.server.lanes import Lane
from qarac.server.messages import ChangeList, ConflictList, DraftReview, HitList, Work
from qarac.server.replies import Reply

MAX_WAITING = 64
MAX_WAITING_LONG = 16

Offset = Annotated[int, Query(ge=0, description="In characters, as a source's offsets are.")]
PageNumber = Annotated[int, Path(ge=1, le=MAX_PAGES)]


def questions(index: qarac.Index) -> APIRouter:
    router = APIRouter(tags=["questions"])
    lane = Lane(max(2, qarac.Runtime().threads), MAX_WAITING)

    @router.post("/search", response_model=HitList)
    async def search(body: messages.Search) -> Reply:
        """Find the passages that best match a query."""

        def work() -> HitList:
            hits = index.search(**body.model_dump())
            return HitList(hits, hits.notices)

        return await lane.reply(work)

    @router.post("/ask", response_model=Answer)
    async def ask(body: messages.Ask) -> Reply:
        """Answer a question, with its evidence. `text` is null if the documents don't answer it."""
        return await lane.reply(lambda: index.ask(**body.model_dump()))

    @router.post("/explore", response_model=Exploration)
    async def explore(body: messages.Explore) -> Reply:
        """Ask a chain of follow-up questions, and return the last one's answer and documents."""

        def work() -> Exploration | None:
            step, options = None, body.model_dump(exclude={"questions"})
            for question in body.questions:
                step = index.explore(question, after=step, **options)
            return step

        return await lane.reply(work)

    @router.post("/check", response_model=Check)
    async def check(body: messages.CheckClaim) -> Reply:
        """Say whether the documents support a claim, refute it, do both or don't say."""
        return await lane.reply(lambda: index.check(**body.model_dump()))

    @router.post("/reason", response_model=Conclusion)
    async def reason(body: messages.Reason) -> Reply:
        """Say what follows from two premises. `text` is null if nothing does."""
        return await lane.reply(lambda: qarac.reason(**body.model_dump()))

    return router


def reviews(index: qarac.Index, activity: Activity) -> APIRouter:
    """Build the routes that can take minutes. They have their own queues, so questions never wait."""
    router = APIRouter(tags=["reviews"])
    lane, summaries, comparisons = (Lane(1, MAX_WAITING_LONG) for _ in range(3))

    @router.post("/check-draft", response_model=list[Check])
    async def check_draft(body: messages.CheckDraft) -> Reply:
        """Check each statement of a text against the documents."""

        def work() -> Reply:
            with activity.doing("checking") as progress:
                return Reply(index.check_text(**body.model_dump(), progress=progress))

        return await lane.run(work)

    @router.post("/review-draft", response_model=DraftReview)
    async def review_draft(body: messages.CheckDraft) -> Reply:
        """Do as `/check-draft` does, and also list the lines that were not checked."""

        def work() -> Reply:
            with activity.doing("checking") as progress:
                checks = index.check_text(**body.model_dump(), progress=progress)
            return Reply(DraftReview(checks, checks.unchecked))

        return await lane.run(work)

    @router.post("/summarize", response_model=Summary)
    async def summarize(body: messages.Summarize | None = None) -> Reply:
        """Quote the most important sentences of a question's results, or else of the documents."""
        return await summaries.reply(lambda: index.summarize(**body.model_dump() if body else {}))

    @router.post("/compare", response_model=ChangeList)
    async def compare(body: messages.Compare) -> Reply:
        """List what differs between two indexed documents, the material changes first."""

        def work() -> ChangeList:
            changes = index.compare(body.old, body.new)
            return ChangeList(changes, changes.notices)

        return await comparisons.reply(work)

    @router.post("/conflicts", response_model=ConflictList)
    async def conflicts(body: messages.FindConflicts | None = None) -> Reply:
        """List sentences that contradict each other, most likely first. The first call can take minutes."""

        def work() -> Reply:
            with activity.doing("comparing") as progress:
                found = index.conflicts(**body.model_dump() if body else {}, progress=progress)
            return Reply(ConflictList(found, found.notices, found.dismissed))

        return await lane.run(work)

    @router.post("/conflicts/dismiss", status_code=204)
    async def dismiss(body: messages.Dismiss) -> None:
        """Hide conflicts, by their ids, until one of their sentences changes."""
        await lane.run(lambda: index.dismiss(*body.ids))

    @router.post("/conflicts/restore", status_code=204)
    async def restore() -> None:
        """List every dismissed conflict again."""
        await lane.run(index.restore_dismissed)

    return router


def contents(index: qarac.Index, activity: Activity) -> APIRouter:
    router = APIRouter(tags=["contents"])
    lane = Lane(2, MAX_WAITING)

    @router.get("/status", response_model=Status)
    async def status() -> Reply:
        """Describe what the index holds, and which files it had to skip."""
        return await lane.reply(index.status)

    @router.get("/activity", response_model=Work)
    async def work() -> Reply:
        """Report the progress of indexing and of other long tasks."""
        return Reply(Work(dict(activity.tasks), activity.updates, activity.problem))

    @router.get("/documents/{id}", response_model=Excerpt)
    async def document(id: str, start: Offset = 0, end: Offset | None = None) -> Reply:
        """Return a document's text, or the whole passages between two offsets."""
        return await lane.reply(lambda: index.document(id, start, end))

    @router.get(
        "/documents/{id}/pages/{number}",
        response_class=Response,
        responses={200: {"content": {"image/png": {}}}},
    )
    async def page(id: str, number: PageNumber, start: Offset = 0, end: Offset = 0) -> Response:
        """Render a page of a PDF as a PNG, with the text between two offsets highlighted."""
        png = await lane.run(lambda: index.page_image(id, number, start, end))
        return Response(png, media_type="image/png")

    return router
