"""`check --file`: each statement of a draft, against everything but the draft."""

from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from qarac.aliases import Progress
from qarac.checking.checking import CheckingModels, check
from qarac.checking.statements import links_in, opening_subject, statements
from qarac.documents import FORMATS, Document, parse, read
from qarac.errors import InputError, UnreadableError
from qarac.indexing.passages import split
from qarac.indexing.survey import digest, digest_of
from qarac.results import Check
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval
from qarac.search.scope import Within, select
from qarac.store.protocol import Store
from qarac.store.records import File

MAX_STATEMENTS = 5000


class Draft(NamedTuple):
    """A text to check, and the digests that a copy of it would have."""

    path: Path
    document: Document
    digests: set[str]


def saved(path: Path) -> Draft:
    if not path.is_file():
        raise InputError(f"There is no file at {path}")
    try:
        return Draft(path, read(path), {digest(path)})
    except UnreadableError as error:
        raise InputError(f"{path} can't be checked: {error}") from error


def pasted(text: str) -> Draft:
    data = text.encode(errors="replace")
    try:
        document = parse(data, ".txt")
    except UnreadableError as error:
        raise InputError(f"The draft can't be checked: {error}") from error
    return Draft(Path("draft"), document, {digest_of(BytesIO(data), kind) for kind in FORMATS})


def check_draft(
    draft: Draft,
    store: Store,
    retrieve: Callable[..., Retrieval],
    models: CheckingModels,
    *,
    within: Within,
    progress: Progress,
) -> list[Check]:
    """Check each statement. Call it inside `store.reading()`. `retrieve` takes a query and `within`."""
    passages = split(draft.document)
    if (count := sum(len(passage.sentences) for passage in passages)) > MAX_STATEMENTS:
        raise InputError(f"The draft has {count:,} sentences, and the limit is {MAX_STATEMENTS:,}")

    subject, place = opening_subject(draft.path.stem, passages), (File(draft.path, "."),)
    claims = [
        row
        for passage, links in zip(passages, links_in(models.resolver, passages), strict=True)
        for row in statements(Evidence(passage, place), subject, links)
    ]
    files = store.files()
    copies = {file.digest for file in files if file.path == draft.path} | draft.digests
    chosen = files if within is None else select(files, within)
    others = {file for file in chosen if file.digest not in copies}
    checks = []
    for done, claim in enumerate(claims):
        progress(done, len(claims))
        result = check(retrieve(claim.statement.text, within=others), models, claim)
        checks.append(replace(result, draft=claim.sources[0]))
    progress(len(claims), len(claims))
    return checks
