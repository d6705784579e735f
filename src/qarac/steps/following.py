"""`qarac.Guide`: instructions as steps, on saved screens, and on a device."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat

from qarac.aliases import StrPath
from qarac.errors import InputError
from qarac.inference.runtime.options import Runtime
from qarac.results import Action, Step
from qarac.steps.extraction import Extractor
from qarac.steps.grounding import Grounder
from qarac.steps.phone import Phone, can_type
from qarac.steps.screens import Screen, read_screen

Confirm = Callable[[Action], bool]

_MAX_SCROLLS = 12
_SETTLE_SECONDS = 0.3
_EDGES = {"top": "up", "bottom": "down", "end": "down"}


class Guide:
    """Follows a manual's instructions.

    Args:
        model: A folder that `qarac train steps` wrote. The default is the shipped model.
        runtime: How the models are run: the backend and the number of threads.
    """

    def __init__(self, model: StrPath | None = None, *, runtime: Runtime | None = None) -> None:
        self._extractor, self._grounder = Extractor(model, runtime), Grounder(model, runtime)

    def steps(self, text: str) -> list[Step]:
        """Return what a text says to do on a screen. An instruction of another kind gets a warning.

        Args:
            text: The instructions, as sentences or as a list.
        """
        if not text.strip():
            raise InputError("The text is empty")
        readings = self._extractor.read(text)
        for reading in readings:
            if reading.more:
                sentence = " ".join(text[slice(*reading.span)].split())
                warnings.warn(f"Some of this is for you to do: {sentence}", stacklevel=2)
        return [step for reading in readings for step in reading.steps]

    def ground(self, steps: Sequence[Step], screens: Sequence[StrPath | Screen]) -> list[Action]:
        """Find the object that each step acts on, on saved screens.

        Args:
            steps: What `Guide.steps` returned.
            screens: A `uiautomator dump` file for each step, in order. The last serves for any steps left.
        """
        if not screens:
            raise InputError("Give at least one screen")
        read = [item if isinstance(item, Screen) else read_screen(item) for item in screens]
        return list(map(self._grounder.ground, steps, chain(read, repeat(read[-1]))))

    def carry_out(self, steps: Sequence[Step], confirm: Confirm) -> Iterator[Action]:
        """Do the steps on the device that adb finds, reading its screen before each.

        It stops after a step that is neither "done" nor "already" as wanted.

        Args:
            steps: What `Guide.steps` returned.
            confirm: Asked before each action, which is done only if it gives True.
        """
        phone = Phone()
        for step in steps:
            screen = phone.screen()
            action = self._grounder.ground(step, screen)
            if step.operation == "type" and not can_type(step.argument or ""):
                action = replace(action, status="manual")
            if action.status == "ready" and confirm(action):
                action = self._do(action, phone, screen)
            elif action.status == "ready":
                action = replace(action, status="refused")
            yield action
            if action.status not in ("done", "already"):
                return

    def _do(self, action: Action, phone: Phone, screen: Screen) -> Action:
        if action.operation == "scroll" and action.object:
            return self._seek(action, phone, screen)
        phone.do(action, screen)
        time.sleep(_SETTLE_SECONDS)
        return replace(action, status="done")

    def _seek(self, action: Action, phone: Phone, screen: Screen) -> Action:
        """Scroll until the object shows, or the screen moves no more."""
        edge = _EDGES.get((action.object or "").lower())
        scroll = replace(action, argument=action.argument or edge)
        for _ in range(_MAX_SCROLLS):
            if not edge and (node := self._grounder.find(action, screen)[0]):
                return replace(action, status="done", target=node.object)
            phone.do(scroll, screen)
            before, screen = screen, phone.screen()
            if screen == before:
                return replace(action, status="done" if edge else "unsure")
        return replace(action, status="unsure")
