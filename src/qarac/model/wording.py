"""The fixed wording code of `qarac.vectors.wording`, for whole batches of tensors."""

import numpy as np
import torch
from torch import Tensor, nn

from qarac.model.tokens import Tokens
from qarac.vectors.wording import SHORTLIST, Evidence, Table, evidence, terms


class WordingCode(nn.Module):
    """It has no parameters."""

    c: Tensor
    b1: Tensor
    b2: Tensor

    def __init__(self, *, vocabulary: int, size: int) -> None:
        super().__init__()
        for name in ("C", "B1", "B2"):
            signs = np.unpackbits(Table(name, vocabulary, size).bits, axis=-1).view(np.int8) * 2 - 1
            table = torch.from_numpy(signs)
            self.register_buffer(
                name.lower(), table.float() if name == "C" else table, persistent=False
            )

    def forward(self, tokens: Tokens) -> Tensor:
        """The code of each text, (batch, size)."""
        return (self._terms(tokens.ids) * tokens.mask[:, 1:, None]).sum(dim=1)

    def read(self, code: Tensor, ids: Tensor) -> tuple[Tensor, Evidence]:
        """One shortlist of tokens for the batch, and the evidence for them after each prefix of `ids`."""
        counts = (code @ self.c.T).amax(dim=0)
        shortlist = counts.topk(min(len(counts), SHORTLIST)).indices
        written = nn.functional.pad(self._terms(ids).cumsum(dim=1), (0, 0, 1, 0))
        return shortlist, evidence(
            code[:, None],
            code[:, None] - written,
            *self._keys(ids),
            c_all=self.c[shortlist],
            b1_all=self.b1[shortlist].float(),
            b1_start=self.b1[ids[0, 0]],
        )

    def _terms(self, ids: Tensor) -> Tensor:
        b1, b2 = self._keys(ids)
        added: Tensor = terms(self.c[ids[:, 1:]], b1[:, :-1], b2[:, :-1])
        return added

    def _keys(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        return self.b1[ids], self.b2[torch.cat([ids[:, :1], ids[:, :-1]], dim=1)]
