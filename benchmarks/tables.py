"""Measures whether totals stay exact in a long table, and how the time grows from a tenth of it to the whole.

`--sample N` is the number of rows, 100,000 by default.
"""

import random
import tempfile
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from statistics import median

import common

import qarac

CUSTOMERS = ("Acme", "Globex", "Initech", "Hooli", "Vandelay")


def measure(size: int) -> None:
    rng = random.Random(0)
    rows = [
        (
            f"INV-{number}",
            date(2025, 1, 1) + timedelta(rng.randrange(365)),
            rng.choice(CUSTOMERS),
            Decimal(rng.randrange(1, 10**7)).scaleb(-2),
        )
        for number in range(size)
    ]
    expected = {
        "What is the total amount?": sum(row[3] for row in rows),
        "What is the total amount for Acme?": sum(row[3] for row in rows if row[2] == "Acme"),
        "How much did we invoice Hooli in March?": sum(
            row[3] for row in rows if (row[2], row[1].month) == ("Hooli", 3)
        ),
        "How many invoices are over 50,000?": sum(row[3] > 50_000 for row in rows),
        "What is the largest amount?": max(row[3] for row in rows),
        f"What is the amount of {rows[-1][0]}?": rows[-1][3],
    }
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "invoices.csv")
        lines = (
            ",".join(map(str, row)) for row in [("Invoice", "Date", "Customer", "Amount"), *rows]
        )
        file.write_text("\n".join(lines))
        index = qarac.Index(Path(scratch, "index"))
        _, indexing = common.timed(index.add, file)
        _, first = common.timed(index.ask, next(iter(expected)))
        answers, seconds = zip(
            *(common.timed(index.ask, question) for question in expected), strict=True
        )
    exact = sum(
        answer.text == str(value) for answer, value in zip(answers, expected.values(), strict=True)
    )
    common.report(
        rows=size,
        exact=f"{exact} of {len(expected)}",
        indexing=indexing,
        first_ask=first,
        ask=median(seconds),
    )


if __name__ == "__main__":
    size = common.arguments(__doc__).parse_args().sample or 100_000
    measure(size // 10)
    measure(size)
