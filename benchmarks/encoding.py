"""Measures encoding speed beside sentence-transformers and fastembed, on one base model and equal threads.

With --multilingual, it measures the two multilingual encoders beside LaBSE in sentence-transformers.
"""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import common
import numpy as np
import onnxruntime

import qarac
from qarac.inference.runtime.checkpoint import ENCODER, LABSE, REVISIONS, Checkpoint
from qarac.inference.runtime.graph import Graph
from qarac.lab.evaluation.bench import sentences_in
from qarac.lab.evaluation.collections import xquad

Encode = Callable[[list[str]], Any]
ROUNDS = 3


def sentence_transformers(dtype: str, name: str = ENCODER) -> Encode:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(common.THREADS)
    model = SentenceTransformer(
        name, revision=REVISIONS[name], device="cpu", model_kwargs={"dtype": dtype}
    )
    model.max_seq_length = 512  # As ours, so that both read every token.
    return partial(model.encode, show_progress_bar=False)


def fastembed(file: str) -> Encode:
    """Load fastembed at its defaults, on a stock ONNX export of the same model."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    source = ModelSource(hf="Xenova/all-MiniLM-L6-v2")
    TextEmbedding.add_custom_model(
        file, PoolingType.MEAN, True, source, dim=384, model_file=f"onnx/{file}"
    )
    model = TextEmbedding(file, threads=common.THREADS)
    return lambda texts: list(model.embed(texts))


def ours(backend: str, name: str | None = None) -> Encode:
    model = qarac.load(name, runtime=qarac.Runtime(backend=backend))
    return partial(model.encode_answers, part="topic")


def matrix_throughput() -> float:
    """Measure multiply-adds a second in int8 products alone, at a size that suits them, on every core."""
    rows, inner, columns, repeats = 512, 768, 1536, 100
    graph = Graph(quantised=True)
    weights = np.ones((inner, columns), np.int8)
    scale = np.float32(1)
    graph.output(
        "y", graph.op("MatMulIntegerToFloat", graph.input("x", np.uint8), weights, scale, scale)
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(common.THREADS) as pool:
        graph.save(path := Path(folder, "graph.onnx"))
        multiply = partial(onnxruntime.InferenceSession(path, options).run, None)
        jobs = [{"x": np.ones((rows, inner), np.uint8)}] * repeats * common.THREADS
        _, seconds = common.timed(lambda: sum(1 for _ in pool.map(multiply, jobs)))
    return len(jobs) * rows * inner * columns / seconds


def multiply_adds(texts: list[str], name: str) -> float:
    """Count the multiply-adds of the base's dense layers, for a text of the mean length."""
    base = Checkpoint(name)
    config, encodings = base.load().config, base.tokenizer().encode_batch(texts)
    width = config["hidden_size"]
    per_token = config["num_hidden_layers"] * width * (4 * width + 2 * config["intermediate_size"])
    return per_token * fmean(min(len(encoding), 512) for encoding in encodings)


def english() -> dict[str, Encode]:
    return {
        "qarac": ours("int8"),
        "qarac fp32": ours("fp32"),
        "sentence-transformers": sentence_transformers("float32"),
        "sentence-transformers bf16": sentence_transformers("bfloat16"),
        "fastembed": fastembed("model.onnx"),
        "fastembed, stock int8": fastembed("model_quantized.onnx"),
    }


def multilingual() -> dict[str, Encode]:
    return {
        "qarac": ours("int8", "multilingual"),
        "qarac light": ours("int8", "multilingual-light"),
        "sentence-transformers": sentence_transformers("float32", LABSE),
    }


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("--multilingual", action="store_true")
    options = parser.parse_args()
    bench = common.bench(options)
    paragraphs = bench.sampled("\n\n".join(xquad(bench).documents.values()).split("\n\n"))
    sentences = sentences_in(*paragraphs)
    encoders = multilingual() if options.multilingual else english()
    exact = "sentence-transformers" if options.multilingual else "qarac fp32"
    for kind, texts in (("sentences", sentences), ("passages", paragraphs)):
        rates: dict[str, list[float]] = {name: [] for name in encoders}
        vectors = {name: encode(texts[:2]) for name, encode in encoders.items()}
        peaks = []
        for _ in range(ROUNDS):  # Taking turns spreads the machine's noise over all of them.
            peaks.append(matrix_throughput())
            for name, encode in encoders.items():
                some = texts[::10] if "bf16" in name else texts  # Most CPUs crawl in bf16.
                vectors[name], seconds = common.timed(encode, some)
                rates[name].append(len(some) / seconds)
        for name, rate in rates.items():
            speedup = median(rates["qarac"]) / median(rate)
            common.report(texts=kind, encoder=name, per_second=median(rate), qarac_speedup=speedup)
        cosines = np.sum(vectors["qarac"] * vectors[exact], axis=1)
        work = multiply_adds(texts, LABSE if options.multilingual else ENCODER)
        common.report(
            texts=kind,
            count=len(texts),
            mean_cosine_to_fp32=float(cosines.mean()),
            int8_billions_a_second=median(peaks) / 1e9,
            share_of_that=work * median(rates["qarac"]) / median(peaks),
        )


if __name__ == "__main__":
    main()
