"""`ask` and `search`."""

from itertools import groupby
from typing import Annotated

import typer
from rich.text import Text
from typer import Argument, Option

from qarac import Answer
from qarac.cli import citations
from qarac.cli.options import In, Json, KeywordWeight, Location, ModelName, Within, open_index
from qarac.cli.terminal import Exit, notify, safe, show, show_json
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
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """Answer a question and quote the evidence, or say that it isn't there."""
    answer = open_index(location, folder, model).ask(
        " ".join(question),
        within=within or None,
        keyword_weight=keyword_weight,
        min_confidence=min_confidence,
    )
    if as_json:
        show_json(answer)
    else:
        _show_answer(answer)
    notify(*answer.notices)
    if answer.text is None:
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


def _show_answer(answer: Answer) -> None:
    if answer.text is not None:
        show(
            safe(answer.text, "bold")
            + Text(f"  (confidence {answer.confidence:.0%})", "not bold dim")
        )
        for _, group in groupby(answer.sources, lambda source: source.quote):
            sources = list(group)
            show("", citations.quote(sources[0], answer.text))
            show(*(Text("  ") + citations.place(source) for source in sources))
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
