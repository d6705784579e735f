"""The `summarize` command."""

from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text
from typer import Argument, Option

import qarac
from qarac.cli import citations
from qarac.cli.options import In, Json, Location, ModelName, Within, WriterName, open_index, writer
from qarac.cli.terminal import Exit, notify, safe, show, show_json, task_bar
from qarac.inference.runtime.checkpoint import BART
from qarac.summaries.choosing import Length


def summarize(
    paths: Annotated[
        list[Path] | None, Argument(help="Files or folders. Default: the whole index.")
    ] = None,
    question: Annotated[
        str | None, Option("--question", "-q", help="Summarise only the results of this question.")
    ] = None,
    sentences: Annotated[
        int | None, Option("--sentences", "-n", help="The most sentences to give.")
    ] = None,
    words: Annotated[int | None, Option(help="The most words to give.")] = None,
    kind: Annotated[
        str | None,
        Option(
            "--as",
            metavar="KIND",
            help="contract, report, paper, minutes, general, or a TOML file of your own questions.",
        ),
    ] = None,
    abstractive: Annotated[
        bool,
        Option("--abstractive", help="Rewrite the points, and check them against the source."),
    ] = False,
    writer_name: WriterName = None,
    keep_unsupported: Annotated[
        bool,
        Option("--keep-unsupported", help="Mark sentences that fail the check; don't drop them."),
    ] = False,
    folder: In = None,
    location: Location = None,
    within: Within = None,
    model: ModelName = None,
    as_json: Json = False,
) -> None:
    """Summarise files, folders or the results of a question, and cite each sentence."""
    Length(sentences, words)
    if paths and (folder or location or within):
        raise qarac.InputError("Give paths, or else --in, --index and --within")
    if paths and question is not None:
        if len(paths) > 1:
            raise qarac.InputError("A question takes one file or folder, or else an index")
        folder, paths = paths[0], None
    if missing := [path for path in paths or () if not path.exists()]:
        raise qarac.InputError(
            f"There is no file or folder at {missing[0]}. For a question's results, use --question."
        )
    index = None if paths else open_index(location, folder, model)
    options: dict[str, Any] = {
        "sentences": sentences,
        "words": words,
        "kind": kind,
        "writer": writer(writer_name or (BART if abstractive else None)),
        "keep_unsupported": keep_unsupported,
    }
    with task_bar("Summarising") as progress:
        options["progress"] = progress
        summary = (
            index.summarize(question, within=within or None, **options)
            if index
            else qarac.summarize(paths or (), model=model, **options)
        )
    (show_json if as_json else _show_summary)(summary)
    notify(*summary.notices)
    if summary.dropped:
        notify(f"Dropped as unsupported: {len(summary.dropped)}. --keep-unsupported shows them.")
    if summary.text is None:
        raise typer.Exit(Exit.NOT_FOUND)


def _show_summary(summary: qarac.Summary) -> None:
    if not summary.sentences:
        show("The source supports no sentence." if summary.dropped else "Nothing to summarise.")
    group = ""
    runs = groupby(summary.sentences, lambda sentence: (sentence.group, sentence.label))
    for number, ((own, label), sentences) in enumerate(runs):
        show(*[""] * bool(number))
        if own != group:
            show(safe(own, "bold underline"), "")
        show(safe(label, "bold"))
        group = own
        for sentence in sentences:
            _show_sentence(sentence)
    if count := len(summary.left_out):
        show("", f"Documents left out: {count:,}. A larger --sentences makes room for them.")


def _show_sentence(sentence: qarac.SummarySentence) -> None:
    mark = Text("  (not supported)" * (not sentence.supported), "bold red")
    prefix = Text("  " if sentence.supported else "  nearest: ", "dim")
    places = {(place := citations.place(source)).plain: place for source in sentence.sources}
    show(safe(sentence.text) + mark, *(prefix + place for place in places.values()))
