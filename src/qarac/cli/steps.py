"""The `steps` command."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text
from typer import Argument, Option

from qarac import Action, Guide, InputError, Step
from qarac.cli.options import Json
from qarac.cli.terminal import Exit, notify, safe, show, show_json
from qarac.steps.extraction import MAX_CHARACTERS

_OUTCOMES = {
    "ready": ("", ""),
    "done": ("done", "green"),
    "already": ("already so", "green"),
    "unsure": ("not found on this screen", "yellow"),
    "refused": ("not done", "yellow"),
    "manual": ("for you to type", "yellow"),
}


def steps(
    text: Annotated[
        list[str], Argument(help="Instructions, or - to read them from standard input.")
    ],
    screens: Annotated[
        list[Path] | None,
        Option("--screen", metavar="FILE", help="A `uiautomator dump`, for each step in turn."),
    ] = None,
    device: Annotated[bool, Option("--device", help="Run the steps on a phone, by adb.")] = False,
    yes: Annotated[bool, Option("--yes", help="Don't ask before each action.")] = False,
    model: Annotated[
        Path | None, Option(metavar="FOLDER", help="A model from `qarac train steps`.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Turn written instructions into steps, find them on screens, or carry them out on an Android phone."""
    if (screens and device) or (yes and not device):
        raise InputError("Give --screen, or else --device with or without --yes")
    if text == ["-"] and device and not yes:
        raise InputError("Standard input can't carry both the text and your answers. Add --yes.")
    guide = Guide(model)
    found = guide.steps(sys.stdin.read(MAX_CHARACTERS + 1) if text == ["-"] else " ".join(text))
    results: list[Step] = []
    try:
        outcomes: Iterable[Step] = guide.ground(found, screens) if screens else found
        if device:
            outcomes = guide.carry_out(found, lambda action: yes or _confirm(action))
        for result in outcomes:
            results.append(result)
            if not as_json:
                show(Text(f"{len(results)}. ", "dim") + _described(result))
    finally:  # What was done before a device was lost still counts.
        if as_json and (results or not found):
            show_json(results)
    if not found:
        notify("No steps found.")
    elif left := len(found) - len(results):
        notify(f"Stopped, with {left} more to do.")
    stuck = ("unsure", "refused", *["manual"] * device)
    if not found or any(isinstance(step, Action) and step.status in stuck for step in results):
        raise typer.Exit(Exit.NOT_FOUND)


def _described(step: Step) -> Text:
    words = [step.operation.replace("_", " ")]
    if step.argument:
        literal = f'"{step.argument}"' if step.operation == "type" else step.argument
        words.append(literal if step.is_literal else f"({step.argument})")
    if step.object:
        words += [{"type": "in", "scroll": "to"}.get(step.operation, ""), step.object]
    line = safe(" ".join(filter(None, words)), "not dim")
    if isinstance(step, Action):
        if target := step.target:
            label = target.text or target.description or target.id.rpartition("/")[2]
            place = " at [{},{}][{},{}]".format(*target.bounds) if target.bounds else ""
            line += safe(f'  → {target.type} "{label}"{place}, {step.confidence:.0%}', "dim")
        outcome, style = _OUTCOMES[step.status]
        line += Text(f"  {outcome}".rstrip(), style)
    return line


def _confirm(action: Action) -> bool:
    notify(f"Next: {_described(action).plain}", "Do it? [y/N]", style="")
    return sys.stdin.readline().strip().lower() in ("y", "yes")
