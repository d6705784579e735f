"""Turns LaTeX's tokens into the text that they print."""

import re
import unicodedata

from qarac.documents.formats import notation
from qarac.documents.formats.latex import vocabulary
from qarac.documents.formats.latex.tokens import Token, Tokens
from qarac.documents.limits import check_depth

_REFERENCE = re.compile(r"(?:[a-z]*cite[a-z]*|(?:eq|auto|page|name|[cCv])?ref|bibitem)")
_LENGTH = re.compile(r"[hv]skip|kern|par(?:indent|skip)|itemsep|tabcolsep|baselineskip")
_DIMENSION = re.compile(r"[=\s.+-]|\d*(?:pt|cm|mm|in|em|ex)|\d+")
_QUANTITIES = {
    **dict.fromkeys(("SI", "qty"), (1, True)),
    **dict.fromkeys(("SIrange", "qtyrange"), (2, True)),
    **dict.fromkeys(("si", "unit"), (0, True)),
    "numrange": (2, False),
}
_POWERS = {"square": "^2", "cubic": "^3"}


class Printer:
    """Prints tokens one by one, and keeps what is to be told later.

    Attributes:
        footnotes: The number, text and line of the footnotes that are still to be added.
        unknown: The commands without an argument whose meaning the file doesn't give.
    """

    def __init__(self) -> None:
        self.in_math = False
        self.footnotes: list[tuple[int, str, int]] = []
        self.unknown: dict[str, None] = {}
        self._in_code = False
        self._depth = self._footnote_count = 0

    def text(self, content: list[Token]) -> str:
        self._depth += 1
        check_depth(self._depth)
        tokens, in_math = Tokens(content), self.in_math
        parts: list[str] = []
        for token in tokens:
            parts += filter(None, [self.printed(token, tokens, "".join(parts[-5:]))])
        self._depth, self.in_math = self._depth - 1, in_math
        return "".join(parts)

    def printed(self, token: Token, tokens: Tokens, before: str) -> str:
        """Return what a token prints after the text `before`. Its arguments are taken from `tokens`."""
        match token.sign:
            case "":
                return token.text
            case "$" | "$$" | r"\(" | r"\)" | r"\[" | r"\]":
                self.in_math = not self.in_math if "$" in token.text else token.text[1] in "(["
                return " " * (token.text in ("$$", r"\[", r"\]"))
            case "{":
                return ""
            case "}":
                return " " * (tokens.peek() == "{" and before[-1:].isalnum())
            case "~" | "&" | r"\par" | "\\\\" | "\\\\*":
                if token.text.startswith("\\\\"):
                    tokens.option()
                return " "
            case "^":
                raised = self._argument(tokens)
                return (
                    notation.exponent(raised) + " " * tokens.peek()[:1].isdigit() if raised else ""
                )
            case "_" if self.in_math:
                return notation.subscript(before, self._argument(tokens))
            case command if command.startswith("\\"):
                return self._command(token, tokens, before)
            case text:
                return (
                    text if self.in_math or self._in_code else vocabulary.LIGATURES.get(text, text)
                )

    def _argument(self, tokens: Tokens) -> str:
        return self.text(tokens.argument())

    def _command(self, token: Token, tokens: Tokens, before: str) -> str:
        match name := token.text[1:]:
            case "textsuperscript":
                return notation.superscript(before, self._argument(tokens))
            case "textsubscript":
                return notation.subscript(before, self._argument(tokens))
            case "frac" | "dfrac" | "tfrac" | "nicefrac" | "sfrac":
                text = notation.fraction(before, self._argument(tokens), self._argument(tokens))
                return text + " " * tokens.peek()[:1].isalnum()
            case "sqrt":
                degree, base = tokens.option(), notation.grouped(self._argument(tokens))
                return f"{base}^(1/{self.text(degree)})" if degree else f"√{base}"
            case "footnote" | "thanks" | "footnotetext":
                tokens.option()
                self._footnote_count = number = self._footnote_count + 1
                self.footnotes.append((number, self._argument(tokens), token.line))
                return f"[{number}]"
            case "texttt" | "code":
                self._in_code = True
                text, self._in_code = self._argument(tokens), False
                return text
            case "ang":
                return f"{self._argument(tokens)}°"
            case "begin" | "end":
                if tokens.name() in ("tabular", "array") and name == "begin":
                    tokens.skip(1)
                return " "
            case _ if name in _QUANTITIES:
                return self._quantity(tokens, *_QUANTITIES[name])
            case _ if name in vocabulary.ACCENTS:
                base = self._argument(tokens)
                accented = base[:1] + vocabulary.ACCENTS[name] + base[1:] if base else name[:1]
                return unicodedata.normalize("NFC", accented)
            case _ if name in vocabulary.SKIPPED:
                tokens.skip(vocabulary.SKIPPED[name])
                if name.endswith(("rule", "linespace")):
                    tokens.option()
                is_gap = name.endswith("space") or before[-1:].isdigit()
                return " " * (is_gap and tokens.peek().isalnum())
            case _ if name in vocabulary.SYMBOLS:
                return vocabulary.SYMBOLS[name]
            case _ if _REFERENCE.fullmatch(name):
                notes = [self.text(note) for note in (tokens.option(), tokens.option()) if note]
                return f"[{', '.join([tokens.name(), *notes])}]"
            case _ if _LENGTH.fullmatch(name):
                while (
                    _DIMENSION.fullmatch(tokens.peek())
                    and not next(iter(tokens)).text[-1].isalpha()
                ):
                    pass
                return " "
            case _:
                return self._other(name, tokens, before)

    def _other(self, name: str, tokens: Tokens, before: str) -> str:
        """Pass over a command such as \\emph, so that its arguments are printed as they come."""
        if not self.in_math:
            tokens.option()
        if tokens.peek() == "{":
            content = tokens.argument()
            text = self.text(content) if content else ""
            gap = " " * (before[-1:].isdigit() and text[:1].isdigit())
            if content:
                return gap + text + " " * (tokens.peek() == "{")
        if self.in_math:
            return f" {name} "  # A function, such as \log.
        self.unknown[f"\\{name}"] = None
        return " "

    def _quantity(self, tokens: Tokens, count: int, has_unit: bool) -> str:
        """Print a command of siunitx that has `count` numbers."""
        tokens.option()
        numbers = " to ".join(self._argument(tokens) for _ in range(count))
        numbers = self.text(tokens.option() or []) + numbers if count else ""
        parts, power, is_prefixed = [], "", True
        for token in tokens.argument() if has_unit else ():
            name = token.sign[1:] if token.sign.startswith("\\") else ""
            if name in _POWERS:
                power = _POWERS[name]
            elif name.isalpha():
                symbol = vocabulary.UNITS.get(name) or vocabulary.SYMBOLS.get(name, name)
                is_apart = not is_prefixed and symbol[0] not in "/^"
                is_prefixed = name in vocabulary.PREFIXES
                suffix, power = ("", power) if is_prefixed else (power, "")
                parts.append(Token(" " * is_apart + symbol + suffix, token.line, "inline"))
            else:
                parts.append(token)
        return f"{numbers} {self.text(parts)}".strip()
