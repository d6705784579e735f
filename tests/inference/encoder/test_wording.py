import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarac.inference.encoder.spelling import Spelling
from qarac.inference.encoder.wording import Table, Wording
from qarac.inference.runtime.checkpoint import ENCODER, Checkpoint

PIECES = [
    "The",
    "the",
    "USA",
    "iPhone",
    "café",
    "$3.50",
    "isn't",
    "(",
    ")",
    ",",
    "北京",
    "😀",
    "[SEP]",
    "#",
    " ",
    " ",
]


@pytest.fixture(scope="module")
def spelling():
    return Spelling(Checkpoint(ENCODER).tokenizer())


@pytest.fixture(scope="module")
def wording():
    return Wording(30522, 4096)


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_spelling_loses_only_runs_of_spaces(spelling, pieces):
    text = "".join(pieces)
    assert spelling.text(*spelling.tokens(text)) == " ".join(text.split())


def test_the_code_gives_back_each_tokens_form(spelling, wording):
    text = "The cat saw the US team at The Oval, e.g. at 3.30."
    ids, forms = spelling.tokens(text)
    assert spelling.text(ids, wording.forms(wording.encode(ids, forms)[4096:], ids)) == text


def test_the_tables_never_change():
    """Stored vectors and trained models depend on every bit."""
    first_byte = hashlib.shake_128(b"qarac wording C").digest(1)[0]
    assert Table("C", 3, 16)[0][:8].tolist() == [2 * int(bit) - 1 for bit in f"{first_byte:08b}"]
