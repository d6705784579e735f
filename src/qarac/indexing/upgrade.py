"""Brings an index of format 1 up to date. It kept rows as text alone, so their files are read again."""

from contextlib import suppress

from qarac.documents import ocr_available
from qarac.errors import QaracError
from qarac.indexing.encoders import EncoderChoice
from qarac.indexing.indexer import store_text
from qarac.indexing.locations import update_command
from qarac.indexing.plan import Plan
from qarac.indexing.survey import is_outdated
from qarac.indexing.vectors import finish
from qarac.store.protocol import Store
from qarac.store.records import File, ReadInfo, by_digest


class Upgrade:
    """Upgrades an index when it is first used. `notices` says what the last attempt left undone."""

    def __init__(self, store: Store, encoder: EncoderChoice) -> None:
        self._store, self._encoder = store, encoder
        self._is_done = False
        self.notices: tuple[str, ...] = ()

    def attempt(self) -> None:
        """Upgrade if possible. An index that is busy, read-only or missing files still answers from text."""
        if self._is_done:
            return
        waiting = self._waiting()
        if waiting and (self._store.format == 1 or _unread(waiting)):
            with suppress(QaracError, OSError), self._store.writing(create=False):
                unread = _unread(self._waiting())
                before = {file.path: file for files in unread.values() for file in files}
                model = self._encoder.matching(self._store)
                todo = Plan([], [], before, [], [], unread)
                store_text(self._store, model, todo, lambda *_: None)
                finish(self._store, model, lambda *_: None)
            waiting = self._waiting()
        self._is_done, self.notices = not waiting, ()
        if waiting and self._store.format > 1:
            first = next(iter(waiting)).path
            more = f" and {len(waiting) - 1} more" * (len(waiting) > 1)
            with self._store.reading():
                command = update_command(self._store)
            self.notices = (f"The tables in {first}{more} are not read yet. Run `{command}`.",)

    def _waiting(self) -> dict[File, ReadInfo]:
        with self._store.reading():
            old = {key: how for key, how in self._store.readings().items() if not how.with_tables}
            files = self._store.files() if old else []
        return {file: old[file.digest] for file in files if file.digest in old}


def _unread(waiting: dict[File, ReadInfo]) -> dict[str, list[File]]:
    """Select the files that would give the same text as before. A scan would not, if OCR has gone."""
    same = (
        file
        for file, reading in waiting.items()
        if file.path.is_file() and not is_outdated(file)
        if ocr_available() or not (reading.with_ocr and file.path.suffix.lower() == ".pdf")
    )
    return {digest: list(files) for digest, files in by_digest(same).items()}
