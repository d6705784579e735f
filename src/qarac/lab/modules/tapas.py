"""TAPAS (Herzig et al. 2020) on transformers' implementation: loading it, and its three objectives."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
import transformers
from tokenizers import Tokenizer
from tokenizers.implementations.bert_wordpiece import BertWordPieceTokenizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from qarac.errors import InputError
from qarac.inference.runtime.checkpoint import Checkpoint
from qarac.lab.modules.pairs import UNLABELLED

AGGREGATIONS = ("NONE", "SUM", "AVERAGE", "COUNT")

_FILES = ("config.json", "vocab.txt", "model.safetensors")
_SIZES = ("vocab_size", "hidden_size", "num_attention_heads", "intermediate_size")
_COPIED_SETTINGS = (*_SIZES, "max_position_embeddings", "pad_token_id")
# The paper's settings for WikiTableQuestions, but for a temperature that suits short runs.
_HEADS = {
    "num_aggregation_labels": len(AGGREGATIONS),
    "aggregation_labels": dict(enumerate(AGGREGATIONS)),
    "answer_loss_cutoff": 0.664694,
    "cell_selection_preference": 0.207951,
    "huber_loss_delta": 0.121194,
    "average_logits_per_cell": True,
}


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """A TAPAS checkpoint or a BERT to start from, and how many of a BERT's layers to keep (0 for all)."""

    base: str
    layers: int = 0


class Sequences(NamedTuple):
    """A batch of flattened tables. `types` is (batch, tokens, 7), and the others (batch, tokens)."""

    ids: Tensor
    mask: Tensor
    types: Tensor


class Answers(NamedTuple):
    """Weak supervision has the `number` answered, or NaN. Strong supervision has the `aggregation`.

    Attributes:
        cells, sizes, lengths: For each token: if its cell is chosen, and that cell's number and tokens.
    """

    cells: Tensor
    sizes: Tensor
    lengths: Tensor
    number: Tensor
    aggregation: Tensor


def load(shape: Architecture) -> tuple[Any, Tokenizer]:
    """Load a `TapasForQuestionAnswering` and its tokenizer. A BERT gets new heads and zero embeddings."""
    try:
        config = json.loads((Checkpoint(shape.base, _FILES[:1]).folder / _FILES[0]).read_bytes())
    except ValueError as error:
        raise InputError(f"The config.json of {shape.base} can't be read: {error}") from error
    if config.get("model_type") == "tapas":
        folder = Checkpoint(shape.base, _FILES).folder
        transformers.logging.disable_progress_bar()
        model: Any = transformers.TapasForQuestionAnswering.from_pretrained(
            folder, use_safetensors=True
        )
        return model, Tokenizer.from_str(BertWordPieceTokenizer(str(folder / "vocab.txt")).to_str())
    if config.get("model_type") != "bert":
        raise InputError(f"{shape.base} is neither a TAPAS nor a BERT model")
    checkpoint = Checkpoint(shape.base)
    weights = checkpoint.load()
    settings: dict[str, Any] = {name: config[name] for name in _COPIED_SETTINGS} | _HEADS
    settings["num_hidden_layers"] = shape.layers or config["num_hidden_layers"]
    model = transformers.TapasForQuestionAnswering(transformers.TapasConfig(**settings))
    for name, tensor in model.tapas.state_dict().items():
        if name in weights.tensors:
            tensor.copy_(torch.tensor(weights[name]))
        elif "token_type" in name:
            tensor.zero_()
    segments = torch.tensor(weights["embeddings.token_type_embeddings.weight"])
    model.tapas.embeddings.token_type_embeddings_0.weight.data[: len(segments)] = segments
    return model, checkpoint.tokenizer()


class TapasModel(nn.Module):
    """The model, with a head for masked tokens. The word embeddings stay as they are."""

    def __init__(self, *, shape: Architecture) -> None:
        super().__init__()
        self.model, self.tokenizer = load(shape)
        self.model.get_input_embeddings().requires_grad_(False)
        width = self.model.config.hidden_size
        self.guess = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.LayerNorm(width))

    def forward(self, sequences: Sequences, targets: Tensor | Answers) -> dict[str, Tensor]:
        """Return the loss, for answers or for masked tokens' ids (with `UNLABELLED` elsewhere)."""
        if isinstance(targets, Answers):
            scores = self._answered(sequences, targets)
        else:
            scores = self._masked(sequences, targets)
        # Each objective leaves some parameters out, and every parameter needs a gradient.
        idle = sum(parameter.flatten()[0] for parameter in self.parameters()) * 0
        return scores | {"loss": scores["loss"] + idle}

    def _masked(self, sequences: Sequences, targets: Tensor) -> dict[str, Tensor]:
        hidden = targets != UNLABELLED
        states = self.model.tapas(*sequences).last_hidden_state[hidden]
        logits = self.guess(states) @ self.model.get_input_embeddings().weight.T
        hits = logits.argmax(dim=1) == targets[hidden]
        return {"loss": cross_entropy(logits, targets[hidden]), "accuracy": hits.float().mean()}

    def _answered(self, sequences: Sequences, answers: Answers) -> dict[str, Tensor]:
        """The accuracy is how often the likeliest cell is right, where the answer is in cells."""
        is_weak = bool((answers.aggregation == UNLABELLED).any())
        self.model.config.use_answer_as_supervision = is_weak
        output = self.model(
            *sequences,
            labels=answers.cells,
            aggregation_labels=answers.aggregation,
            float_answer=answers.number,
            numeric_values=answers.sizes,
            numeric_values_scale=answers.lengths,
        )
        best = answers.cells.gather(1, output.logits.argmax(dim=1, keepdim=True))
        accuracy = best.sum() / answers.cells.any(dim=1).sum().clamp(min=1)
        return {"loss": output.loss, "accuracy": accuracy}
