"""A pretrained transformer as a torch module, trainable whole or through low-rank adapters."""

import re
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from qarac.errors import InputError
from qarac.inference.architectures import architecture_of
from qarac.inference.runtime.checkpoint import Weights
from qarac.inference.runtime.trained import saved_tensors
from qarac.lab.modules.tokens import Tokens

_CPU_GROUP_TOKENS = 512


class Adapted(nn.Module):
    """A linear layer with the weight `W + up · down`, which starts equal to `W` (LoRA)."""

    def __init__(self, layer: nn.Linear, *, rank: int) -> None:
        super().__init__()
        outputs, inputs = layer.weight.shape
        self.weight, self.bias = layer.weight, layer.bias
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)

    def forward(self, x: Tensor) -> Tensor:
        # Merging the two first would cost a gradient the size of W.
        return linear(x, self.weight, self.bias) + linear(linear(x, self.down), self.up)


def pretrained(
    weights: Weights, *, adapter_rank: int = 0, causal: bool = False, layers: int = 0
) -> Any:
    """Build a new copy of the base, or of its first `layers` layers."""
    architecture_of(weights)  # Refuses a base that the runtime could not run afterwards.
    settings: dict[str, Any] = weights.config | {"is_decoder": causal, "use_cache": False}
    if layers:
        settings["num_hidden_layers"] = layers
    config = transformers.AutoConfig.for_model(**settings)
    options = {} if config.model_type == "deberta-v2" else {"add_pooling_layer": False}
    base: nn.Module = transformers.AutoModel.from_config(config, dtype=torch.float32, **options)
    base.load_state_dict({name: torch.tensor(weights[name]) for name in base.state_dict()})
    if adapter_rank:
        add_adapters(base, adapter_rank)
    return base


def adapt_from(base: Any, layer: int, rank: int) -> None:
    """Freeze a base below this layer, so that no gradient is taken there, and adapt the rest."""
    base.requires_grad_(False)
    add_adapters(base.encoder.layer[layer:], rank)


def add_adapters(base: nn.Module, rank: int) -> None:
    """Freeze all but the biases and the layer norms, which are few, and adapt each linear layer."""
    for parameter in base.parameters():
        parameter.requires_grad = parameter.ndim == 1
    for name, layer in list(base.named_modules()):
        if isinstance(layer, nn.Linear) and name != "lm_head":
            base.set_submodule(name, Adapted(layer, rank=rank))


def markable(weights: Weights, *, adapter_rank: int, layers: int = 0) -> Any:
    """Build a copy of the base whose two segment embeddings start equal, and learn to mark tokens."""
    base = pretrained(weights, adapter_rank=adapter_rank, layers=layers)
    segments = torch.tensor(weights["embeddings.token_type_embeddings.weight"][0]).repeat(2, 1)
    base.embeddings.token_type_embeddings = nn.Embedding.from_pretrained(segments, freeze=False)
    return base


def pretrained_linear(weights: Weights, name: str) -> nn.Linear:
    """Copy one linear layer of a checkpoint."""
    layer = nn.Linear(*weights[f"{name}.weight"].shape[::-1])
    tensors = {part: torch.tensor(weights[f"{name}.{part}"]) for part in ("weight", "bias")}
    layer.load_state_dict(tensors)
    return layer


def word_vectors(base: nn.Module, tokens: Tokens, marks: Tensor | None = None) -> Tensor:
    """Encode to (batch, tokens, width). A CPU takes rows in groups of like length, to skip padding."""
    ids, mask = tokens
    lengths = mask.sum(dim=1)
    order = lengths.argsort(stable=True)
    groups = -(-mask.numel() // _CPU_GROUP_TOKENS) if ids.is_cpu else 1
    states = []
    for rows in order.chunk(groups):
        longest = int(lengths[rows[-1]])
        types = None if marks is None else marks[rows, :longest]
        found = base(ids[rows, :longest], mask[rows, :longest], types).last_hidden_state
        states.append(pad(found, (0, 0, 0, ids.shape[1] - longest)))
    return torch.cat(states)[order.argsort()]


def trained_tensors(module: nn.Module) -> dict[str, nn.Parameter]:
    """Return the trainable parameters, under the names that `Weights.copy_of_base` looks for."""
    return {
        re.sub(r"\.(up|down)$", r".weight.\1", name): parameter
        for name, parameter in module.named_parameters()
        if parameter.requires_grad
    }


def load_model(folder: Path, module: nn.Module) -> None:
    """Give a module the weights that a finished run saved. A part that the run lacked stays as it is."""
    saved = saved_tensors(folder)
    for name, parameter in trained_tensors(module).items():
        if name not in saved:
            continue
        if saved[name].shape != parameter.shape:
            raise InputError(
                f"The model in {folder} has another shape than the recipe's, in {name}"
            )
        parameter.data.copy_(torch.tensor(saved[name]))
