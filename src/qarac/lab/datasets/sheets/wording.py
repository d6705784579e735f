"""Puts a made-up question into words, by the templates in `wording.toml`."""

import re

from qarac.lab.datasets.files import packaged
from qarac.lab.datasets.sheets.scopes import Scope
from qarac.lab.datasets.sheets.sheet import Field, Sheet

_TEMPLATES = "sheets/wording.toml"
_NO_CLAUSE = " are there| do we have| are listed| are in the list| are there in total"


def slots(sheet: Sheet, amount: Field, label: Field, is_high: bool) -> dict[str, str]:
    """Choose words for the templates' slots. An empty slot rules out the templates that have it."""
    spec, pick, roll = amount.spec, sheet.pick, sheet.rng.random
    has_periods = bool(sheet.kind.get("periods"))
    heading, thing = plain(amount.name) * (not has_periods), pick(sheet.kind["things"])
    is_person = sheet.key and sheet.key.spec["values"] == "person"
    found = {name: pick(spec.get(name, "")) for name in ("asks", "does", "done", "unit")}
    found |= {name: pick(ends[not is_high]) for name, ends in packaged(_TEMPLATES)["ends"].items()}
    return found | {
        "amount": pick(spec.get("words", heading)) if roll() < 0.35 or not heading else heading,
        "much": f"many {found['unit']}" if found["unit"] else "much",
        "it does": re.sub(r"^\w+", r"\g<0>s", found["does"]).replace("haves", "has"),
        "best": (best := pick(spec.get("high" if is_high else "low", ""))),
        "better": _comparative(best),
        "thing": thing,
        "which": "who" if is_person and roll() < 0.6 else f"which {thing}",
        "label": plain(label.name),
        "labels": _plural(plain(label.name)),
        "who": "who" * (label.spec["values"] in ("person", "given name")),
        "title": sheet.title.lower(),
        "adds": " " * spec.get("adds", 0),
        "main": " " * (spec.get("adds", 0) and amount is sheet.amounts[0]),
        "periods": " " * has_periods,
        "acts": " " * label.spec.get("acts", 0),
        "stock": " " * ("stock" in spec.get("words", "")),
        "price": " " * ("price" in spec.get("words", "")),
        "origin": " " * (label.spec["values"] in ("country", "city")),
        "people": "people" * (label.spec["values"] in ("person", "given name") and not sheet.key),
    }


def worded(kind: str, given: dict[str, str], scope: Scope) -> str | None:
    """Word a question. Now and then it asks for an amount that the sheet lacks, and marks the scope."""
    sheet, roll = scope.sheet, scope.sheet.rng.random
    filled = given | {
        "things": scope.before + _plural(given["thing"]),
        "thing": scope.before + given["thing"],
        "kind of amount": scope.before + given["amount"],
        "amounts": "" if given["amount"].endswith("s") else _plural(given["amount"]),
        "plainly": " " * (not scope.before),
        "whole": " " * (not scope.before and not scope.after),
        "where": scope.phrases() or " ",
        "clause": scope.phrases(as_clause=True) or sheet.pick(_NO_CLAUSE),
    }
    usable = [
        template
        for template in packaged(_TEMPLATES)[kind].splitlines()
        if all(map(filled.get, re.findall(r"{(.*?)}", template)))
    ]
    if not usable:
        return None
    template = sheet.rng.choice(usable)
    if roll() < 0.3:
        template = template.replace("?", f"{sheet.qualifier}?")
    if "amount}" in template and roll() < 0.06:
        filled["amount"] = filled["kind of amount"] = foreign(sheet, "amounts")
        scope.is_absent = True
    text = " ".join(template.format_map(filled).split())
    text = re.sub(r" (?=[?,:])", "", text)
    return text.lower().rstrip("?") if roll() < 0.3 else text[0].upper() + text[1:]


def foreign(sheet: Sheet, kind: str) -> str:
    """Choose the name of an amount or a fact that this kind of sheet doesn't have."""
    names, known = packaged(_TEMPLATES)["foreign"][kind].split("|"), str(sheet.kind).lower()
    return sheet.rng.choice([str(name) for name in names if name not in known])


def plain(name: str) -> str:
    return name.lower().split(" (")[0].replace("_", " ")


def _comparative(superlative: str) -> str:
    """Turn a superlative into its comparative, or into "" where no rule gives it."""
    text = re.sub(r"^least ", "less ", re.sub(r"^most ", "more ", superlative))
    text = re.sub(r"(?<=\w\w)est\b", "er", text)
    return text * (text != superlative)


def _plural(noun: str) -> str:
    if noun == "person":
        return "people"
    return re.sub(r"(?<![aeo])y$", "ie", noun) + ("es" if noun.endswith("s") else "s")
