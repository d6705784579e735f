"""Splits LaTeX into tokens, takes a command's arguments from them, and expands the file's own macros."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from qarac.errors import UnreadableError

_TOKEN = re.compile(
    r"\\begin\{(?P<listing>[vV]erbatim\*?|lstlisting|minted|alltt|comment|Sinput|Soutput)\}"
    r"(?:\[[^\]\n]*\])?(?:(?<=[\]}])\{\w+\}(?=\n))?(?P<code>.*?)(?:\\end\{(?P=listing)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^\w\s{\[])(?P<verb>[^\n]{0,500}?)(?P=fence)"
    r"|\\(?:url|path)\{(?P<url>[^{}]*)\}"
    r"|(?P<comment>%[^\n]*(?:\n[ \t]*+(?!\n))?|\\href\{[^{}]*\})"
    r"|(?P<par>[ \t]*\n(?:[ \t]*\n)+[ \t]*)|(?P<space>[ \t]*\n[ \t]*|[ \t]+)"
    r"|(?P<word>\\[A-Za-z@]+)\*?(?:[ \t]*+(?:\n[ \t]*+(?!\n))?)"
    r"|\\\\\*?|\\.|#\d|-{1,3}|``|''|\$\$|[^\W_]{1,50}|.",
    re.DOTALL,
)
_DEFINERS = frozenset(
    rf"\{name}"
    for name in (
        *("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"),
        *("DeclareMathOperator", "DeclareSIUnit", "def", "gdef"),
    )
)
_MAX_OPTION_TOKENS = 300
_EXPANSION_ALLOWANCE = 500_000


class Token(NamedTuple):
    """A command, a word, a space or a sign. Verbatim text has the `form` "inline" or "listing"."""

    text: str
    line: int
    form: str = ""

    @property
    def sign(self) -> str:
        """The text if it has a meaning to TeX, and "" if it is verbatim."""
        return "" if self.form else self.text


class Tokens:
    """A stream of tokens that can be pushed back."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._stack = list(tokens)[::-1]

    def __iter__(self) -> Iterator[Token]:
        while self._stack:
            yield self._stack.pop()

    def peek(self) -> str:
        return self._stack[-1].sign if self._stack else ""

    def clear(self) -> None:
        self._stack.clear()

    def push(self, tokens: list[Token]) -> None:
        self._stack += reversed(tokens)

    def argument(self) -> list[Token]:
        """Take a group without its braces, or else a single command or character."""
        for token in self:
            if token.sign == "{":
                return self.until("}", "{")
            if len(token.sign) > 1 and token.text.isalnum():
                self.push([token._replace(text=token.text[1:])])
                return [token._replace(text=token.text[0])]
            if not token.text.isspace():
                return [token]
        return []

    def name(self) -> str:
        return source_of(self.argument())

    def option(self, brackets: str = "[]") -> list[Token] | None:
        """Take an optional argument, if one follows."""
        if self.peek() != brackets[0]:
            return None
        if all(token.sign != brackets[1] for token in self._stack[-_MAX_OPTION_TOKENS:]):
            return None
        self._stack.pop()
        return self.until(brackets[1], brackets[0])

    def skip(self, count: int) -> None:
        """Pass over `count` arguments, and the optional ones before each."""
        for _ in range(count):
            while self.option() is not None or self.option("()") is not None:
                pass
            self.argument()

    def until(self, closing: str, opening: str | None = None) -> list[Token]:
        """Take the tokens before `closing`, and pass over that. Each `opening` needs its own."""
        taken, depth = [], 1
        for token in self:
            depth += (token.sign == opening) - (token.sign == closing)
            if not depth:
                break
            taken.append(token)
        return taken


def source_of(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens)


def tokenized(source: str) -> Iterator[Token]:
    line = 1
    for found in _TOKEN.finditer(source):
        match found.lastgroup:
            case "code" if found["listing"] != "comment":
                yield Token(found["code"], line, "listing")
            case "verb" | "url":
                yield Token(found[found.lastgroup], line, "inline")
            case "par":
                yield Token(r"\par", line)
            case "space":
                yield Token("\n" if "\n" in found[0] else " ", line)
            case "word":
                yield Token(found["word"], line)
            case None:
                yield Token(found[0], line)
            case "comment" if source.startswith("\n", found.end()) and found[0][0] == "%":
                yield Token(r"\par", line)
        line += found[0].count("\n")


class _Macro(NamedTuple):
    arity: int
    default: list[Token] | None
    body: list[Token]


def expanded(source: str) -> Iterator[Token]:
    """Yield the tokens with macros replaced by their definitions, except those that are programs."""
    tokens, allowance = Tokens(tokenized(source)), _EXPANSION_ALLOWANCE + 2 * len(source)
    macros: dict[str, _Macro] = {}
    for token in tokens:
        if token.sign in _DEFINERS:
            name, definition = tokens.name(), _definition(tokens)
            signs = [part.sign for part in definition.body if part.sign.startswith("\\")]
            if not any(sign == name or "@" in sign or sign.startswith(r"\if") for sign in signs):
                macros[name] = definition
        elif token.sign == r"\iffalse":
            _skip_false_branch(tokens)
        elif macro := macros.get(token.sign):
            values = []
            if macro.default is not None:
                option = tokens.option()
                values.append(macro.default if option is None else option)
            values += [tokens.argument() for _ in range(macro.arity - len(values))]
            given = {f"#{number}": value for number, value in enumerate(values, 1)}
            parts = [given.get(part.sign, [part._replace(line=token.line)]) for part in macro.body]
            if (allowance := allowance - sum(map(len, parts)) - 1) < 0:
                raise UnreadableError(f"too large: the macro {token.text} expands without end")
            tokens.push([inner for part in parts for inner in part])
        else:
            yield token


def _skip_false_branch(tokens: Tokens) -> None:
    depth = 1
    for token in tokens:
        opens = token.sign.startswith(r"\if") and token.sign not in (r"\iff", r"\ifthenelse")
        depth += opens - (token.sign == r"\fi")
        if not depth or (depth == 1 and token.sign == r"\else"):
            return


def _definition(tokens: Tokens) -> _Macro:
    """Take what follows a macro's name, in the manner of either \\newcommand or \\def."""
    count, default = source_of(tokens.option() or []), tokens.option()
    parameters = sum(token.sign.startswith("#") for token in tokens.until("{"))
    arity = int(count) if re.fullmatch("[0-9]", count) else parameters
    return _Macro(arity, default, tokens.until("}", "{"))
