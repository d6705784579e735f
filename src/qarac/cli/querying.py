"""`ask` and `search`."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import typer
from rich.table import Table
from rich.text import Text
from typer import Argument, Option

from qarac import Answer, DocumentAnswer
from qarac.cli import citations
from qarac.cli.options import In, Json, KeywordWeight, Location, ModelName, Within, open_index
from qarac.cli.terminal import Exit, notify, progress_bar, safe, short_path, show, show_json
from qarac.search.retrieval import KEYWORD_WEIGHT


def ask(
    question: Annotated[list[str], Argument(help="The question, in plain words.")],
    folder: In = None,
    location: Location = None,
    within: Within = None,
    keyword_weight: KeywordWeight = KEYWORD_WEIGHT,
    min_confidence: Annotated[
        float | None,
        Option(help="Decline below this, not the calibrated default. 0 never declines."),
    ] = None,
    each: Annotated[bool, Option("--each", help="Answer for each document, as a table.")] = False,
    infer: Annotated[bool, Option(help="Join two statements when no one passage answers.")] = True,
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """Answer a question and quote the evidence, or say that it isn't there."""
    index, text = open_index(location, folder, model), " ".join(question)
    options: dict[str, Any] = {
        "within": within or None,
        "keyword_weight": keyword_weight,
        "min_confidence": min_confidence,
    }
    if each:
        with progress_bar() as progress:
            rows = index.ask_each(text, progress=partial(progress, "Asking"), **options)
        (show_json if as_json else _show_table)(rows)
        answers = [row.answer for row in rows]
    else:
        answers = [index.ask(text, infer=infer, **options)]
        (show_json if as_json else _show_answer)(answers[0])
    notify(*dict.fromkeys(notice for answer in answers for notice in answer.notices))
    if all(answer.text is None for answer in answers):
        raise typer.Exit(Exit.NOT_FOUND)


def search(
    query: Annotated[list[str], Argument(help="Words, a phrase or a question.")],
    folder: In = None,
    location: Location = None,
    within: Within = None,
    limit: Annotated[int, Option("--limit", "-n", help="How many passages to show.")] = 10,
    keyword_weight: KeywordWeight = KEYWORD_WEIGHT,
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


def _show_table(rows: Sequence[DocumentAnswer]) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in ("Document", "Answer", "Confidence", "Where"):
        table.add_column(heading, overflow="fold")
    for row in rows:
        name = safe(short_path(row.path), "cyan")
        if row.answer.text is None:
            table.add_row(name, Text("not found", "dim"))
            continue
        for answer in (row.answer, *row.answer.alternatives):
            text = safe(f"{answer.text}{' (inferred)' * answer.inferred}", "bold")
            table.add_row(name, text, f"{answer.confidence:.0%}", citations.spot(answer.sources[0]))
    show(table if rows else "There are no documents to ask.")


def _show_found(answer: Answer) -> None:
    kind = "inferred, " if answer.inferred else ""
    show(
        safe(answer.text or "", "bold")
        + Text(f"  ({kind}confidence {answer.confidence:.0%})", "not bold dim")
    )
    if answer.conclusion:
        show("", safe(f"{answer.conclusion} This follows from:"))
    is_span = answer.text not in ("yes", "no")
    show("", *citations.quoted(answer.sources, (answer.text or "") * is_span))


def _show_answer(answer: Answer) -> None:
    if answer.text is not None:
        if answer.alternatives:
            show(Text("Your documents give different answers.", "bold yellow"), "")
        _show_found(answer)
        for other in answer.alternatives:
            show("")
            _show_found(other)
    elif answer.nearest:
        verdict = (
            "Not found in what could be searched."
            if answer.notices
            else "Not found in your documents."
        )
        show(Text.assemble((verdict, "bold"), " The nearest passages:"))
        for number, hit in enumerate(answer.nearest, 1):
            show("", *citations.listing(number, hit))
    else:
        show("Nothing could be searched." if answer.notices else "Not found in your documents.")
