"""A small builder of ONNX graphs. Values are referred to by name."""

from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qarac.inference.runtime.checkpoint import Floats

_CONTRIB = "com.microsoft"
_WEIGHTS = "weights.bin"
_MAX_INLINE = 1024  # Bytes. Shapes and the like must be in the graph itself.


def quantise(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Return a matrix in int8, with a scale for each row, such that no CPU saturates on it.

    An x86 CPU without VNNI adds the products of columns `2i` and `2i + 1` in 16 bits. Activations
    reach 255, so such a pair of weights may sum to 128 at most: 127, and 1 more by rounding.
    """
    pairs = weight[:, :-1:2] + weight[:, 1::2]
    largest = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1, initial=1e-12))
    scale = largest / 127
    return np.rint(weight / scale[:, None]).astype(np.int8), scale


class Graph:
    """Collects operators and constants. A quantised graph trades a little accuracy for speed."""

    def __init__(self, *, quantised: bool) -> None:
        import onnx  # Slow to import, and not needed once a graph is cached.

        self._onnx = onnx
        self._quantised = quantised
        self._proto = onnx.GraphProto(name="qarac")
        self._constants: dict[str, NDArray[Any]] = {}
        self._names = (f"v{number}" for number in count())

    def input(self, name: str, dtype: type[np.generic] = np.int64) -> str:
        self._proto.input.append(self._typed(name, dtype))
        return name

    def output(self, name: str, value: str) -> None:
        self._proto.node.append(self._onnx.helper.make_node("Identity", [value], [name]))
        self._proto.output.append(self._typed(name, np.float32))

    def constant(self, value: ArrayLike) -> str:
        name = next(self._names)
        self._constants[name] = np.asarray(value, order="C")
        return name

    def op(self, kind: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """Apply an operator. An input that isn't a name becomes a constant; "" leaves one out."""
        return self.ops(1, kind, *inputs, **attributes)[0]

    def ops(
        self, outputs: int, kind: str, *inputs: str | ArrayLike, **attributes: Any
    ) -> list[str]:
        """Apply an operator that has several outputs."""
        results = [next(self._names) for _ in range(outputs)]
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        domain = "" if self._onnx.defs.has(kind) and kind != "Gelu" else _CONTRIB
        node = self._onnx.helper.make_node(kind, names, results, domain=domain, **attributes)
        self._proto.node.append(node)
        return results

    def linear(self, x: str, weight: Floats, bias: Floats, *, exact: bool = False) -> str:
        """Compute `x Wᵀ + b`, with one int8 scale for each output channel unless it must be `exact`."""
        if exact or not self._quantised:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        steps, scale = quantise(weight)
        return self.op("DynamicQuantizeMatMul", x, steps.T, scale, "", bias)

    def linear_with_outliers(self, x: str, weight: Floats, bias: Floats, columns: ArrayLike) -> str:
        """Compute `x Wᵀ + b` with some columns of `x` kept exact, so that they don't set the int8 range."""
        if not self._quantised:
            return self.linear(x, weight, bias)
        kept = np.ones(weight.shape[1], np.float32)
        columns = np.unique(columns)
        kept[columns] = 0
        exact = self.op("MatMul", self.op("Gather", x, columns, axis=2), weight[:, kept == 0].T)
        return self.op("Add", self.linear(self.op("Mul", x, kept), weight * kept, bias), exact)

    def gelu(self, x: str) -> str:
        return self.op("FastGelu" if self._quantised else "Gelu", x)

    def lookup(self, table: Floats, ids: str) -> str:
        """Gather rows of an embedding table, which a quantised graph stores in half precision."""
        if not self._quantised:
            return self.op("Gather", table.astype(np.float32, copy=False), ids)
        rows = self.op("Gather", table.astype(np.float16, copy=False), ids)
        return self.op("Cast", rows, to=self._onnx.TensorProto.FLOAT)

    def save(self, path: Path) -> None:
        """Write the graph, with its weights in a file beside it that sessions map into memory."""
        helper = self._onnx.helper
        with path.with_name(_WEIGHTS).open("wb") as file:
            self._proto.initializer.extend(self._stored(name, file) for name in self._constants)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)]
        model = helper.make_model(self._proto, opset_imports=opsets, ir_version=9)
        self._onnx.save(model, path)

    def _stored(self, name: str, file: BinaryIO) -> Any:
        """Store a constant, in `file` if it is large. onnx's own way makes three copies of it first."""
        array = self._constants[name]
        if array.nbytes < _MAX_INLINE:
            return self._onnx.numpy_helper.from_array(array, name)
        element = self._onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = self._onnx.TensorProto(name=name, dims=array.shape, data_type=element)
        tensor.data_location = tensor.EXTERNAL
        place = {"location": _WEIGHTS, "offset": file.tell(), "length": file.write(array.data)}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return tensor

    def _typed(self, name: str, dtype: type[np.generic]) -> Any:
        element = self._onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        return self._onnx.helper.make_tensor_value_info(name, element, None)
