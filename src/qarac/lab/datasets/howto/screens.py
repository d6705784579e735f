"""Made-up screens in `uiautomator`'s XML, each with commands that mean one of its objects or none."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from qarac.lab.datasets.howto.labels import Label, label, word
from qarac.lab.datasets.rows import Commanded, Rows, split_of
from qarac.steps.traits import pictures, plain

_SCREENS = 3000
_COMMANDS = 6
_LABELS = 6000
_ABSENT_SHARE, _REWORDED_SHARE = 0.3, 0.45
_LOOK_ALIKE_SHARE = 0.15
_WIDTH, _LINE = 1080, 130


def screens(data: Path) -> Rows:
    rng = random.Random(0)
    labels = [label(rng) for _ in range(_LABELS)]
    for number in range(_SCREENS):
        page = _Page(rng, labels)
        yield from ((split_of(str(number), 20), row) for row in page.commands())


@dataclass
class _Target:
    """The elements that a command with this operation and label may mean."""

    operation: str
    label: Label
    elements: list[Element]
    pictures: list[str] = field(default_factory=list)


class _Page:
    def __init__(self, rng: random.Random, labels: list[Label]) -> None:
        self._rng, self._labels = rng, labels
        self._targets: list[_Target] = []
        self._root, self._top, self._has_bounds = Element("hierarchy"), 0, rng.random() < 0.5
        body = self._add(self._root, "FrameLayout", box=(0, 0, _WIDTH, 20 * _LINE))
        for _ in range(rng.randrange(12)):
            body = self._add(body, "LinearLayout")
        parts = [self._settings, self._settings, self._menu, self._choices, self._form]
        if rng.random() < 0.7:
            self._toolbar(self._add(body, "ViewGroup"))
        for part in rng.sample(parts, rng.choice([1, 1, 2])):
            part(self._add(body, "RecyclerView", id="list"))
        if rng.random() < 0.5:
            self._menu(self._add(body, "LinearLayout"), rng.randint(1, 4))

    def commands(self) -> Iterator[Commanded]:
        rng, xml = self._rng, tostring(self._root, "unicode")
        numbers = {element: number - 1 for number, element in enumerate(self._root.iter())}
        for target in rng.sample(self._targets, min(_COMMANDS, len(self._targets))):
            right = tuple(numbers[element] for element in target.elements)
            wanted = target.label.text
            if rng.random() < _ABSENT_SHARE:
                other = target.label.look_alike(rng) if rng.random() < 0.3 else self._any()
                wanted, right = rng.choice([other.text, other.reworded(rng)]), ()
                if rng.random() < 0.08:
                    wanted = rng.choice(list(pictures()))
                if any(self._may_mean(wanted, other, known) for known in self._targets):
                    continue
            elif target.pictures and rng.random() < 0.6:
                wanted = rng.choice(target.pictures)
            elif rng.random() < _REWORDED_SHARE:
                wanted = target.label.reworded(rng)
                if self._is_taken(wanted, besides=target):
                    continue
            yield Commanded(xml, target.operation, wanted, right)

    def _may_mean(self, wanted: str, meant: Label, target: _Target) -> bool:
        ways = {plain(target.label.reworded(self._rng)) for _ in range(8)}
        ways.add(plain(target.label.text))
        return wanted in target.pictures or bool(ways & {plain(wanted), plain(meant.text)})

    def _is_taken(self, text: str, besides: _Target | None = None) -> bool:
        """Whether a target already has this label."""
        others = (target for target in self._targets if target is not besides)
        return any(plain(text) == plain(target.label.text) for target in others)

    def _toolbar(self, parent: Element) -> None:
        rng = self._rng
        self._add(parent, "TextView", text=self._any().text)
        for _ in range(rng.randint(1, 5)):
            name = self._new()
            if rng.random() < 0.7:
                core = rng.choice(rng.choice(list(pictures().values())))
                thing, verb = word("things", rng), word("verbs", rng)
                text = rng.choice([core, core, f"{core} {thing}", f"{verb} {core}"])
                name = Label(("{s}",), {"s": (text, core)})
                names = [key for key, meanings in pictures().items() if core in meanings]
            else:
                names = []
            if not self._is_taken(name.text):
                described = name.text * (rng.random() < 0.9)
                kind = rng.choice(["ImageButton", "Button"])
                id = self._id(name, not described)
                button = self._add(parent, kind, description=described, id=id, taps=True)
                self._targets.append(_Target("tap", name, [button], names))
        self._top += _LINE

    def _settings(self, parent: Element) -> None:
        rng, inline = self._rng, self._rng.random() < 0.4
        for _ in range(rng.randint(3, 11)):
            if rng.random() < 0.15:  # A heading, which may repeat a row's title.
                heading = self._add(parent, "TextView", text=(name := self._new()).text, id="title")
                if rng.random() < 0.5:
                    self._targets.append(_Target("tap", name, [heading]))
                    name = self._new()
            else:
                name = self._new()
            row, has_switch = self._add(parent, "LinearLayout", taps=True), rng.random() < 0.45
            if has_switch and inline:
                switch = self._add(row, "CheckBox", text=name.text, id=self._id(name), checks=True)
                operation = rng.choice(["tap", *["switch_on"] * 3])
                self._targets.append(_Target(operation, name, [switch]))
            else:
                self._titled(row, name, has_switch)
            self._top += _LINE

    def _titled(self, row: Element, name: Label, has_switch: bool) -> None:
        rng, texts = self._rng, self._add(row, "RelativeLayout")
        id = rng.choice(["title", self._id(name)])
        title = self._add(texts, "TextView", text=name.text, id=id)
        if rng.random() < 0.5:
            about = f"{self._any().text}, {name.reworded(rng).lower()}"
            summary = rng.choice([self._any().text, about, "On", "Off"])
            id = rng.choice(["summary", self._id(name)])
            self._add(texts, "TextView", text=summary, id=id)
        if has_switch:
            state = rng.choice(["", "ON", "OFF"])
            switch = self._add(row, "Switch", text=state, id="switch_widget", checks=True)
        is_switched = has_switch and rng.random() < 0.75
        self._targets.append(
            _Target("switch_on", name, [switch]) if is_switched else _Target("tap", name, [title])
        )

    def _menu(self, parent: Element, count: int = 0) -> None:
        id = self._rng.choice(["title", "item_name", "label", ""])
        for _ in range(count or self._rng.randint(3, 12)):
            name, row = self._new(), self._add(parent, "LinearLayout", taps=True)
            item = self._add(row, "TextView", text=name.text, id=id)
            self._targets.append(_Target("tap", name, [item]))
            self._top += _LINE

    def _choices(self, parent: Element) -> None:
        first, named = self._new(), self._rng.random() < 0.4
        for _ in range(self._rng.randint(2, 12)):
            name = first.look_alike(self._rng)
            if not self._is_taken(name.text):
                id = self._id(name) * named
                radio = self._add(parent, "RadioButton", text=name.text, id=id, checks=True)
                self._targets.append(_Target("tap", name, [radio]))
                self._top += _LINE

    def _form(self, parent: Element) -> None:
        """Add fields. Each shows its hint, or else a value, and is then known by its id or its label."""
        rng = self._rng
        for _ in range(rng.randint(1, 5)):
            name, row = self._new(), self._add(parent, "LinearLayout")
            style = rng.choice(["hint", "hint", "prompt", "value", "labelled"])
            if style == "labelled":
                self._add(row, "TextView", text=name.text)
            prompt = f"{rng.choice(['Enter', 'Type a', 'Your'])} {name.text.lower()}…"
            text = {"hint": name.text, "prompt": prompt}.get(style, word("people", rng))
            id = self._id(name, style == "value")
            box = self._add(row, "EditText", text=text, id=id, taps=True)
            box.set("focused", str(rng.random() < 0.2).lower())
            is_tapped = style != "labelled" and rng.random() < 0.25
            self._targets.append(_Target("tap" if is_tapped else "type", name, [box]))
            self._top += _LINE

    def _any(self) -> Label:
        return self._rng.choice(self._labels)

    def _new(self) -> Label:
        """Choose a label that no target has yet."""
        rng = self._rng
        while True:
            is_alike = self._targets and rng.random() < _LOOK_ALIKE_SHARE
            name = rng.choice(self._targets).label.look_alike(rng) if is_alike else self._any()
            if not self._is_taken(name.text):
                return name

    def _id(self, name: Label, is_descriptive: bool = False) -> str:
        rng = self._rng
        if not is_descriptive and rng.random() < 0.6:
            return rng.choice(["", "", "button1", "text", "item", "action"])
        prefix = rng.choice(["", "", "menu_", "settings_", "dialog_edit_", "top_bar_"])
        return prefix + "_".join(plain(name.text).split()[:3])

    def _add(
        self,
        parent: Element,
        kind: str,
        *,
        text: str = "",
        description: str = "",
        id: str = "",
        taps: bool = False,
        checks: bool = False,
        box: tuple[int, int, int, int] | None = None,
    ) -> Element:
        values = {"class": kind, "text": text, "content-desc": description, "resource-id": id}
        values |= {"clickable": "true" * (taps or checks), "checkable": "true" * checks}
        if self._has_bounds:
            left = self._rng.randrange(_WIDTH - 150) if description or checks else 40
            top = self._top
            box = box or (left, top, self._rng.randrange(left + 100, _WIDTH), top + _LINE)
            values["bounds"] = "[{},{}][{},{}]".format(*box)
        return SubElement(parent, "node", {name: value for name, value in values.items() if value})
