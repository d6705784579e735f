"""The interactive prompt of `qarac ask`, which keeps the models loaded and has history and follow-ups."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
import typer
from rich.text import Text

from qarac import Exploration, InputError, Source
from qarac.cli import citations
from qarac.cli.terminal import notify, safe, short_path, show
from qarac.documents import FORMATS

HELP = """Type a question.
  + QUESTION   follows up, in the last question's documents alone
  /next        shows the next excerpt in full
  /open [N]    opens the file of the source last shown, or of excerpt N
  /back        steps back to the question before
  /documents   lists those in which a follow-up would look
  /quit        ends, as Ctrl-D does"""

_HISTORY_LINES = 1000

Asker = Callable[[str, Exploration | None], Exploration]
"""A function that asks a question, perhaps as a follow-up, prints the answer and returns it."""


def converse(ask: Asker) -> None:
    is_interactive = sys.stdin.isatty()
    if is_interactive:
        notify(HELP, style="dim")
    conversation = _Conversation(ask)
    with _history(is_interactive):
        while True:
            try:
                line = input("\n? " if is_interactive else "").strip()
                if line.lower() in ("/quit", "/exit", "quit", "exit"):
                    return
                conversation.handle(line)
            except InputError as error:
                notify(str(error), style="red")
            except KeyboardInterrupt:
                if not is_interactive:
                    raise
            except EOFError:
                return


class _Conversation:
    """The question that a follow-up would continue, and how many of its excerpts `/next` has shown."""

    def __init__(self, ask: Asker) -> None:
        self._ask = ask
        self._step: Exploration | None = None
        self._seen = 0

    def handle(self, line: str) -> None:
        match line.lower().split():
            case []:
                pass
            case ["/next"]:
                self._show_next()
            case ["/open"]:
                _open(self._source(self._seen))
            case ["/open", number] if number.isdecimal() and len(number) < 9:
                _open(self._source(int(number)))
            case ["/documents"]:
                show(*(safe(short_path(one.path), "cyan") for one in self._current().documents))
            case ["/back"]:
                self._move(step := self._current().previous)
                notify(f"Back at: {_trail(step)}" if step else "Back at the start.", style="dim")
            case _ if line.startswith("/"):
                notify(HELP, style="dim")
            case _ if line.startswith("+"):
                count = len((step := self._current()).documents)
                notify(f"In {count} document{'s' * (count != 1)} from: {_trail(step)}", style="dim")
                self._move(self._ask(line[1:].strip(), step))
            case _:
                self._move(self._ask(line, None))

    def _move(self, step: Exploration | None) -> None:
        self._step, self._seen = step, 0

    def _current(self) -> Exploration:
        if self._step is None:
            raise InputError("Ask a question first")
        return self._step

    def _excerpts(self) -> tuple[Source, ...]:
        """Return the excerpts that are not the answer itself, in the order in which they are numbered."""
        answer = self._current().answer
        return answer.excerpts[answer.kind == "excerpt" :]

    def _show_next(self) -> None:
        if self._seen == len(self._excerpts()):
            raise InputError("There are no more excerpts")
        self._seen += 1
        excerpt = self._source(self._seen)
        show(citations.preview(self._seen, excerpt)[0], citations.block(excerpt))

    def _source(self, number: int) -> Source:
        """Return an excerpt by its number, or for 0 the answer's own source."""
        excerpts = self._excerpts()
        sources = excerpts[number - 1 :] if number else self._current().answer.sources or excerpts
        if not sources:
            raise InputError(f"There is no excerpt {number}" if number else "There is no source")
        return sources[0]


def _open(source: Source) -> None:
    """Hand a source's file to the system's viewer. Its folder is shown if it could be a program."""
    path = Path(source.path)
    if not (path.is_absolute() and path.is_file()):
        raise InputError(f"There is no file at {path}")
    show(Text("Opening ") + citations.place(source))
    if typer.launch(str(path), locate=path.suffix.lower() not in FORMATS):
        raise InputError("No program could be started to show it")


def _trail(step: Exploration) -> str:
    return f"{_trail(step.previous)} › {step.question}" if step.previous else step.question


@contextmanager
def _history(wanted: bool) -> Iterator[None]:
    """Give `input` editing and a saved history, through readline. Windows has its own instead."""
    if not wanted or sys.platform == "win32":
        yield
        return
    import readline

    file = platformdirs.user_state_path("qarac") / "history"
    readline.set_history_length(_HISTORY_LINES)
    with suppress(OSError):
        readline.read_history_file(file)
    try:
        yield
    finally:
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(0o600)
            readline.write_history_file(file)
