"""The fixed wording code of `qarac.inference.encoder.wording`, for whole batches of tensors."""

import torch
from torch import Tensor, nn

from qarac.inference.encoder.wording import SHORTLIST, Table, TokenSupport, evidence, terms
from qarac.lab.modules.tokens import Tokens


class WordingCode(nn.Module):
    """The wording code as a module with nothing to train.

    The tables are frozen parameters, because buffers are sent between processes at every step.
    """

    def __init__(self, *, vocabulary: int, size: int) -> None:
        super().__init__()

        def table(name: str, dtype: torch.dtype) -> nn.Parameter:
            signs = Table(name, vocabulary, size)[range(vocabulary)]
            return nn.Parameter(torch.from_numpy(signs).to(dtype), requires_grad=False)

        self.c = table("C", torch.float32)
        self.b1, self.b2 = table("B1", torch.int8), table("B2", torch.int8)

    def forward(self, tokens: Tokens) -> Tensor:
        """Return the code of each text, (batch, size)."""
        return (self._terms(tokens.ids) * tokens.mask[:, 1:, None]).sum(dim=1)

    def read(self, code: Tensor, ids: Tensor) -> tuple[Tensor, TokenSupport]:
        """Return one shortlist of tokens for the batch, and their evidence after each prefix of `ids`."""
        counts = (code @ self.c.T).amax(dim=0)
        shortlist = counts.topk(min(len(counts), SHORTLIST)).indices.sort().values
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
