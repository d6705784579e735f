"""Says what each difference amounts to, and whether it is material."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product, zip_longest
from typing import NamedTuple

from qarac.checking.alignment import Quantity
from qarac.comparing import vocabulary as words
from qarac.comparing.pairing import Gap, Pairing
from qarac.comparing.wording import Wording
from qarac.text.amounts import Amount
from qarac.text.lexicon import FUNCTION_WORDS
from qarac.text.moments import Moment
from qarac.text.numbers import numbers
from qarac.text.units import converted

_MAX_REASONS = 3
_MAX_EXACT_WORDS = 4  # A longer insertion or deletion is named as a whole.
_MIN_STEM_LETTERS = 4
_DEFINITION = re.compile(r"[\"”’'] (?:shall )?(?:means?|ha(?:s|ve) the meaning|refers to)\b")
_MAX_TERM_CHARS = 100
_BINDING = words.OBLIGATIONS | words.RIGHTS | words.ROLES
_EMPTY = FUNCTION_WORDS | words.VERBS | words.FILLERS


class Reason(NamedTuple):
    text: str
    is_material: bool = True


class _Side(NamedTuple):
    """The rows that differ on one side of a gap."""

    wording: Wording
    rows: Sequence[int]

    def having(self, test: Callable[[Wording, int], object]) -> list[int]:
        return [row for row in self.rows if test(self.wording, row)]

    def phrase(self, rows: Sequence[int] | None = None) -> str:
        chosen = self.rows if rows is None else rows
        return self.wording.phrase(chosen) if chosen else ""


def edits(pairing: Pairing, old: Wording, new: Wording, gaps: Sequence[Gap]) -> list[Reason]:
    """Explain the gaps of a clause that both editions have."""
    found = []
    for gap in gaps:
        ours = _Side(old, sorted({*gap.old, *_same_values(new, gap.new, pairing.backward, old)}))
        theirs = _Side(new, sorted({*gap.new, *_same_values(old, gap.old, pairing.forward, new)}))
        found += list(_of_substance(ours, theirs, gap.after)) or [_of_wording(ours, theirs)]
    return list(dict.fromkeys(found))


def _same_values(
    wording: Wording, rows: Sequence[int], paired: Mapping[int, int], other: Wording
) -> list[int]:
    """Return the other side's rows of the values that differ only in part, as -20 and 20 do."""
    partners = [paired.get(row, -1) for _, held in wording.quantities_in(rows) for row in held]
    return [row for _, held in other.quantities_in(partners) for row in held]


def whole(wording: Wording, verb: str) -> Reason:
    """Explain text that only one edition has. `verb` is "added" or "removed"."""
    side = _Side(wording, list(wording.spans))
    keys = wording.keys
    is_negative = bool(side.having(_is_negation))
    if _DEFINITION.search(wording.text, 0, _MAX_TERM_CHARS):
        return Reason(f"A definition is {verb}")
    if not keys.isdisjoint(words.OBLIGATIONS):
        return Reason(f"An obligation is {verb}")
    if not keys.isdisjoint(words.RIGHTS):
        return Reason(f"{'A restriction' if is_negative else 'A right'} is {verb}")
    stated = _without(side, side.having(_is_reference))
    for quantity, rows in wording.quantities_in(stated.rows):
        if not side.phrase(rows).isalpha():
            return Reason(f"Text with the {_noun(quantity)} {side.phrase(rows)} is {verb}")
    if len(side.rows) > _MAX_EXACT_WORDS and (parties := side.having(_is_role)):
        return Reason(f"A statement about the {side.phrase(parties[:1])} is {verb}")
    if is_negative:
        return Reason(f"A negative statement is {verb}")
    return Reason(f"Text is {verb}", is_material=False)


def summary(reasons: Sequence[Reason]) -> Reason:
    """Join the reasons, leaving out the lesser ones if any is material."""
    material = [reason for reason in reasons if reason.is_material]
    texts = [reason.text for reason in material or reasons]
    if more := len(texts[_MAX_REASONS:]):
        texts[_MAX_REASONS:] = [f"and {more:,} more"]
    later = (text[0].lower() + text[1:] for text in texts[1:])
    return Reason("; ".join([texts[0], *later]), bool(material))


def _of_substance(old: _Side, new: _Side, after: int | None) -> Iterator[Reason]:
    """Explain a gap by its values, parties and terms. One that is more than a few words is quoted."""
    found = list(_findings(old, new, after))
    is_material = any(reason.is_material for reason in found)
    sizes = [len(side.having(_has_content)) for side in (old, new)]
    if is_material and max(sizes) <= _MAX_EXACT_WORDS:
        yield from found
    elif is_material or _alters_obligation(old, new):
        yield _becomes(old.phrase(), new.phrase())
    elif max(sizes) <= _MAX_EXACT_WORDS:
        yield from found


def _findings(old: _Side, new: _Side, after: int | None) -> Iterator[Reason]:
    """Yield what changes, kind by kind. A word that one kind has explained is left out of the next."""
    sides = old, new
    yield from _changes("reference", *(_runs(side, _is_reference) for side in sides))
    ours, theirs = (_without(side, side.having(_is_reference)) for side in sides)
    values = [side.wording.quantities_in(side.rows) for side in (ours, theirs)]
    yield from _values(old, values[0], new, values[1])
    ours = _without(ours, [row for _, rows in values[0] for row in rows])
    theirs = _without(theirs, [row for _, rows in values[1] for row in rows])
    named = "party" if ours.having(_is_role) or theirs.having(_is_role) else "name"
    if prefixed := list(_prefixed(ours, theirs)):
        yield from prefixed
    for noun, test in (("number", _is_number), ("date", _is_date), (named, _is_name)):
        runs = _runs(ours, test), _runs(theirs, test)
        if test is _is_name and ours.rows and theirs.rows and any(runs) and not all(runs):
            yield _becomes(old.phrase(), new.phrase())
        elif not (prefixed and test is _is_name):
            yield from _changes(noun, *runs)
        ours, theirs = (_without(side, side.having(test)) for side in (ours, theirs))
    is_negated = len(ours.having(_is_negation)) != len(theirs.having(_is_negation))
    if is_negated or _meanings(ours) != _meanings(theirs):
        verb = [after] if after is not None and new.wording.key(after) in words.VERBS else []
        lead = new.phrase(verb) if is_negated and not (old.rows and new.rows) else ""
        yield _becomes(f"{lead} {old.phrase()}".strip(), f"{lead} {new.phrase()}".strip())


def _values(
    old: _Side,
    ours: list[tuple[Quantity, list[int]]],
    new: _Side,
    theirs: list[tuple[Quantity, list[int]]],
) -> Iterator[Reason]:
    """Compare amounts and dates by value."""
    for one, other in zip_longest(ours, theirs):
        before, now = old.phrase(one[1]) if one else "", new.phrase(other[1]) if other else ""
        noun = _noun((one or other)[0])
        if one and other and _is_equal(one[0], other[0]):
            yield Reason(f"The same {noun} is written as {now} instead of {before}", False)
        else:
            yield from _changes(noun, [before] * bool(one), [now] * bool(other))


def _is_equal(one: Quantity, other: Quantity) -> bool:
    """Return whether two values are exactly the same. 03/04 and 04/03 have the same readings, and aren't."""
    if isinstance(one, Moment) and isinstance(other, Moment):
        fewer, more = sorted((one.readings, other.readings), key=len)
        return len(fewer) == 1 and fewer <= more
    if isinstance(one, Amount) and isinstance(other, Amount) and one.hedge == other.hedge:
        value = converted(other.value, other.unit, one.unit)
        return value is not None and math.isclose(value, one.value, rel_tol=1e-14)
    return False


def _noun(quantity: Quantity) -> str:
    if isinstance(quantity, Moment):
        return "time" if any("hour" in dict(parts) for parts in quantity.readings) else "date"
    if quantity.unit.lower() in words.PERIODS:
        return "period"
    return {"": "number", "%": "percentage"}.get(quantity.unit, "amount")


def _prefixed(old: _Side, new: _Side) -> Iterator[Reason]:
    """Find the words that gain or lose a negative prefix, as in "exclusive" and "non-exclusive"."""
    for plain, negated in ((old, new), (new, old)):
        stems = {plain.wording.key(row): row for row in plain.rows}
        for row, prefix in product(negated.rows, words.NEGATIVE_PREFIXES):
            stem = (key := negated.wording.key(row)).removeprefix(prefix)
            if stem != key and len(stem) >= _MIN_STEM_LETTERS and stem in stems:
                pair = plain.phrase([stems[stem]]), negated.phrase([row])
                yield _becomes(*(pair if plain is old else pair[::-1]))


def _meanings(side: _Side) -> set[str]:
    """Return what a side's modal verbs, periods and conditions mean."""
    keys = map(side.wording.key, side.rows)
    return {words.MEANINGS[key] for key in keys if key in words.MEANINGS}


def _alters_obligation(old: _Side, new: _Side) -> bool:
    """Return whether an obligation gains or loses words of substance, and isn't merely reworded."""
    sides = [side for side in (old, new) if side.having(_is_word)]
    is_binding = len(sides) == 1 and not sides[0].wording.keys.isdisjoint(_BINDING)
    return is_binding and bool(sides[0].having(_has_content))


def _of_wording(old: _Side, new: _Side) -> Reason:
    if not (old.having(_is_word) or new.having(_is_word)):
        return Reason("The punctuation changes", is_material=False)
    return _becomes(old.phrase(), new.phrase())._replace(is_material=False)


def _changes(noun: str, old: Sequence[str], new: Sequence[str]) -> Iterator[Reason]:
    quote = "'" if noun in ("name", "party") else ""
    for before, now in zip_longest(old, new):
        if before and now and before.casefold() != now.casefold():
            yield Reason(f"The {noun} changes from {quote}{before}{quote} to {quote}{now}{quote}")
        elif not (before and now):
            verb = "added" if now else "removed"
            yield Reason(f"The {noun} {quote}{before or now}{quote} is {verb}")


def _becomes(old: str, new: str) -> Reason:
    if old and new:
        return Reason(f"'{old}' becomes '{new}'")
    return Reason(f"'{old or new}' is {'added' if new else 'removed'}")


def _without(side: _Side, rows: Sequence[int]) -> _Side:
    taken = set(rows)
    return side._replace(rows=[row for row in side.rows if row not in taken])


def _runs(side: _Side, test: Callable[[Wording, int], object]) -> list[str]:
    """Return the phrases in which a side's rows pass a test, each with the words around it that do."""
    runs: list[list[int]] = []
    for row in side.having(test):
        if not runs or row > runs[-1][-1]:
            first = last = row
            while first - 1 in side.wording.spans and test(side.wording, first - 1):
                first -= 1
            while last + 1 in side.wording.spans and test(side.wording, last + 1):
                last += 1
            runs.append([first, last])
    return [side.phrase(run) for run in runs]


def _is_word(wording: Wording, row: int) -> bool:
    return wording.edition.tokens[row].is_word


def _is_reference(wording: Wording, row: int) -> bool:
    tokens = wording.edition.tokens
    leads = wording.key(row) in words.DIVISIONS and row + 1 in wording.spans
    return tokens[row + leads].is_reference


def _is_number(wording: Wording, row: int) -> bool:
    word = wording.edition.written(row)
    if word.isalpha():
        return word.lower() not in ("one", "once") and any(numbers(word))
    return word in "$£€¥₹%" or any(map(str.isnumeric, word)) or any(numbers(word))


def _is_date(wording: Wording, row: int) -> bool:
    return wording.key(row) in words.DATE_NAMES and wording.edition.written(row).istitle()


def _is_negation(wording: Wording, row: int) -> bool:
    return wording.key(row) in words.NEGATIONS or wording.key(row).endswith("n't")


def _is_role(wording: Wording, row: int) -> bool:
    return wording.key(row).removesuffix("'s").removesuffix("s") in words.ROLES


def _is_name(wording: Wording, row: int) -> bool:
    """Return whether a word is a party's role, or has a capital that its place doesn't explain."""
    if _is_role(wording, row):
        return True
    edition, key = wording.edition, wording.key(row)
    word = edition.written(row)
    if len(word) == 1 and row - 1 in wording.spans and edition.written(row - 1).istitle():
        return word.isupper()
    if not word[0].isupper() or key in FUNCTION_WORDS or key in words.NEGATIONS | words.VERBS:
        return False
    if word.isupper() or edition.starts_sentence(row):
        return key in edition.names and key not in words.MEANINGS
    return True


def _has_content(wording: Wording, row: int) -> bool:
    return wording.key(row)[0].isalpha() and wording.key(row) not in _EMPTY
