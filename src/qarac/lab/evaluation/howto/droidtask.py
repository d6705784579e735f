"""Recorded screens and actions of DroidTask (Wen et al. 2024), and screens of two of Google's apps."""

import tarfile
from typing import Any, NamedTuple

import yaml
from lxml import etree

from qarac.lab.datasets.files import find
from qarac.lab.evaluation.bench import Bench
from qarac.steps.screens import Screen, parse_screen

_CLASSES = {"input": "EditText", "checkbox": "CheckBox", "button": "Button", "p": "TextView"}


class Record(NamedTuple):
    """A screen, and what a person did on it.

    Attributes:
        lineage: For each node's number, its id in the recording and those of its ancestors.
        argument: What was typed, or the way that was scrolled.
    """

    screen: Screen
    lineage: list[set[str]]
    action: str
    target: str
    argument: str | None


def recordings(bench: Bench) -> dict[str, list[Record]]:
    """Return each recording by its file's name. Google's apps are the dev split."""
    name = "google-app-screens.tar" if bench.split == "dev" else "droidtask.tar"
    with tarfile.open(find(bench.data / "pixelhelp", name)) as archive:
        entries = {
            member.name.removeprefix("./"): yaml.load(file, yaml.CSafeLoader)["records"]
            for member in archive
            if member.name.endswith(".yaml") and (file := archive.extractfile(member))
        }
    return {name: list(map(_record, rows)) for name, rows in entries.items()}


def _record(entry: dict[str, Any]) -> Record:
    """Rewrite a recording's simplified tags, which have no bounds, as `uiautomator` would, and parse them."""
    root = etree.Element("hierarchy")
    root.append(etree.fromstring(entry["State"].encode(), etree.XMLParser(resolve_entities=False)))
    nodes = list(root.iterdescendants())
    lineage = [{tag.get("id", "") for tag in (node, *node.iterancestors())} for node in nodes]
    for node in nodes:
        flags = {
            "clickable": node.tag in ("button", "checkbox", "input"),
            "checkable": node.tag == "checkbox",
            "checked": node.get("status") == "selected",
            "scrollable": node.tag == "scrollbar",
        }
        node.attrib.update({name: str(value).lower() for name, value in flags.items()})
        node.set("class", _CLASSES.get(node.tag, node.tag))
        node.set("text", node.text or "")
        node.set("content-desc", node.get("alt", ""))
        node.set("resource-id", node.get("resource_id", ""))
    argument = entry.get("Input") or (entry.get("ActionDetails") or {}).get("direction")
    screen, target = parse_screen(etree.tostring(root)), str(entry["Choice"])
    return Record(screen, lineage, entry["Action"], target, argument and str(argument))
