"""Puts each value of a filled form with the label that is printed beside or above its field."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from qarac.documents.document import Kind
from qarac.documents.pdf.lines import Word

_SPACE_EMS = 0.8
_ABOVE_POINTS = 14
_BESIDE_BOX_POINTS = 20
_UNLABELLED_SIZE = 10


class Field(NamedTuple):
    """A field of a form. A check box's or radio button's value is ☒ or ☐."""

    name: str
    value: str
    is_box: bool
    left: float
    right: float
    top: float
    bottom: float


def filled_in(words: Sequence[Word], fields: Sequence[Field]) -> list[Word]:
    """Replace each label by "label: value". A field with no printed label goes by its own name."""
    page = _Page(words)
    labelled = [(field, page.label(field)) for field in fields if field.value]
    uses = Counter(label[0] for field, label in labelled if label and not field.is_box)
    replacements: defaultdict[int, list[Word]] = defaultdict(list)
    for field, label in labelled:
        text = " ".join(words[index].text for index in label).strip("_: ")
        if not label:
            first = Word("", field.left, field.right, field.bottom, _UNLABELLED_SIZE)
            text, label = field.name, [len(words)]
        else:
            first = words[label[0]]
        if field.is_box and first.text:
            replacements[label[0]].append(first._replace(text=f"{field.value} {first.text}"))
            continue
        if uses[label[0]] > 1:
            text = f"{text} ({field.name})"
        entry = first._replace(text=f"{text}: {field.value}", monospace=False, kind=Kind.PROSE)
        replacements[label[0]].append(entry)
        for index in label[1:]:
            replacements.setdefault(index, [])
    kept = [new for index, word in enumerate(words) for new in replacements.get(index, [word])]
    return [word for word in kept if word.text.strip("_")] + replacements[len(words)]


class _Page:
    """Finds labels among a page's words, each as the indices of its words from left to right."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        printed = (index for index, word in enumerate(words) if word.text.strip("_.:"))
        self._downwards = sorted(printed, key=lambda index: words[index].baseline)

    def label(self, field: Field) -> list[int]:
        words = self._words
        level = self._phrases(field.top, field.bottom + 2)
        before = [phrase for phrase in level if words[phrase[0]].left < field.left]
        if field.is_box:
            after = (i for phrase in level for i in phrase if words[i].left > field.left)
            near = [i for i in after if words[i].left - field.right < _BESIDE_BOX_POINTS]
            return near[:1] or (before[-1][:1] if before else [])
        beside = max(before, key=lambda phrase: words[phrase[-1]].right, default=[])
        if beside and words[beside[-1]].text.rstrip("_").endswith((":", "?")):
            return beside
        above = [
            phrase
            for phrase in self._phrases(field.top - _ABOVE_POINTS, (field.top + field.bottom) / 2)
            if abs(words[phrase[0]].left - field.left) < words[phrase[0]].size
        ]
        is_close = beside and field.left - words[beside[-1]].right < 3 * words[beside[-1]].size
        return above[-1] if above and not is_close else beside

    def _phrases(self, top: float, bottom: float) -> list[list[int]]:
        """Return the runs of words between two heights. A blank to write on ends a run."""
        words = self._words
        start, stop = (
            bisect(self._downwards, edge, key=lambda index: words[index].baseline)
            for edge in (top, bottom)
        )
        phrases: list[list[int]] = []
        for index in sorted(self._downwards[start:stop]):
            word, last = words[index], words[index - 1]
            is_next = phrases and phrases[-1][-1] == index - 1 and not last.text.endswith("_")
            if is_next and abs(word.left - last.right) < _SPACE_EMS * word.size:
                phrases[-1].append(index)
            else:
                phrases.append([index])
        return phrases
