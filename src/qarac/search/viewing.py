"""Indexed documents, for a person to read around a quote."""

import os
from io import BytesIO

from qarac.aliases import StrPath
from qarac.documents.cells import shown
from qarac.errors import InputError, NotFoundError
from qarac.indexing.survey import digest_of, is_outdated
from qarac.results import Excerpt, TableRow, TableView
from qarac.search.scope import select
from qarac.store.protocol import Store
from qarac.store.records import File

TABLE_ROWS = 500
GONE = "That document is not in the index. Its file may have been moved or deleted."

_MAX_HIGHLIGHT = 4000


def text_of(store: Store, path: StrPath) -> str:
    """Return the text of the one indexed document that a path names."""
    with store.reading():
        digests = {file.digest for file in select(store.files(), path) if file.digest}
        if len(digests) > 1:
            raise InputError(f"{os.fspath(path)} names {len(digests)} documents, not one")
        return "".join(passage.text for passage in store.content(digests.pop()).passages)


def excerpt(store: Store, id: str, start: int, end: int | None) -> Excerpt:
    with store.reading():
        file = _with_id(store, id)
        passages = store.content(file.digest or "").passages
    length = passages[-1].end
    chosen = [part for part in passages if start < part.end and (end is None or part.start < end)]
    return Excerpt(
        id=id,
        path=str(file.path),
        text="".join(passage.text for passage in chosen),
        start=chosen[0].start if chosen else min(start, length),
        length=length,
        pages=passages[-1].sentences[-1].place.page,
        headings=tuple(
            sentence.start
            for passage in chosen
            for sentence in passage.sentences
            if passage.between(sentence.start, sentence.end) == sentence.place.heading
        ),
    )


def tables(store: Store, id: str, offset: int, limit: int) -> list[TableView]:
    if offset < 0 or limit < 1:
        raise InputError("The offset must be at least 0, and the limit at least 1")
    with store.reading():
        outlines = store.outlines(_with_id(store, id).digest or "")
        return [
            TableView(
                title=table.title,
                headers=tuple(table.headers),
                rows=tuple(
                    TableRow(start=start, end=end, cells=tuple(map(shown, cells)))
                    for start, end, cells in table.rows[offset : offset + limit]
                ),
                total=len(table.rows),
            )
            for table in map(store.table, outlines)
        ]


def page_image(store: Store, id: str, page: int, start: int, end: int) -> bytes:
    """Draw a page of a PDF, but only if the file still has the very bytes that were indexed."""
    from qarac.documents.pdf.picture import picture

    with store.reading():
        file = _with_id(store, id)
    if file.suffix != ".pdf":
        raise NotFoundError("Only a PDF has pictures of its pages")
    if not file.root.is_absolute():
        raise NotFoundError("A pack has no pictures of its pages")
    data = file.path.read_bytes() if file.path.is_file() and not is_outdated(file) else b""
    if digest_of(BytesIO(data), ".pdf") != file.digest:
        raise NotFoundError("The file has changed or gone since it was indexed")
    around = excerpt(store, id, start, end)
    quote = around.text[start - around.start : end - around.start]
    return picture(data, page, quote[:_MAX_HIGHLIGHT])


def _with_id(store: Store, id: str) -> File:
    for file in store.files():
        if file.digest and file.id == id:
            return file
    raise NotFoundError(GONE)
