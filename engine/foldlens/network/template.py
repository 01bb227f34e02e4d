"""Algorithm 16, for a prediction without templates."""

from torch import Tensor, nn

from foldlens.network.layers import Linear, Stack, embedding
from foldlens.network.pairformer import PairBlock
from foldlens.network.sizes import TOKEN_CLASSES, PairStack

_BLANK_KIND = 0


class TemplateTerm(nn.Module):
    """The term is not zero without templates: the network averages four blank ones.

    A blank template has no geometry and every token typed as class 0. All four give the same
    embedding, so one is computed.
    """

    def __init__(self, sizes: PairStack, pair_width: int) -> None:
        super().__init__()
        self.column_kind = embedding(TOKEN_CLASSES, sizes.width)
        self.row_kind = embedding(TOKEN_CLASSES, sizes.width)
        self.pair_norm = nn.LayerNorm(pair_width)
        self.embed_pair = Linear(pair_width, sizes.width)
        self.blocks = Stack(sizes.blocks, lambda: PairBlock(sizes))
        self.norm = nn.LayerNorm(sizes.width)
        self.output = Linear(sizes.width, pair_width)

    def forward(self, pair: Tensor, mask: Tensor) -> Tensor:
        blank = self.column_kind.weight[_BLANK_KIND] + self.row_kind.weight[_BLANK_KIND]
        template = blank + self.embed_pair(self.pair_norm(pair))
        for block in self.blocks:
            template = block(template, mask)
        return self.output(self.norm(template).relu())
