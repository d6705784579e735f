"""`ask` and `search`."""

from functools import partial
from typing import Annotated, Any

import typer
from typer import Argument, Option

from qarac import Exploration, InputError
from qarac.cli import citations
from qarac.cli.answers import show_answer, show_each
from qarac.cli.options import (
    In,
    Json,
    KeywordWeight,
    Location,
    ModelName,
    Tapas,
    Within,
    open_index,
)
from qarac.cli.prompt import converse
from qarac.cli.terminal import Exit, notify, progress_bar, show, show_json


def ask(
    question: Annotated[
        list[str] | None, Argument(help="In plain words. With none, a prompt opens.")
    ] = None,
    folder: In = None,
    location: Location = None,
    within: Within = None,
    keyword_weight: KeywordWeight = None,
    min_confidence: Annotated[
        float | None,
        Option(help="Needed of any answer, in place of the defaults. 0 never declines."),
    ] = None,
    each: Annotated[bool, Option("--each", help="Answer for each document, as a table.")] = False,
    excerpts: Annotated[
        bool, Option("--excerpts", help="Show all three excerpts in full.")
    ] = False,
    infer: Annotated[bool, Option(help="Join two statements when no one passage answers.")] = True,
    model: ModelName = None,
    tapas: Tapas = None,
    as_json: Json = False,
) -> None:
    """Answer a question and quote the evidence, or say that it isn't there."""
    index, text = open_index(location, folder, model, tapas), " ".join(question or ())
    show_one = show_json if as_json else partial(show_answer, in_full=excerpts)
    options: dict[str, Any] = {
        "within": within or None,
        "keyword_weight": keyword_weight,
        "min_confidence": min_confidence,
    }
    if not question:
        if each:
            raise InputError("--each needs a question")
        index.status()  # A missing index is better reported before anything is typed.

        def explore(question: str, after: Exploration | None) -> Exploration:
            step = index.explore(question, after=after, infer=infer, **options)
            show_one(step.answer)
            notify(*step.answer.notices)
            return step

        converse(explore)
        return
    if each:
        with progress_bar() as progress:
            rows = index.ask_each(text, progress=partial(progress, "Asking"), **options)
        (show_json if as_json else show_each)(rows)
        answers = [row.answer for row in rows]
    else:
        answers = [index.ask(text, infer=infer, **options)]
        show_one(answers[0])
    notify(*dict.fromkeys(notice for answer in answers for notice in answer.notices))
    if all(answer.text is None for answer in answers):
        raise typer.Exit(Exit.NOT_FOUND)


def search(
    query: Annotated[list[str], Argument(help="Words, a phrase or a question.")],
    folder: In = None,
    location: Location = None,
    within: Within = None,
    limit: Annotated[int, Option("--limit", "-n", help="How many passages to show.")] = 10,
    keyword_weight: KeywordWeight = None,
    rerank: Annotated[
        bool, Option("--rerank", help="Order the best with a slower, finer model.")
    ] = False,
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """List the passages that best match a query."""
    hits = open_index(location, folder, model).search(
        " ".join(query), limit, within=within or None, keyword_weight=keyword_weight, rerank=rerank
    )
    if as_json:
        show_json(hits)
    else:
        for number, hit in enumerate(hits, 1):
            show(*citations.listing(number, hit), "")
    notify(*hits.notices)
    if not hits:
        if not hits.notices:
            notify("Nothing matches.")
        raise typer.Exit(Exit.NOT_FOUND)
