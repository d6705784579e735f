"""Splits the body of a LaTeX table into rows and cells."""

from collections.abc import Iterator

from qarac.documents.cells import Covered
from qarac.documents.document import Place
from qarac.documents.formats.latex.inline import Printer
from qarac.documents.formats.latex.tokens import Token, Tokens
from qarac.documents.grid import GridRow
from qarac.documents.limits import check_cells

_MAX_SPAN = 1_000


def rows(body: list[Token], printer: Printer) -> Iterator[GridRow]:
    """Yield a table's rows. A cell that spans rows covers the blanks left below it."""
    from_above: dict[int, tuple[str, int]] = {}
    count = 0
    for number, row in enumerate(_split(body, ("\\\\", "\\\\*", r"\tabularnewline")), 1):
        texts: list[str] = []
        line = None
        for cell in _split(row, ("&",)):
            text, stop = from_above.get(len(texts), ("", 0))
            if own := printer.text(cell).strip():
                text = own
                line = next(token.line for token in reversed(cell) if token.text.strip())
                from_above[len(texts)] = text, number + _span(cell, r"\multirow")
            text = text if own or number < stop else ""
            texts.append(text and (own or Covered.by(text, is_beside=False)))
            texts += [text and Covered.by(text, is_beside=True)] * (
                _span(cell, r"\multicolumn") - 1
            )
            check_cells(count + len(texts))
        count += len(texts)
        if line:
            yield GridRow(texts, Place(line=line, row=number))


def _split(content: list[Token], separators: tuple[str, ...]) -> list[list[Token]]:
    """Split at the separators that are outside every group and environment."""
    parts: list[list[Token]] = [[]]
    tokens, depth = Tokens(content), 0
    for token in tokens:
        depth += (token.sign in ("{", r"\begin")) - (token.sign in ("}", r"\end"))
        if depth or token.sign not in separators:
            parts[-1].append(token)
        else:
            parts.append([])
            if token.sign != "&":
                tokens.option()
    return parts


def _span(cell: list[Token], command: str) -> int:
    tokens = Tokens(cell)
    tokens.until(command)
    count = tokens.name()
    return min(max(int(count), 1), _MAX_SPAN) if count.isdecimal() else 1
