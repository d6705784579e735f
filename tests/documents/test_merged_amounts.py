"""An amount that is merged over rows counts once, and a merged label in each, in every format."""

import io

import pytest
from pptx import Presentation

from qarac.documents import parse
from qarac.tables.cells.frame import Frame

ROWS = [["Order", "Item", "Shipping"], ["A1", "Lamp", "30"], ["", "Desk", ""], ["A2", "Mat", "10"]]


def pptx():
    deck, stream = Presentation(), io.BytesIO()
    table = (
        deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_table(4, 3, 0, 0, 9000, 9000).table
    )
    for row, texts in enumerate(ROWS):
        for column, text in enumerate(texts):
            table.cell(row, column).text = text
    for column in (0, 2):
        table.cell(1, column).merge(table.cell(2, column))
    deck.save(stream)
    return stream.getvalue()


def tex():
    body = r"Order & Item & Shipping \\ \multirow{2}{*}{A1} & Lamp & \multirow{2}{*}{30} \\ & Desk & \\"
    return rf"\begin{{tabular}}{{lll}} {body} A2 & Mat & 10 \end{{tabular}}".encode()


def rtf():
    marks = ["", r"\clvmgf", r"\clvmrg", ""]
    rows = (
        rf"\trowd{mark}\cellx1000\cellx2000{mark}\cellx3000\intbl "
        + "".join(rf"{text}\cell " for text in texts)
        + r"\row "
        for mark, texts in zip(marks, ROWS, strict=True)
    )
    return (r"{\rtf1\ansi " + "".join(rows) + "}").encode()


@pytest.mark.parametrize("write", [pptx, rtf, tex])
def test_a_merged_amount_counts_once(write):
    (table,) = parse(write(), f".{write.__name__}").tables
    order, _, shipping = Frame(table).columns
    assert (order.texts, sum(shipping.known)) == (["A1", "A1", "A2"], 40)
