import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from qarac.inference.runtime.graph import quantise


@given(
    arrays(np.float32, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-9, 9, width=32))
)
def test_no_pair_of_products_overflows_16_bits(weight):
    steps, scale = quantise(weight)
    pairs = np.add.reduceat(255 * steps.astype(int), range(0, weight.shape[1], 2), axis=1)
    assert np.abs(pairs).max() <= np.iinfo(np.int16).max
    assert (np.abs(steps - weight / scale[:, None]) <= 0.5).all()


def test_weights_that_cannot_overflow_use_the_whole_range():
    steps, _ = quantise(np.array([[1, -1, 1], [1, 1, 1]], np.float32))
    assert steps.tolist() == [[127, -127, 127], [64, 64, 64]]
