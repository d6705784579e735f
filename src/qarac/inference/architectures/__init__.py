"""Transformer architectures as ONNX graphs, with a module for each."""

from qarac.errors import InputError
from qarac.inference.architectures import deberta
from qarac.inference.architectures.bert import Bert
from qarac.inference.runtime.checkpoint import Weights
from qarac.inference.runtime.graph import Graph

_BY_MODEL_TYPE = dict.fromkeys(["bert", "roberta", "xlm-roberta"], Bert)


def architecture_of(weights: Weights) -> type[Bert]:
    """Return the class that builds a checkpoint's graph, or refuse a model that has none."""
    model_type = weights.config.get("model_type", "")
    if model_type == "deberta-v2" and deberta.SETTINGS.items() <= weights.config.items():
        return deberta.Deberta
    if model_type not in _BY_MODEL_TYPE or weights.config.get("hidden_act") != "gelu":
        raise InputError(
            f"A model of type {model_type!r} is not a BERT, RoBERTa, XLM-R or DeBERTa-v3 model"
        )
    return _BY_MODEL_TYPE[model_type]


def transformer(
    graph: Graph, weights: Weights, *, causal: bool = False, outliers: bool = False
) -> Bert:
    """Return the builder that adds a checkpoint's layers to a graph. `Bert` explains the options."""
    return architecture_of(weights)(graph, weights, causal=causal, outliers=outliers)
