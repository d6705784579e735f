"""An Android device, through adb. `ANDROID_SERIAL` chooses among several."""

import re
import shlex
import shutil
import subprocess

from qarac.errors import InputError, QaracError
from qarac.results import Action, Bounds
from qarac.steps.screens import Screen, parse_screen

_TIMEOUT_SECONDS = 30
_LONG_PRESS_MS, _SCROLL_MS = 800, 400
_TYPABLE = re.compile(r"[ -~]+")
# A finger's path across the scrolling part, as shares of its width and height.
_SWIPES = {
    "down": ((0.5, 0.75), (0.5, 0.25)),
    "up": ((0.5, 0.25), (0.5, 0.75)),
    "right": ((0.8, 0.5), (0.2, 0.5)),
    "left": ((0.2, 0.5), (0.8, 0.5)),
}


class Phone:
    def __init__(self) -> None:
        if not (adb := shutil.which("adb")):
            raise InputError("adb isn't on the PATH. It comes with Android's SDK Platform Tools.")
        self._adb = adb

    def screen(self) -> Screen:
        dump = self._run("exec-out", "uiautomator", "dump", "/dev/tty")
        if b"<hierarchy" not in dump:
            said = dump[:200].decode(errors="replace").strip()
            raise QaracError(f"The device didn't give its screen: {said or 'it said nothing'}")
        return parse_screen(dump, "The device's screen")

    def do(self, action: Action, screen: Screen) -> None:
        if action.operation == "back":
            self._input("keyevent", "KEYCODE_BACK")
        elif action.operation == "scroll":
            start, end = (_point(screen.scroller, *at) for at in _SWIPES[action.argument or "down"])
            self._input("swipe", *start, *end, _SCROLL_MS)
        else:
            centre = _point(action.target.bounds if action.target else None, 0.5, 0.5)
            if action.operation == "long_press":
                self._input("swipe", *centre, *centre, _LONG_PRESS_MS)
            else:
                self._input("tap", *centre)
        if action.operation == "type":
            # `input` reads "%s" as a space and has no escape for it, so those two go apart.
            for part in re.split(r"(?<=%)(?=s)", action.argument or ""):
                self._input("text", part.replace(" ", "%s"))

    def _input(self, *words: object) -> None:
        """Run `input`. adb joins its arguments into a line for the device's shell, so each is quoted."""
        self._run("shell", "input", *(shlex.quote(str(word)) for word in words))

    def _run(self, *arguments: str) -> bytes:
        command = [self._adb, *arguments]
        try:
            done = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise QaracError(f"The device didn't answer in {_TIMEOUT_SECONDS} seconds") from None
        if done.returncode:
            said = (done.stderr or done.stdout).decode(errors="replace").strip().rpartition("\n")[2]
            raise QaracError(f"The device can't be reached, or refused: {said or 'adb failed'}")
        return done.stdout


def can_type(text: str) -> bool:
    """Whether Android's `input` can type a text, which must be printable ASCII."""
    return bool(_TYPABLE.fullmatch(text))


def _point(box: Bounds | None, across: float, down: float) -> tuple[int, int]:
    if box is None:
        raise QaracError("The device's screen doesn't say where its objects are")
    left, top, right, bottom = box
    return round(left + across * (right - left)), round(top + down * (bottom - top))
