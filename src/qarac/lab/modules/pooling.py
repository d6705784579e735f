"""The global attention pooling head."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity


class GlobalAttentionPooling(nn.Module):
    """Weighs each word by how well it agrees with the whole text.

        l_i = v_i L      g = (Σ v_i) G      a_i = cos(l_i, g)      E = Σ a_i v_i

    There is no softmax, so a weight can be negative. `L` and `G` start as the identity.
    """

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.L = nn.Parameter(torch.eye(width))
        self.G = nn.Parameter(torch.eye(width))

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """Pool (batch, tokens, width) to (batch, width). `mask` is false at padding."""
        v = words * mask[..., None]
        g = v.sum(dim=1, keepdim=True) @ self.G
        a = cosine_similarity(v @ self.L, g, dim=-1)
        return (a[..., None] * v).sum(dim=1)
