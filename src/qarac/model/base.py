"""A pretrained transformer as a torch module, trainable whole or through low-rank adapters."""

from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn.utils import parametrize

from qarac.runtime.checkpoint import Weights


class LowRank(nn.Module):
    """`W + up · down`, which starts equal to `W` (LoRA)."""

    def __init__(self, *, outputs: int, inputs: int, rank: int) -> None:
        super().__init__()
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)

    def forward(self, weight: Tensor) -> Tensor:
        return weight + self.up @ self.down


def pretrained(
    weights: Weights, *, adapter_rank: int = 0, causal: bool = False, layers: int = 0
) -> Any:
    """A new copy of the base, or of its first `layers` layers.

    With an adapter, all else is frozen but the biases and the layer norms, which are few.
    """
    changes = {"is_decoder": causal, "use_cache": False} | (
        {"num_hidden_layers": layers} if layers else {}
    )
    settings: dict[str, Any] = weights.config | changes
    config = transformers.AutoConfig.for_model(**settings)
    base: nn.Module = transformers.AutoModel.from_config(
        config, add_pooling_layer=False, dtype=torch.float32
    )
    base.load_state_dict({name: torch.tensor(weights[name]) for name in base.state_dict()})
    if adapter_rank:
        for parameter in base.parameters():
            parameter.requires_grad = parameter.ndim == 1
        for linear in [module for module in base.modules() if isinstance(module, nn.Linear)]:
            update = LowRank(
                outputs=linear.out_features, inputs=linear.in_features, rank=adapter_rank
            )
            parametrize.register_parametrization(linear, "weight", update)
    return base


def trained_tensors(module: nn.Module) -> dict[str, nn.Parameter]:
    """What training changes, under the names that `Weights.copy_of_base` looks for."""
    return {
        name.replace(".parametrizations.weight.0.", ".weight."): parameter
        for name, parameter in module.named_parameters()
        if parameter.requires_grad
    }
