"""The updates that a pair (i, j) takes from the triangles (i, j, k) that it belongs to."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from foldlens.network.layers import Linear, attend, in_slices, masked_keys


class TriangleMultiplication(nn.Module):
    """Algorithms 12 and 13: sum over k of a_ik b_jk (outgoing), or of a_kj b_ki (incoming)."""

    def __init__(self, width: int, outgoing: bool) -> None:
        super().__init__()
        self.outgoing = outgoing
        self.norm = nn.LayerNorm(width)
        self.edges = Linear(width, 4 * width)  # a, b, then the gate of each
        self.product_norm = nn.LayerNorm(width)
        self.gate = Linear(width, width)
        self.output = Linear(width, width)

    def forward(self, pair: Tensor, mask: Tensor) -> Tensor:
        """pair [B, N, N, width], mask [B, N]."""
        row_values = pair[0, 0].numel()
        pair = self.norm(pair)
        # Rows are summed over in the incoming form and columns in the outgoing one.
        summed = mask[:, None, :, None] if self.outgoing else mask[:, :, None, None]
        edges = in_slices(
            self._channel_major_edges,
            pair,
            summed.expand(*pair.shape[:3], 1).to(pair.dtype),
            values_per_row=4 * row_values,
        )
        a, b = edges.transpose(1, 2).chunk(2, dim=1)  # each [B, width, N, N]
        product = torch.matmul(a, b.mT) if self.outgoing else torch.matmul(b.mT, a)
        return in_slices(
            self._gated_output, pair, product.permute(0, 2, 3, 1), values_per_row=2 * row_values
        )

    def _channel_major_edges(self, pair: Tensor, mask: Tensor) -> Tensor:
        """[B, rows, 2 x width, N], which makes each channel a matrix without another copy."""
        return (functional.glu(self.edges(pair)) * mask).transpose(2, 3).contiguous()

    def _gated_output(self, pair: Tensor, product: Tensor) -> Tensor:
        return self.output(self.product_norm(product)) * self.gate(pair).sigmoid()


class TriangleAttention(nn.Module):
    """Algorithms 14 and 15: attention along rows (starting node) or columns (ending node)."""

    def __init__(self, width: int, heads: int, head_width: int, along_columns: bool) -> None:
        super().__init__()
        self.along_columns = along_columns
        self.norm = nn.LayerNorm(width)
        self.bias = Linear(width, heads)
        self.projections = Linear(width, 4 * heads * head_width)  # query, key, value, gate
        self.output = Linear(heads * head_width, width)

    def forward(self, pair: Tensor, mask: Tensor) -> Tensor:
        """pair [B, N, N, width], mask [B, N]."""
        pair = self.norm(pair)
        # As in DeepMind's code, and unlike Algorithm 15, columns take the untransposed bias.
        bias = masked_keys(self.bias(pair), mask).flatten(0, 1)[None]
        update = in_slices(
            lambda rows: self._attend_along_rows(rows, bias),
            pair.transpose(1, 2) if self.along_columns else pair,
            values_per_row=pair.shape[1] * self.projections.out_features,
        )
        return update.transpose(1, 2) if self.along_columns else update

    def _attend_along_rows(self, rows: Tensor, bias: Tensor) -> Tensor:
        *inputs, gate = self.projections(rows).chunk(4, dim=-1)
        # Examples are folded into the heads, so that every row shares one broadcast bias.
        query, key, value = (t.permute(1, 2, 0, 3).flatten(2) for t in inputs)
        attended = attend(query, key, value, bias).unflatten(2, (len(rows), -1))
        return self.output(gate.sigmoid() * attended.permute(2, 0, 1, 3))
