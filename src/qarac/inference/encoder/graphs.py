"""The QARAC model's graphs. `qarac.lab.modules` has the same formulas in torch, and tests hold them equal."""

from typing import Any

import numpy as np

from qarac.inference.architectures import transformer
from qarac.inference.encoder.architecture import Architecture
from qarac.inference.runtime.checkpoint import Weights
from qarac.inference.runtime.graph import Graph


def architecture(config: dict[str, Any]) -> Architecture:
    """Read a QARAC model's shape. Any other encoder has a topic alone, by its own pooling or L = G = I."""
    if "qarac" in config and "pooling" not in config:
        return Architecture(**config["qarac"])
    return Architecture(base="", unit_length=True)


def topic_graph(graph: Graph, weights: Weights) -> None:
    """Output question and answer (batch, width): one pass of the shared base, under each encoder's head."""
    if "pooling" in weights.config:
        _pooled_graph(graph, weights.copy_of_base("base"))
        return
    model = transformer(graph, weights.copy_of_base("encoders.base"))
    words = model.encode(ids := graph.input("ids"), graph.input("types"))
    lexical = _lexical(graph, weights, ids) if "lexicon.table" in weights.tensors else None
    for role in ("question", "answer"):
        topic = _pool(graph, weights, words, f"encoders.{role}_head")
        if lexical:
            topic = graph.op("Add", _unit(graph, topic), lexical)
        is_unit = architecture(weights.config).unit_length
        graph.output(role, _unit(graph, topic) if is_unit else topic)


def stance_graph(graph: Graph, weights: Weights) -> None:
    """Output stance (batch, stance size), of length 1."""
    base = "encoders.stance_base" if architecture(weights.config).stance_base else "encoders.base"
    model = transformer(graph, weights.copy_of_base(base))
    words = model.encode(graph.input("ids"), graph.input("types"))
    pooled = _unit(graph, _pool(graph, weights, words, "encoders.stance_head"))
    graph.output("stance", _unit(graph, model.dense(pooled, "encoders.stance", exact=True)))


def decoder_graph(graph: Graph, weights: Weights) -> None:
    """Output logits (batch, vocabulary) for the token after `ids`, given `meaning` (batch, 1, size).

    A model with wording also takes `guesses` (batch, steps, guesses) with their `support`
    (batch, steps, guesses, evidence), and gives `gates` (batch, evidence). One with feedback also
    takes `written` (batch, steps − 1, evidence), the support that each token after the start had.
    """
    shape = architecture(weights.config)
    base = weights.copy_of_base("decoder.base")
    embeddings = base["embeddings.word_embeddings.weight"]
    model = transformer(graph, base, causal=True)
    ids = graph.input("ids")
    states = model.encode(ids, graph.op("Mul", ids, 0), shape.decoder_layers)
    if shape.wording_size:
        guessed = graph.lookup(embeddings, graph.input("guesses"))
        hints = graph.op("Concat", guessed, graph.input("support", np.float32), axis=3)
        hints = model.dense(graph.op("Reshape", hints, [0, 0, -1]), "decoder.hint", exact=True)
        states = graph.op("Add", states, hints)

    if shape.feedback:
        written = graph.input("written", np.float32)
        lacking = graph.op("Sub", np.float32(1), written)
        so_far = (graph.op("Tanh", graph.op("CumSum", part, 1)) for part in (written, lacking))
        history = graph.op("Pad", graph.op("Concat", written, *so_far, axis=2), [0, 1, 0, 0, 0, 0])
        states = graph.op("Add", states, model.dense(history, "decoder.feedback", exact=True))

    vector = graph.input("meaning", np.float32)
    if "decoder.projection.weight" in weights.tensors:
        vector = model.dense(vector, "decoder.projection", exact=True)
    states = model.layer(graph.op("Concat", vector, states, axis=1), "decoder.first")
    states = graph.op("Slice", states, [1], [np.iinfo(np.int64).max], [1])
    last = graph.op("Gather", model.layer(states, "decoder.second"), -1, axis=1)

    hidden = graph.gelu(model.dense(last, "decoder.lm_head.dense"))
    hidden = model.norm(hidden, "decoder.lm_head.layer_norm")
    graph.output("logits", graph.linear(hidden, embeddings, weights["decoder.lm_head.bias"]))
    if shape.wording_size:
        graph.output("gates", model.dense(last, "decoder.gates", exact=True))


def _pooled_graph(graph: Graph, weights: Weights) -> None:
    """Output one vector for both roles: the first token's state or the mean, then any dense layer."""
    model = transformer(graph, weights, outliers=True)
    tokens = graph.input("ids"), graph.input("types")
    if weights.config["pooling"] == "cls":
        pooled = model.encode_first(*tokens)
    else:
        pooled = graph.op("ReduceMean", model.encode(*tokens), [1], keepdims=0)
    if "projection.weight" in weights.tensors:
        pooled = graph.op("Tanh", model.dense(pooled, "projection", exact=True))
    vector = _unit(graph, pooled)
    graph.output("question", vector)
    graph.output("answer", vector)


def _pool(graph: Graph, weights: Weights, words: str, head: str) -> str:
    """Global attention pooling: `E = Σ cos(v_i L, (Σ v_i) G) v_i`."""
    local, overall = words, graph.op("ReduceSum", words, [1])
    if "qarac" in weights.config:
        zero = np.zeros(weights.config["hidden_size"], np.float32)
        local = graph.linear(local, weights[f"{head}.L"].T, zero)
        overall = graph.op("MatMul", overall, weights[f"{head}.G"])
    attention = graph.op("FusedMatMul", _unit(graph, overall), _unit(graph, local), transB=1)
    return graph.op("Squeeze", graph.op("MatMul", attention, words), [1])


def _lexical(graph: Graph, weights: Weights, ids: str) -> str:
    """Return what an adapted model's lexicon adds to a topic. It isn't trained, so has no torch twin."""
    total = graph.op("ReduceSum", graph.lookup(weights["lexicon.table"], ids), [1], keepdims=0)
    return graph.op("Mul", _unit(graph, total), weights["lexicon.weight"])


def _unit(graph: Graph, vectors: str) -> str:
    return graph.op("LpNormalization", vectors)
