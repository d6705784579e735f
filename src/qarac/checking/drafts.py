"""`check --file`: each statement of a draft, against everything but the draft."""

from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from qarac.aliases import Progress
from qarac.checking.checking import MAX_CLAIM_CHARACTERS
from qarac.checking.statements import Stated, links_in, statements_of
from qarac.documents import FORMATS, Document, parse, read
from qarac.errors import InputError, UnreadableError
from qarac.indexing.passages import split
from qarac.indexing.survey import digest, digest_of
from qarac.inference.resolver import Resolver
from qarac.results import Check, Checks
from qarac.search.evidence import Evidence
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
    check: Callable[[Stated, set[File]], Check],
    resolver: Resolver,
    *,
    within: Within,
    progress: Progress,
) -> Checks:
    """Check each statement. Call it inside `store.reading()`. `check` takes one, and the files to use."""
    passages, place = split(draft.document), (File(draft.path, "."),)
    if (count := sum(len(passage.sentences) for passage in passages)) > MAX_STATEMENTS:
        raise InputError(f"The draft has {count:,} sentences, and the limit is {MAX_STATEMENTS:,}")

    found = statements_of(passages, place, links_in(resolver, passages))
    claims = {
        row.sentence: row for row in found if len(row.statement.whole) <= MAX_CLAIM_CHARACTERS
    }
    files = store.files()
    copies = {file.digest for file in files if file.path == draft.path} | draft.digests
    chosen = files if within is None else select(files, within)
    others = {file for file in chosen if file.digest not in copies}
    checks = []
    for done, claim in enumerate(claims.values()):
        progress(done, len(claims))
        checks.append(replace(check(claim, others), draft=claim.sources[0]))
    progress(len(claims), len(claims))
    unchecked = (
        Evidence(passage, place).cite([sentence])[0]
        for passage in passages
        for sentence in passage.sentences
        if sentence not in claims
    )
    return Checks(checks, unchecked)
