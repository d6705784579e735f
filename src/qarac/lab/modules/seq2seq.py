"""An encoder-decoder of transformers, such as PEGASUS, BART or T5, as a trainable module."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from torch import Tensor, nn

from qarac.errors import InputError
from qarac.inference.runtime.checkpoint import REVISIONS, Checkpoint
from qarac.inference.runtime.trained import MANIFEST, Trained
from qarac.lab.modules.base import add_adapters, load_model
from qarac.lab.modules.pairs import UNLABELLED
from qarac.lab.modules.tokens import Tokens, padded

_MAX_TOKENS = 1024


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """A base, and the `prefix` that it expects before its input, by default its prefix for summaries."""

    base: str
    adapter_rank: int = 0
    prefix: str = ""


class Seq2Seq(nn.Module):
    def __init__(self, *, shape: Architecture) -> None:
        super().__init__()
        self.tokenizer, self.base = _pretrained(shape.base)
        tasks = getattr(self.base.config, "task_specific_params", None) or {}
        self.prefix: str = shape.prefix or tasks.get("summarization", {}).get("prefix", "")
        if shape.adapter_rank:
            add_adapters(self.base, shape.adapter_rank)

    @classmethod
    def named(cls, name: str, task: str) -> Self:
        """Load a checkpoint's folder or hub name, or a folder that `qarac train` wrote for the task."""
        if not (Path(name) / MANIFEST).is_file():
            return cls(shape=Architecture(base=name)).eval()
        module = cls(shape=Architecture(**Trained(Path(name), task).settings))
        load_model(Path(name), module)
        return module.eval()

    @property
    def max_tokens(self) -> int:
        names = ("max_position_embeddings", "n_positions")
        return min(_MAX_TOKENS, *(getattr(self.base.config, name, 10**6) for name in names))

    def tokens(self, texts: Sequence[str], limit: int, *, is_input: bool = True) -> Tokens:
        texts = [self.prefix * is_input + text for text in texts]
        rows = self.tokenizer(texts, verbose=False).input_ids
        return padded(rows, pad=self.tokenizer.pad_token_id, limit=min(limit, self.max_tokens))

    def forward(self, source: Tokens, target: Tokens) -> dict[str, Tensor]:
        labels = target.ids.masked_fill(~target.mask, UNLABELLED)
        output = self.base(source.ids, source.mask.long(), labels=labels, use_cache=False)
        right = output.logits.argmax(dim=-1) == labels
        return {"loss": output.loss, "accuracy": right[target.mask].float().mean()}

    @torch.inference_mode()
    def generate(self, source: Tokens, **settings: Any) -> list[str]:
        ids, mask = (tensor.to(self.base.device) for tensor in source)
        written = self.base.generate(ids, attention_mask=mask.long(), **settings)
        return list(self.tokenizer.batch_decode(written, skip_special_tokens=True))


def _pretrained(name: str) -> tuple[Any, Any]:
    """Load the tokenizer and the model, never from a pickle. A cached model needs no network."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder = Checkpoint(name, ["config.json"]).folder
    where: dict[str, Any] = {"pretrained_model_name_or_path": folder}
    if not Path(name).is_dir():
        repository = name.partition("@")[0]
        if repository in REVISIONS:
            names = ["tokenizer.json", "generation_config.json", "model.safetensors"]
            _ = Checkpoint(name, names).folder  # Downloads them.
        elif not any(folder.glob("*.safetensors")):
            where = {"pretrained_model_name_or_path": repository, "revision": folder.name}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(**where)
        return tokenizer, transformers.AutoModelForSeq2SeqLM.from_pretrained(
            **where, use_safetensors=True, dtype=torch.float32
        )
    except Exception as error:  # transformers raises whatever its loaders do.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{name} can't be used as an encoder-decoder: {cause}") from error
