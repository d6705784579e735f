"""Reads a Jupyter notebook as it was last saved, and cites each sentence by its cell."""

import json
from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from typing import Any

from qarac.documents.builder import Builder
from qarac.documents.characters import decode
from qarac.documents.document import Document, Place, Sentence
from qarac.documents.formats import html, markdown
from qarac.documents.formats.plain import without_terminal_codes
from qarac.errors import UnreadableError

_MAX_OUTPUT_CHARS = 10_000
_MAX_TABLE_CHARS = 500_000


def read(data: bytes) -> Document:
    try:
        notebook = json.loads(decode(data), strict=False)
    except json.JSONDecodeError as error:
        raise UnreadableError(f"malformed JSON ({error})") from error
    if not isinstance(notebook, dict) or "cells" not in notebook:
        raise UnreadableError("not a notebook, or one in a format from before 2015")
    writer = _Writer()
    for cell in notebook["cells"]:
        writer.add_cell(cell)
    return writer.build()


class _Writer:
    """Numbers the lines of all cells in one run, and at the end turns each line into its cell."""

    def __init__(self) -> None:
        self._builder = Builder()
        self._line = 1
        self._first_lines: list[int] = []
        self._omitted: dict[str, dict[int, None]] = defaultdict(dict)

    def add_cell(self, cell: dict[str, Any]) -> None:
        self._first_lines.append(self._line)
        is_markdown = cell.get("cell_type") == "markdown"
        self._add("text/markdown" if is_markdown else "text/plain", _joined(cell.get("source")))
        if cell.get("attachments"):
            self._omit("pictures")
        for output in cell.get("outputs") or ():
            self._add_output(output)

    def build(self) -> Document:
        for what, cells in self._omitted.items():
            self._builder.omit(what, "cell", list(cells))
        document = self._builder.build()
        blocks = (
            block._replace(sentences=tuple(map(self._in_cell, block.sentences)))
            for block in document.blocks
        )
        return replace(document, blocks=tuple(blocks))

    def _add_output(self, output: dict[str, Any]) -> None:
        forms = output.get("data") or {"text/plain": output.get("text")}
        if output.get("output_type") == "error":
            forms = {"text/plain": f"{output.get('ename')}: {output.get('evalue')}"}
        markup = _joined(forms.get("text/html"))
        if "<table" in markup and len(markup) <= _MAX_TABLE_CHARS:
            self._add("text/html", markup)
        elif any(form.startswith("image/") for form in forms):
            self._omit("pictures")
        elif any(form.startswith("application/vnd.") for form in forms):
            self._omit("interactive outputs")
        else:
            # Beside HTML, the plain form is often only an object's name, in angle brackets.
            plain = _joined(forms.get("text/plain"))
            form = "text/html" if markup and plain[:1] in "<" else "text/plain"
            form = "text/markdown" if "text/markdown" in forms else form
            self._add(form, self._bounded(_joined(forms.get(form))))

    def _bounded(self, output: str) -> str:
        """Return an output as the screen shows it. A long one loses its middle, in whole words."""
        lines = without_terminal_codes(output).split("\n")
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)
        if len(text) <= _MAX_OUTPUT_CHARS:
            return text
        self._omit("the middle of long outputs")
        head, tail = text[: _MAX_OUTPUT_CHARS // 2], text[-_MAX_OUTPUT_CHARS // 2 :]
        gap = "\n" if "\n" in head and "\n" in tail.rstrip() else " "
        return f"{head.rpartition(gap)[0]}\n\n{tail.partition(gap)[2]}"

    def _add(self, form: str, text: str) -> None:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if form == "text/markdown":
            markdown.add_source(self._builder, text, self._line - 1)
        elif form == "text/html":
            html.add_fragment(self._builder, text, self._line)
        else:
            self._builder.code(text, Place(line=self._line))
        self._line += text.count("\n") + 1

    def _omit(self, what: str) -> None:
        self._omitted[what][len(self._first_lines)] = None

    def _in_cell(self, sentence: Sentence) -> Sentence:
        cell = bisect_right(self._first_lines, sentence.place.line or 1)
        return sentence._replace(place=replace(sentence.place, line=None, part=f"cell {cell}"))


def _joined(text: str | list[str] | None) -> str:
    return "".join(text or "")
