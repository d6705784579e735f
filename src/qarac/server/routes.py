"""The REST routes. Each makes one call of the library, in a queue that suits how long it takes."""

import pathlib
from collections.abc import Callable, Sequence
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response

import qarac
from qarac.aliases import Progress
from qarac.arguments import checked_line
from qarac.documents.limits import MAX_PAGES
from qarac.errors import InputError, NotFoundError
from qarac.results import Answer, Check, Conclusion, Excerpt, Exploration, Status, Summary
from qarac.search.query import MAX_QUERY_CHARACTERS
from qarac.search.viewing import TABLE_ROWS
from qarac.server import messages
from qarac.server.activity import Activity
from qarac.server.lanes import Lane
from qarac.server.messages import (
    ChangeList,
    ConflictList,
    DocumentList,
    DraftReview,
    HitList,
    TableList,
    Work,
)
from qarac.server.replies import Reply

MAX_WAITING = 64
MAX_WAITING_LONG = 16
MAX_TABLE_ROWS = 10_000

_OUT_OF_DATE = "That conflict is out of date: a document has changed. Look for conflicts again."

Offset = Annotated[int, Query(ge=0, description="In characters, as a source's offsets are.")]
PageNumber = Annotated[int, Path(ge=1, le=MAX_PAGES)]
RowOffset = Annotated[int, Query(ge=0, description="How many rows of each table to skip.")]
RowLimit = Annotated[int, Query(ge=1, le=MAX_TABLE_ROWS)]


def questions(index: qarac.Index, activity: Activity) -> APIRouter:
    router = APIRouter(tags=["questions"])
    lane = Lane(max(2, qarac.Runtime().threads), MAX_WAITING, activity)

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
        checked_line("question", body.question, MAX_QUERY_CHARACTERS)
        return await lane.reply(lambda: index.ask(**body.model_dump()))

    @router.post("/explore", response_model=Exploration)
    async def explore(body: messages.Explore) -> Reply:
        """Ask a chain of follow-up questions, and return the last one's answer and documents."""

        def work() -> Exploration | None:
            step, options = None, body.model_dump(exclude={"questions"})
            for question in body.questions:
                checked_line("question", question, MAX_QUERY_CHARACTERS)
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
    lane, summaries, comparisons = (Lane(1, MAX_WAITING_LONG, activity) for _ in range(3))

    @router.post("/check-draft", response_model=list[Check])
    async def check_draft(request: Request, body: messages.CheckDraft) -> Reply:
        """Check each statement of a text against the documents."""

        def work(progress: Progress) -> list[Check]:
            return index.check_text(**body.model_dump(), progress=progress)

        return await lane.reply_or_cancel(request, "checking", work)

    @router.post("/review-draft", response_model=DraftReview)
    async def review_draft(request: Request, body: messages.CheckDraft) -> Reply:
        """Do as `/check-draft` does, and also list the lines that were not checked."""

        def work(progress: Progress) -> DraftReview:
            checks = index.check_text(**body.model_dump(), progress=progress)
            return DraftReview(checks, checks.unchecked)

        return await lane.reply_or_cancel(request, "checking", work)

    @router.post("/summarize", response_model=Summary)
    async def summarize(request: Request, body: messages.Summarize | None = None) -> Reply:
        """Quote the most important sentences of a question's results, or else of the documents."""

        def work(progress: Progress) -> Summary:
            return index.summarize(**body.model_dump() if body else {}, progress=progress)

        return await summaries.reply_or_cancel(request, "summarizing", work)

    @router.post("/compare", response_model=ChangeList)
    async def compare(body: messages.Compare) -> Reply:
        """List what differs between two indexed documents, the material changes first."""

        def work() -> ChangeList:
            changes = index.compare(body.old, body.new)
            return ChangeList(changes, changes.notices)

        return await comparisons.reply(work)

    @router.post("/conflicts", response_model=ConflictList)
    async def conflicts(request: Request, body: messages.FindConflicts | None = None) -> Reply:
        """List sentences that contradict each other, most likely first. The first call can take minutes."""

        def work(progress: Progress) -> ConflictList:
            found = index.conflicts(**body.model_dump() if body else {}, progress=progress)
            return ConflictList(found, found.notices, found.dismissed, found.hidden)

        return await lane.reply_or_cancel(request, "comparing", work)

    async def mark(action: Callable[..., object], ids: Sequence[str]) -> None:
        try:
            await lane.run(lambda: action(*ids))
        except NotFoundError as error:
            raise NotFoundError(_OUT_OF_DATE) from error

    @router.post("/conflicts/dismiss", status_code=204)
    async def dismiss(body: messages.Dismiss) -> None:
        """Hide conflicts, by their ids, until one of their sentences changes."""
        await mark(index.dismiss, body.ids)

    @router.post("/conflicts/restore", status_code=204)
    async def restore(body: messages.Restore | None = None) -> None:
        """List dismissed conflicts again: those with these ids, or else all."""
        await mark(index.restore_dismissed, body.ids if body and body.ids else ())

    return router


def contents(
    index: qarac.Index, activity: Activity, folder: pathlib.Path | None, uploads: bool
) -> APIRouter:
    router = APIRouter(tags=["contents"])
    lane = Lane(2, MAX_WAITING, activity)

    @router.get("/status", response_model=Status)
    async def status() -> Reply:
        """Describe what the index holds, and which files it had to skip."""
        return await lane.reply(index.status)

    @router.get("/activity", response_model=Work)
    async def work() -> Reply:
        """Report the progress of indexing and of other long tasks."""
        indexing = activity.indexing  # Read first, so that false comes with the update's count.
        return Reply(Work(dict(activity.tasks), activity.updates, activity.problem, indexing))

    @router.get("/documents", response_model=DocumentList)
    async def documents() -> Reply:
        """List every file that the index has seen, with its state."""

        def work() -> DocumentList:
            try:
                found = index.documents()
            except InputError:
                if not folder:
                    raise
                found = []  # The server has yet to create the folder's index.
            return DocumentList(found, uploads, str(folder) if folder else None)

        return await lane.reply(work)

    @router.get("/documents/{id}", response_model=Excerpt)
    async def document(id: str, start: Offset = 0, end: Offset | None = None) -> Reply:
        """Return a document's text, or the whole passages between two offsets."""
        return await lane.reply(lambda: index.document(id, start, end))

    @router.get("/documents/{id}/tables", response_model=TableList)
    async def tables(id: str, offset: RowOffset = 0, limit: RowLimit = TABLE_ROWS) -> Reply:
        """Return a document's tables, each with a run of its rows."""
        return await lane.reply(lambda: TableList(index.tables(id, offset, limit)))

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
