"""A question and a table as the one sequence of tokens that TAPAS reads.

transformers has a tokenizer for this, which parses the cells afresh. Here the ranks come from the
typed columns, so that 1.234,50 and 03.04.2025 sort as they should.
"""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tokenizers import Tokenizer

from qarac.tables.cells.columns import Column, Kind
from qarac.tables.cells.frame import Frame
from qarac.tables.questions.parsing import Question

MAX_ROWS, MAX_COLUMNS = 63, 31

_MAX_CELL_TOKENS = 64


class Token(NamedTuple):
    """After the id come TAPAS's seven token types. Columns and rows count from 1, the header being row 0.

    Attributes:
        relation: A bit each for: a number of the question equals the cell, is less, is greater.
    """

    id: int
    segment: int = 0
    column: int = 0
    row: int = 0
    previous: int = 0
    rank: int = 0
    inverse_rank: int = 0
    relation: int = 0


def own_columns(frame: Frame) -> list[Column]:
    """Return the columns that the file has, without those derived from them."""
    return [column for column in frame.columns if column.part_of is None]


def flatten(
    tokenizer: Tokenizer, question: Question, frame: Frame, rows: Sequence[int], limit: int
) -> list[Token] | None:
    """Return the tokens, with long cells cut to fit the limit, or None if whole rows would have to go."""
    columns = own_columns(frame)
    if len(rows) > MAX_ROWS or len(columns) > MAX_COLUMNS:
        return None
    empty = tokenizer.token_to_id("[EMPTY]") or tokenizer.token_to_id("[UNK]") or 0
    grid = [[column.name for column in columns]]
    grid += [[column.texts[row] for column in columns] for row in rows]
    pieces = [
        [tokenizer.encode(text, add_special_tokens=False).ids or [empty] for text in line]
        for line in grid
    ]
    tokens = [Token(id) for id in tokenizer.encode(question.text).ids]
    sizes = [len(cell) for line in pieces for cell in line]
    for most in range(_MAX_CELL_TOKENS, 0, -1):
        if len(tokens) + sum(min(size, most) for size in sizes) <= limit:
            break
    else:
        return None
    numeric = [[(0, 0, 0), *_numeric(question, column, rows)] for column in columns]
    return tokens + [
        Token(id, 1, column + 1, row, 0, *numeric[column][row])
        for row, line in enumerate(pieces)
        for column, cell in enumerate(line)
        for id in cell[:most]
    ]


def sizes(tokens: Sequence[Token], frame: Frame, rows: Sequence[int]) -> list[float]:
    """Return the number in each token's cell, or NaN."""
    keys = (
        frame.columns[token.column - 1].keys[rows[token.row - 1]]
        if token.row and frame.columns[token.column - 1].kind is not Kind.DATE
        else None
        for token in tokens
    )
    return [math.nan if key is None else float(key) for key in keys]


def _numeric(
    question: Question, column: Column, rows: Sequence[int]
) -> Iterator[tuple[int, int, int]]:
    keys = [column.keys[row] for row in rows]
    order = sorted({key for key in keys if key is not None})
    asked = [number.value for number in question.numbers]
    if column.kind is Kind.DATE:
        asked = [Decimal(period.first.key) for period in question.periods]
    for key in keys:
        if key is None:
            yield 0, 0, 0
        else:
            bits = {1 if value == key else 2 if value < key else 4 for value in asked}
            yield order.index(key) + 1, len(order) - order.index(key), sum(bits)
