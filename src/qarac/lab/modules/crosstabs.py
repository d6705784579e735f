"""The scorer of a cross-tabulation's cells in torch. `qarac.tables.crosstabs.scorer` has the formula."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from qarac.tables.crosstabs import inputs
from qarac.tables.crosstabs.inputs import SLOTS, Inputs
from qarac.tables.crosstabs.operations import OPERATIONS
from qarac.tables.crosstabs.scorer import REACH, logits


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """The encoder of words, which isn't trained, and the widths for a word's match and for the rest."""

    base: str
    match_width: int = 32
    width: int = 64


class CellModel(nn.ModuleDict):
    """Learns from answers alone, by the total probability of all the readings that are right."""

    def __init__(self, *, size: int, shape: Architecture) -> None:
        narrow, wide = shape.match_width, shape.width
        shapes = {
            **dict.fromkeys(("words", "topic", "names", "unasked", "table_names"), (size, wide)),
            **dict.fromkeys(("name_key", "word_key"), (size, narrow)),
            **dict.fromkeys(("question", "asked", "hidden"), (wide, wide)),
            **dict.fromkeys(("in_match", "in_cells"), (wide, narrow)),
            **dict.fromkeys(("scores", "prior"), (wide, len(OPERATIONS))),
            "word_traits": (inputs.WORD_TRAITS, wide),
            "line_traits": (inputs.LINE_TRAITS, wide),
            "cell_traits": (inputs.CELL_TRAITS, wide),
            "table": (2 * inputs.LINE_TRAITS, wide),
            "context": ((2 * REACH + 1) * wide, wide),
            "matches": (inputs.MATCH_TRAITS, narrow),
            "affinity": (1, narrow),
            "slots": (narrow, SLOTS * narrow),
            "lines": (wide, SLOTS * wide),
            "said": (narrow, wide),
            "others": (wide, 2),
        }
        super().__init__({name: nn.Linear(*sizes) for name, sizes in shapes.items()})

    def forward(self, examples: Sequence[tuple[Inputs, Tensor]]) -> dict[str, Tensor]:
        weights, losses, hits = dict(self.named_parameters()), [], []
        for arrays, right in examples:
            given = Inputs._make(array.float() for array in arrays)
            vectors = {name: getattr(given, name) for name in ("words", "names", "unasked")}
            noisy = {name: dropout(one, 0.3, self.training) for name, one in vectors.items()}
            scores, others = logits(weights, given._replace(**noisy))
            scores = torch.cat([scores.flatten(), others])
            losses.append(scores.logsumexp(0) - scores[right].logsumexp(0))
            hits.append(right[scores.argmax()])
        return {"answer": torch.stack(losses).mean(), "accuracy": torch.stack(hits).float().mean()}
