import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

import qarac
from qarac.inference.runtime.checkpoint import ENCODER, MULTILINGUAL_LIGHT, READER, Checkpoint
from qarac.packs import coding, vocabulary
from qarac.packs.fits import as_budget, parse_size


@pytest.mark.parametrize("bits", [4, 5.25, 7])
def test_a_matrix_takes_its_bits_and_keeps_its_large_weights(bits):
    matrix = np.random.default_rng(0).normal(size=(400, 512))
    matrix[0, 0], matrix[200:] = 25, 0
    data = coding.encode({"m": matrix}, bits)
    tensors = coding.decode(data, matrix.size)
    errors = tensors["m"] * tensors["m:scale"] - matrix
    assert 8 * len(data) / (matrix.size / 2) == pytest.approx(bits, abs=0.2)
    assert errors[:200].std() < 1.3 * 2**-bits
    assert abs(errors[0, 0]) < 0.3
    assert not errors[200:].any()
    with pytest.raises(ValueError, match="too large"):
        coding.decode(data, matrix.size - 1)


@pytest.mark.parametrize("name", [ENCODER, READER, MULTILINGUAL_LIGHT])
def test_pruning_keeps_the_documents_tokens_and_spells_out_the_rest(name):
    whole = Checkpoint(name).tokenizer()
    text, other = "The photosynthetic tenant pays £2,400.", "an unfathomable aristocracy 12"
    settings, unused = vocabulary.pruned(whole, vocabulary.used_by(whole, [text]), 0.1)
    pruned = Tokenizer.from_str(settings)
    assert len(unused) > 0.7 * whole.get_vocab_size()
    assert pruned.encode(text).ids == whole.encode(text).ids
    assert len(ids := pruned.encode(other).ids) > len(whole.encode(other).ids)
    assert not set(ids) & set(unused)
    assert pruned.decode(ids).strip() == other


@pytest.mark.parametrize("text", ["150MB", " 150 mb", "150M", "0.15GB", "150000000", 150_000_000])
def test_a_budget_as_people_type_it(text):
    assert parse_size(text) == 150_000_000


@pytest.mark.parametrize("text", ["", "-5MB", "lots", "1,5GB", "nanMB"])
def test_a_budget_that_is_no_size(text):
    with pytest.raises(qarac.InputError, match="looks like"):
        parse_size(text)


@given(st.integers(1, 10**11))
def test_a_suggested_budget_will_do(size):
    assert size <= parse_size(as_budget(size)) < size + 100_001
