"""Rewrites an RTF file so that anydoc loses none of its text."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from qarac.documents.formats.office import marks, runs
from qarac.documents.limits import check_depth

_TOKEN = re.compile(
    r"(?P<star>\\\*\s*)?\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?"
    r"|(?P<text>(?:[^\\{}]++|\\'[\da-fA-F]{2}|\\[\\{}])++)|\\?.",
    re.DOTALL,
)
_CHARACTER = re.compile(r"\\'(..)|\\?([^\r\n])")
_WORDS = {"\\_": "-", "\\~": " ", "emdash": "—", "endash": "–", "lquote": "‘", "rquote": "’"}
_WORDS |= {"ldblquote": "“", "rdblquote": "”", "bullet": "•"}
_OFFSETS = {"super": 1, "sub": -1, "nosupersub": 0}
_MARGIN = re.compile(r"(header|footer)[lrf]?")
_BREAKS = {"par", "line", "sect", "cell", "row", "nestcell", "nestrow", "\\\n", "\\\r"}
_TABLE_WORDS = {"trowd", "trhdr", "cellx", "clmgf", "clmrg", "clvmgf", "clvmrg"}
_VERBATIM = {"stylesheet", "listtable", "listoverridetable", "info", "pict", "objdata", "mmath"}
_VERBATIM |= {"listtext", "pntext", "bkmkstart", "bkmkend", "panose", "falt", "fname", "sp"}
_DROPPED = {"shprslt", "nonesttables", "xe", "tc"}


@dataclass(slots=True)
class _Group:
    """The state inside a pair of braces. `closing` is written at its end."""

    style: runs.Style = field(default_factory=runs.Style)
    font: int = 0
    fallback_length: int = 1
    destination: str = ""
    is_deleted: bool = False
    is_aside: bool = False
    closing: str = ""


def repair(data: bytes) -> bytes:
    return "".join(_Repairer().rewritten(data.decode("latin-1"))).encode("latin-1")


class _Repairer:
    def __init__(self) -> None:
        self._groups = [_Group()]
        self._fonts: dict[int, str] = {}
        self._default_font = 0
        self._instruction: list[str] = []
        self._author: list[str] = []
        self._to_skip = 0

    def rewritten(self, source: str) -> Iterator[str]:
        position = 0
        while token := _TOKEN.match(source, position):
            position = token.end()
            if token["word"] == "bin":
                position += max(int(token["number"] or 0), 0)
            elif token[0] in ("{", "}"):
                yield self._brace(token[0])
            elif self._groups[-1].destination == "atnauthor":
                self._author.append(token[0])
            elif self._groups[-1].destination == "verbatim":
                yield token[0]
            elif token["text"]:
                yield self._text(token[0])
            elif self._groups[-1].destination != "dropped":
                yield self._control(token)
        if len(self._groups) > 1:
            yield "{\\plain " + _escaped(
                marks.omitted("whatever followed where the file is cut off")
            )

    def _brace(self, brace: str) -> str:
        self._to_skip = 0
        if brace == "{":
            check_depth(len(self._groups))
            self._groups.append(replace(self._groups[-1], closing=""))
        elif len(self._groups) > 1:
            group = self._groups.pop()
            if group.destination == "fldinst" != self._groups[-1].destination:
                return _escaped(runs.field("".join(self._instruction))) + brace
            return _escaped(group.closing) + brace
        return brace

    def _text(self, source: str) -> str:
        group = self._groups[-1]
        start = 0
        while self._to_skip and (character := _CHARACTER.search(source, start)):
            start, self._to_skip = character.end(), self._to_skip - 1
        source = source[start:]
        if group.destination == "fonttbl":
            self._fonts.setdefault(group.font, _unescaped(source).partition(";")[0].strip())
            return source
        if group.destination == "fldinst":
            self._instruction.append(_unescaped(source))
        if group.destination or group.is_deleted or not source.strip("\r\n"):
            return ""
        if runs.is_symbolic(group.style.font) or group.style.is_hidden or group.style.is_struck:
            return self._shown(_unescaped(source), group.style.font)
        # The bytes stay as they are, for anydoc to decode in the font's code page.
        before, after = marks.shifted("|", group.style.offset).split("|")
        return _escaped(before) + source + _escaped(after)

    def _shown(self, text: str, font: str = "") -> str:
        group = self._groups[-1]
        if group.destination or group.is_deleted:
            return ""
        return _escaped(runs.shown(text, group.style._replace(font=font)))

    def _control(self, token: re.Match[str]) -> str:
        group, word, number = self._groups[-1], token["word"] or token[0], int(token["number"] or 1)
        if word == "u":
            self._to_skip = group.fallback_length
            return self._shown(chr(number & 0xFFFF), group.style.font * (number & 0xFFFF > 0xFF))
        if word in _WORDS:
            if self._to_skip:
                self._to_skip -= 1
                return ""
            return self._shown(_WORDS[word])
        if word in _BREAKS and group.is_aside:
            return _escaped(marks.LINE)
        if (word in _TABLE_WORDS and group.is_aside) or (word == "par" and group.is_deleted):
            return ""
        if (opening := self._destination(word)) is not None:
            return opening
        self._format(word, number)
        if word == "plain":
            return f"\\plain\\f{group.font} "
        return token[0].rstrip(" ") + " " if token["word"] else token[0]

    def _destination(self, word: str) -> str | None:
        """Enter the destination that a word names, and return what replaces the word, if anything."""
        group = self._groups[-1]
        if word in _DROPPED or (word == "footnote" and group.is_deleted):
            group.destination = "dropped"
            return ""
        if word in _VERBATIM or word == "fonttbl":
            group.destination = "verbatim" if word in _VERBATIM else word
        elif word in ("fldinst", "atnauthor"):
            if group.destination != word:
                (self._instruction if word == "fldinst" else self._author).clear()
            group.destination = word
            return ""
        elif word == "footnote":
            group.style = runs.Style()
        elif word == "object":
            return _escaped(marks.omitted(runs.OBJECTS)) + "\\object "
        elif word == "chpgn":
            return _escaped(marks.PAGE)
        elif word == "annotation":
            return self._aside(f"{marks.COMMENT} by {''.join(self._author)}")
        elif word == "shptxt":
            return "\\shptxt " + self._aside("")
        elif margin := _MARGIN.fullmatch(word):
            return self._aside(marks.HEADER if margin[1] == "header" else marks.FOOTER)
        return None

    def _aside(self, heading: str) -> str:
        group = self._groups[-1]
        group.is_aside, group.closing, group.style = True, marks.ASIDE_END, runs.Style()
        return _escaped(marks.ASIDE) + heading + _escaped(marks.LINE)

    def _format(self, word: str, number: int) -> None:
        group = self._groups[-1]
        match word:
            case "deff":
                self._default_font = group.font = number
            case "uc":
                group.fallback_length = max(number, 0)
            case "plain":
                group.style, group.font, group.is_deleted = runs.Style(), self._default_font, False
            case "f":
                group.font = number
                group.style = group.style._replace(font=self._fonts.get(number, ""))
            case "super" | "sub" | "nosupersub":
                group.style = group.style._replace(offset=_OFFSETS[word] * bool(number))
            case "up" | "dn" if number >= runs.MIN_SHIFT or not number:
                group.style = group.style._replace(offset=number if word == "up" else -number)
            case "deleted":
                group.is_deleted = bool(number)
            case "v":
                group.style = group.style._replace(is_hidden=bool(number))
            case "strike" | "striked":
                group.style = group.style._replace(is_struck=bool(number))


def _unescaped(source: str) -> str:
    return "".join(plain or chr(int(code, 16)) for code, plain in _CHARACTER.findall(source))


def _escaped(text: str) -> str:
    units = struct.iter_unpack("<h", text.encode("utf-16-le", "surrogatepass"))
    return "{\\uc0\\strike0" + "".join(f"\\u{unit}" for (unit,) in units) + "}" if text else ""
