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
_ABSENT, _REWORDED = 0.3, 0.45
_LOOK_ALIKE = 0.15
_WIDTH, _LINE = 1080, 130


def screens(data: Path) -> Rows:
    chance = random.Random(0)
    labels = [label(chance) for _ in range(_LABELS)]
    for number in range(_SCREENS):
        page = _Page(chance, labels)
        yield from ((split_of(str(number), 20), row) for row in page.commands())


@dataclass
class _Target:
    """The elements that a command with this operation and label may mean."""

    operation: str
    label: Label
    elements: list[Element]
    pictures: list[str] = field(default_factory=list)


class _Page:
    def __init__(self, chance: random.Random, labels: list[Label]) -> None:
        self._chance, self._labels = chance, labels
        self._targets: list[_Target] = []
        self._root, self._top, self._has_bounds = Element("hierarchy"), 0, chance.random() < 0.5
        body = self._add(self._root, "FrameLayout", box=(0, 0, _WIDTH, 20 * _LINE))
        for _ in range(chance.randrange(12)):
            body = self._add(body, "LinearLayout")
        parts = [self._settings, self._settings, self._menu, self._choices, self._form]
        if chance.random() < 0.7:
            self._toolbar(self._add(body, "ViewGroup"))
        for part in chance.sample(parts, chance.choice([1, 1, 2])):
            part(self._add(body, "RecyclerView", id="list"))
        if chance.random() < 0.5:
            self._menu(self._add(body, "LinearLayout"), chance.randint(1, 4))

    def commands(self) -> Iterator[Commanded]:
        chance, xml = self._chance, tostring(self._root, "unicode")
        numbers = {element: number - 1 for number, element in enumerate(self._root.iter())}
        for target in chance.sample(self._targets, min(_COMMANDS, len(self._targets))):
            right = tuple(numbers[element] for element in target.elements)
            wanted = target.label.text
            if chance.random() < _ABSENT:
                other = target.label.look_alike(chance) if chance.random() < 0.3 else self._any()
                wanted, right = chance.choice([other.text, other.reworded(chance)]), ()
                if chance.random() < 0.08:
                    wanted = chance.choice(list(pictures()))
                if any(self._may_mean(wanted, other, one) for one in self._targets):
                    continue
            elif target.pictures and chance.random() < 0.6:
                wanted = chance.choice(target.pictures)
            elif chance.random() < _REWORDED:
                wanted = target.label.reworded(chance)
                if any(
                    plain(wanted) == plain(one.label.text)
                    for one in self._targets
                    if one is not target
                ):
                    continue
            yield Commanded(xml, target.operation, wanted, right)

    def _may_mean(self, wanted: str, meant: Label, target: _Target) -> bool:
        ways = {plain(target.label.reworded(self._chance)) for _ in range(8)} | {
            plain(target.label.text)
        }
        return wanted in target.pictures or bool(ways & {plain(wanted), plain(meant.text)})

    def _toolbar(self, parent: Element) -> None:
        chance = self._chance
        self._add(parent, "TextView", text=self._any().text)
        for _ in range(chance.randint(1, 5)):
            name = self._new()
            if chance.random() < 0.7:
                core = chance.choice(chance.choice(list(pictures().values())))
                thing = word("things", chance)
                text = chance.choice(
                    [core, core, f"{core} {thing}", f"{word('verbs', chance)} {core}"]
                )
                name = Label(("{s}",), {"s": (text, core)})
                names = [key for key, own in pictures().items() if core in own]
            else:
                names = []
            if all(plain(name.text) != plain(one.label.text) for one in self._targets):
                described = name.text * (chance.random() < 0.9)
                kind = chance.choice(["ImageButton", "Button"])
                button = self._add(
                    parent, kind, description=described, id=self._id(name, not described), taps=True
                )
                self._targets.append(_Target("tap", name, [button], names))
        self._top += _LINE

    def _settings(self, parent: Element) -> None:
        chance, inline = self._chance, self._chance.random() < 0.4
        for _ in range(chance.randint(3, 11)):
            if chance.random() < 0.15:  # A heading, which may repeat a row's title.
                heading = self._add(parent, "TextView", text=(name := self._new()).text, id="title")
                if chance.random() < 0.5:
                    self._targets.append(_Target("tap", name, [heading]))
                    name = self._new()
            else:
                name = self._new()
            row, has_switch = self._add(parent, "LinearLayout", taps=True), chance.random() < 0.45
            if has_switch and inline:
                switch = self._add(row, "CheckBox", text=name.text, id=self._id(name), checks=True)
                self._targets.append(
                    _Target(chance.choice(["tap", *["switch_on"] * 3]), name, [switch])
                )
            else:
                self._titled(row, name, has_switch)
            self._top += _LINE

    def _titled(self, row: Element, name: Label, has_switch: bool) -> None:
        chance, texts = self._chance, self._add(row, "RelativeLayout")
        title = self._add(
            texts, "TextView", text=name.text, id=chance.choice(["title", self._id(name)])
        )
        if chance.random() < 0.5:
            about = f"{self._any().text}, {name.reworded(chance).lower()}"
            summary = chance.choice([self._any().text, about, "On", "Off"])
            self._add(
                texts, "TextView", text=summary, id=chance.choice(["summary", self._id(name)])
            )
        if has_switch:
            state = chance.choice(["", "ON", "OFF"])
            switch = self._add(row, "Switch", text=state, id="switch_widget", checks=True)
        is_switched = has_switch and chance.random() < 0.75
        self._targets.append(
            _Target("switch_on", name, [switch]) if is_switched else _Target("tap", name, [title])
        )

    def _menu(self, parent: Element, count: int = 0) -> None:
        id = self._chance.choice(["title", "item_name", "label", ""])
        for _ in range(count or self._chance.randint(3, 12)):
            name, row = self._new(), self._add(parent, "LinearLayout", taps=True)
            self._targets.append(
                _Target("tap", name, [self._add(row, "TextView", text=name.text, id=id)])
            )
            self._top += _LINE

    def _choices(self, parent: Element) -> None:
        first, named = self._new(), self._chance.random() < 0.4
        for _ in range(self._chance.randint(2, 12)):
            name = first.look_alike(self._chance)
            if all(plain(name.text) != plain(one.label.text) for one in self._targets):
                radio = self._add(
                    parent, "RadioButton", text=name.text, id=self._id(name) * named, checks=True
                )
                self._targets.append(_Target("tap", name, [radio]))
                self._top += _LINE

    def _form(self, parent: Element) -> None:
        """A field shows its hint, or else a value, and is then known by its id or its label."""
        chance = self._chance
        for _ in range(chance.randint(1, 5)):
            name, row = self._new(), self._add(parent, "LinearLayout")
            style = chance.choice(["hint", "hint", "prompt", "value", "labelled"])
            if style == "labelled":
                self._add(row, "TextView", text=name.text)
            prompt = f"{chance.choice(['Enter', 'Type a', 'Your'])} {name.text.lower()}…"
            text = {"hint": name.text, "prompt": prompt}.get(style, word("people", chance))
            box = self._add(
                row, "EditText", text=text, id=self._id(name, style == "value"), taps=True
            )
            box.set("focused", str(chance.random() < 0.2).lower())
            is_tapped = style != "labelled" and chance.random() < 0.25
            self._targets.append(_Target("tap" if is_tapped else "type", name, [box]))
            self._top += _LINE

    def _any(self) -> Label:
        return self._chance.choice(self._labels)

    def _new(self) -> Label:
        """One that no target has yet."""
        chance = self._chance
        while True:
            is_alike = self._targets and chance.random() < _LOOK_ALIKE
            name = (
                chance.choice(self._targets).label.look_alike(chance) if is_alike else self._any()
            )
            if all(plain(name.text) != plain(one.label.text) for one in self._targets):
                return name

    def _id(self, name: Label, is_telling: bool = False) -> str:
        chance = self._chance
        if not is_telling and chance.random() < 0.6:
            return chance.choice(["", "", "button1", "text", "item", "action"])
        prefix = chance.choice(["", "", "menu_", "settings_", "dialog_edit_", "top_bar_"])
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
            left = self._chance.randrange(_WIDTH - 150) if description or checks else 40
            box = box or (
                left,
                self._top,
                self._chance.randrange(left + 100, _WIDTH),
                self._top + _LINE,
            )
            values["bounds"] = "[{},{}][{},{}]".format(*box)
        return SubElement(parent, "node", {name: value for name, value in values.items() if value})
