"""A model ready to run: its cached graph, its tokenizer and the workers that feed it."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from qarac.errors import InputError, QaracError
from qarac.inference.runtime import cache
from qarac.inference.runtime.checkpoint import Floats, Weights, WeightSource
from qarac.inference.runtime.graph import Graph
from qarac.inference.runtime.options import Runtime, cache_folder

Builder = Callable[[Graph, Weights], None]

_GRAPH_VERSION = 5  # Part of the cache key: raise it when any builder's graph changes.
_CPU_BATCH_TOKENS = 512  # Small enough for a batch's activations to stay in a core's cache.
_GPU_BATCH_TOKENS = 16_384


class Tokenised(Protocol):
    @property
    def ids(self) -> list[int]: ...

    @property
    def type_ids(self) -> list[int]: ...


class Network:
    """Runs the graph that `build` makes of some weights.

    Args:
        for_latency: Spread each run over all cores, which suits one input at a time. Otherwise each
            core runs batches of its own, which gets through many inputs faster.

    Attributes:
        is_new: The graph wasn't in the cache, as on a first use, or was damaged there.
    """

    def __init__(
        self, source: WeightSource, build: Builder, runtime: Runtime, *, for_latency: bool = False
    ) -> None:
        quantised = runtime.backend == "int8"
        key = repr((_GRAPH_VERSION, source.identity, build.__name__, quantised))
        folder = cache_folder() / "graphs" / hashlib.sha256(key.encode()).hexdigest()[:24]
        self.is_new = not cache.is_intact(folder)
        if self.is_new:
            _build(folder, source, build, quantised=quantised)
        on_gpu = runtime.backend == "cuda"
        self._batch_tokens = _GPU_BATCH_TOKENS if on_gpu else _CPU_BATCH_TOKENS
        self._workers = 1 if on_gpu or for_latency else runtime.threads
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # The file doesn't keep this.
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        try:
            self._session = _session(
                folder / "graph.onnx", runtime.threads // self._workers, on_gpu
            )
        except QaracError:
            raise
        except ImportError as error:
            raise QaracError(
                f"ONNX Runtime can't be loaded ({error}). Install onnxruntime again. On Windows it "
                "also needs the latest Microsoft Visual C++ Redistributable."
            ) from error
        except Exception as error:  # ONNX Runtime has no base class for its errors.
            raise QaracError(f"ONNX Runtime can't start the model in {folder}: {error}") from error

    @property
    def max_tokens(self) -> int:
        return Weights(self.config, {}).max_tokens

    def run(self, encodings: Sequence[Tokenised], output: str) -> list[Floats]:
        """Return the graph's `output` for each tokenised text, in the order given."""

        def run_batch(rows: list[int]) -> Floats:
            ids = np.array([encodings[row].ids for row in rows], np.int64)
            types = np.array([encodings[row].type_ids for row in rows], np.int64)
            return self.call(ids=ids, types=types)[output]

        batches = list(_equal_lengths(encodings, self._batch_tokens))
        outputs = self.map(run_batch, batches)
        results = dict(zip(chain(*batches), chain(*outputs), strict=True))
        return [results[row] for row in range(len(encodings))]

    def call(self, **inputs: NDArray[Any]) -> dict[str, Floats]:
        """Run one batch, and return every output by name."""
        names = [output.name for output in self._session.get_outputs()]
        return dict(zip(names, self._session.run(names, inputs), strict=True))

    def map(self, work: Callable[[Any], Any], jobs: Sequence[Any]) -> list[Any]:
        """Do the jobs on this network's share of the cores."""
        if self._workers == 1 or len(jobs) <= 1:
            return [work(job) for job in jobs]
        with ThreadPoolExecutor(self._workers) as pool:
            return list(pool.map(work, jobs))


def _equal_lengths(encodings: Sequence[Tokenised], tokens: int) -> Iterator[list[int]]:
    """Yield row numbers in batches that need no padding, longest first so that workers end together."""
    by_length = defaultdict(list)
    for row, encoding in enumerate(encodings):
        by_length[len(encoding.ids)].append(row)
    for length, rows in sorted(by_length.items(), reverse=True):
        size = max(1, tokens // length)
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


def _build(folder: Path, source: WeightSource, build: Builder, *, quantised: bool) -> None:
    weights = source.load()
    graph = Graph(quantised=quantised)
    build(graph, weights)
    tokenizer = source.tokenizer()
    tokenizer.enable_truncation(weights.max_tokens)

    def write(folder: Path) -> None:
        graph.save(folder / "graph.onnx")
        (folder / "tokenizer.json").write_text(tokenizer.to_str(), "utf-8")
        (folder / "config.json").write_text(json.dumps(weights.config), "utf-8")

    cache.store(folder, write)


def _session(graph: Path, threads: int, on_gpu: bool) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # The graph is already as we want it, and searching it for rewrites only slows the start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if not on_gpu:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    cuda = "CUDAExecutionProvider"
    if cuda in onnxruntime.get_available_providers():
        onnxruntime.preload_dlls()
        session = onnxruntime.InferenceSession(graph, options, providers=[cuda])
        if cuda in session.get_providers():
            return session
    raise InputError(
        "The cuda backend needs an NVIDIA GPU, and onnxruntime-gpu in place of onnxruntime"
    )
