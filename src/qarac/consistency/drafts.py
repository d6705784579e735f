"""`check --file`: each statement of a draft, against everything but the draft."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from qarac.consistency.checking import Judges, check
from qarac.consistency.statements import framed, links_in, statements
from qarac.documents import read
from qarac.errors import InputError, UnreadableError
from qarac.indexing.indexer import Progress
from qarac.indexing.passages import split
from qarac.indexing.survey import digest
from qarac.results import Check
from qarac.search.evidence import Evidence
from qarac.search.retrieval import Retrieval
from qarac.search.scope import Within, select
from qarac.store.protocol import Store
from qarac.store.records import File

MAX_STATEMENTS = 5000


def check_draft(
    path: Path,
    store: Store,
    retrieve: Callable[..., Retrieval],
    judges: Judges,
    *,
    within: Within,
    progress: Progress,
) -> list[Check]:
    """Use it inside `store.reading()`. `retrieve` takes a query and `within`."""
    if not path.is_file():
        raise InputError(f"There is no file at {path}")
    try:
        passages = split(read(path))
    except UnreadableError as error:
        raise InputError(f"{path} can't be checked: {error}") from error
    if (count := sum(len(passage.sentences) for passage in passages)) > MAX_STATEMENTS:
        raise InputError(f"{path} has {count:,} sentences, and the limit is {MAX_STATEMENTS:,}")

    frame, draft = framed(path.stem, passages), (File(path, "."),)
    claims = [
        row
        for passage, links in zip(passages, links_in(judges.resolver, passages), strict=True)
        for row in statements(Evidence(passage, draft), frame, links)
    ]
    files = store.files()
    own = {file.digest for file in files if file.path == path} | {digest(path)}
    others = {
        file
        for file in (files if within is None else select(files, within))
        if file.digest not in own
    }
    checks = []
    for done, claim in enumerate(claims):
        progress(done, len(claims))
        result = check(retrieve(claim.statement.text, within=others), judges, claim)
        checks.append(replace(result, draft=claim.sources[0]))
    progress(len(claims), len(claims))
    return checks
