"""Algorithm 17, as its two tracks. The pair track never reads the single track."""

from torch import Tensor, nn

from foldlens.network.layers import GatedAttention, Linear, Transition, masked_keys
from foldlens.network.sizes import PairStack, SingleTrack
from foldlens.network.triangle import TriangleAttention, TriangleMultiplication


class PairBlock(nn.Module):
    def __init__(self, sizes: PairStack) -> None:
        super().__init__()
        attention = (sizes.width, sizes.heads, sizes.head_width)
        self.outgoing = TriangleMultiplication(sizes.width, outgoing=True)
        self.incoming = TriangleMultiplication(sizes.width, outgoing=False)
        self.row_attention = TriangleAttention(*attention, along_columns=False)
        self.column_attention = TriangleAttention(*attention, along_columns=True)
        self.transition = Transition(sizes.width, sizes.expansion)

    def forward(self, pair: Tensor, mask: Tensor) -> Tensor:
        """pair [B, N, N, width], mask [B, N]."""
        pair = pair + self.outgoing(pair, mask)
        pair = pair + self.incoming(pair, mask)
        pair = pair + self.row_attention(pair, mask)
        pair = pair + self.column_attention(pair, mask)
        return pair + self.transition(pair)


class SingleBlock(nn.Module):
    def __init__(self, sizes: SingleTrack, pair_width: int) -> None:
        super().__init__()
        self.pair_norm = nn.LayerNorm(pair_width)
        self.pair_bias = Linear(pair_width, sizes.heads)
        self.norm = nn.LayerNorm(sizes.width)
        self.attention = GatedAttention(sizes.width)
        self.transition = Transition(sizes.width, sizes.expansion)

    def forward(self, single: Tensor, pair: Tensor, mask: Tensor) -> Tensor:
        """single [B, N, width], pair [B, N, N, pair width], mask [B, N]."""
        bias = masked_keys(self.pair_bias(self.pair_norm(pair)), mask)
        single = single + self.attention(self.norm(single), bias)
        return single + self.transition(single)


class PairformerBlock(nn.Module):
    def __init__(self, pair: PairStack, single: SingleTrack) -> None:
        super().__init__()
        self.pair = PairBlock(pair)
        self.single = SingleBlock(single, pair.width)

    def forward(
        self, pair: Tensor, single: Tensor | None, mask: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        """Without a single representation, only the pair track runs."""
        pair = self.pair(pair, mask)
        return pair, None if single is None else self.single(single, pair, mask)
