"""The `ask` and `search` commands."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from qarac import Exploration, InputError
from qarac.cli import citations
from qarac.cli.answers import save_values, show_answer, show_each
from qarac.cli.options import In, Json, Location, ModelName, Tapas, Within, open_index
from qarac.cli.prompt import converse
from qarac.cli.terminal import Exit, notify, show, show_json, task_bar

KeywordWeight = Annotated[
    float | None,
    Option(help="From 0 (match by meaning only) to 1 (by keywords only). Default: the index's."),
]


def ask(
    question: Annotated[
        list[str] | None, Argument(help="Your question. Without one, an interactive prompt opens.")
    ] = None,
    folder: In = None,
    location: Location = None,
    within: Within = None,
    keyword_weight: KeywordWeight = None,
    min_confidence: Annotated[
        float | None,
        Option(help="The confidence that an answer needs, from 0 to 1. With 0, it never declines."),
    ] = None,
    each: Annotated[bool, Option("--each", help="Answer separately for each document.")] = False,
    excerpts: Annotated[
        bool, Option("--excerpts", help="Show all three excerpts in full.")
    ] = False,
    infer: Annotated[bool, Option(help="Combine two statements if no passage answers.")] = True,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Also save the answer's values as CSV.")
    ] = None,
    model: ModelName = None,
    tapas: Tapas = None,
    as_json: Json = False,
) -> None:
    """Answer a question from your documents and quote the evidence, or say that they don't answer it."""
    if output and (each or not question):
        raise InputError("--output saves the answer to one question, without --each")
    if output and (output.exists() or not output.parent.is_dir()):
        raise InputError(f"{output} must be a new file in a folder that exists")
    index = open_index(location, folder, model, tapas, defer=not each)
    text = " ".join(question or ())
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
        with task_bar("Asking") as progress:
            rows = index.ask_each(text, progress=progress, **options)
        (show_json if as_json else show_each)(rows)
        answers = [row.answer for row in rows]
    else:
        answers = [index.ask(text, infer=infer, **options)]
        show_one(answers[0])
        if output and answers[0].text is not None:
            save_values(answers[0], output)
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
        bool, Option("--rerank", help="Reorder the top results with a more accurate model.")
    ] = False,
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """List the passages that best match a query."""
    hits = open_index(location, folder, model, defer=True).search(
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
