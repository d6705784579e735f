"""The interactive prompt of `qarac ask`, which keeps the models loaded and has history and follow-ups."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import platformdirs

from qarac import Exploration, InputError
from qarac.cli.terminal import notify, safe, short_path, show

HELP = """Type a question.
  + QUESTION   follows up, in the last question's documents alone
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
    step = None
    with _history(is_interactive):
        while True:
            try:
                line = input("\n? " if is_interactive else "").strip()
                if line.lower() in ("/quit", "/exit", "quit", "exit"):
                    return
                step = _handle(line, step, ask)
            except InputError as error:
                notify(str(error), style="red")
            except KeyboardInterrupt:
                if not is_interactive:
                    raise
            except EOFError:
                return


def _handle(line: str, step: Exploration | None, ask: Asker) -> Exploration | None:
    """Act on one line of input, and return the question that a follow-up would now continue."""
    command = line.lower()
    if not line.startswith(("+", "/")):
        return ask(line, None) if line else step
    if line.startswith("/") and command not in ("/back", "/documents"):
        notify(HELP, style="dim")
    elif step is None:
        raise InputError("Ask a question first")
    elif command == "/documents":
        show(*(safe(short_path(document.path), "cyan") for document in step.documents))
    elif command == "/back":
        step = step.previous
        notify(f"Back at: {_trail(step)}" if step else "Back at the start.", style="dim")
    else:
        count = len(step.documents)
        notify(f"In {count} document{'s' * (count != 1)} from: {_trail(step)}", style="dim")
        return ask(line[1:].strip(), step)
    return step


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
