"""Algorithm 8: the module that writes an alignment into the pair representation."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from foldlens.network.features import Msa
from foldlens.network.layers import Linear, Stack, Transition, in_slices, masked_keys
from foldlens.network.pairformer import PairBlock
from foldlens.network.sizes import TOKEN_CLASSES, MsaTrack, Sizes

_ROW_CLASSES = TOKEN_CLASSES + 1  # one more, for the mask token of training


class OuterProductMean(nn.Module):
    """Algorithm 9. The bias is added before the division, so the number of rows matters."""

    def __init__(self, sizes: MsaTrack, pair_width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(sizes.width)
        self.left = Linear(sizes.width, sizes.outer_width)
        self.right = Linear(sizes.width, sizes.outer_width)
        self.output = Linear(sizes.outer_width**2, pair_width, bias=True)

    def forward(self, msa: Tensor, row_mask: Tensor) -> Tensor:
        """msa [B, S, N, width] and row_mask [B, S] to a pair update."""
        msa = self.norm(msa)
        left = (self.left(msa) * row_mask[:, :, None, None]).permute(0, 2, 3, 1)
        right = self.right(msa)
        total = in_slices(
            lambda rows: self.output(torch.einsum("bics,bsjd->bijcd", rows, right).flatten(3)),
            left.contiguous(),
            values_per_row=msa.shape[2] * self.output.in_features // 4,
        )
        return total / (row_mask.sum(1) + 1e-3)[:, None, None, None]


class PairWeightedAveraging(nn.Module):
    """Algorithm 10: every row is averaged with the same weights, taken from the pair."""

    def __init__(self, sizes: MsaTrack, pair_width: int) -> None:
        super().__init__()
        self.pair_norm = nn.LayerNorm(pair_width)
        self.logits = Linear(pair_width, sizes.heads)
        self.norm = nn.LayerNorm(sizes.width)
        self.value = Linear(sizes.width, sizes.width)
        self.gate = Linear(sizes.width, sizes.width)
        self.output = Linear(sizes.width, sizes.width)

    def forward(self, msa: Tensor, pair: Tensor, mask: Tensor) -> Tensor:
        weights = masked_keys(self.logits(self.pair_norm(pair)), mask).softmax(-1)

        def average(rows: Tensor) -> Tensor:
            rows = self.norm(rows)
            value = self.value(rows).unflatten(-1, (weights.shape[1], -1))
            averaged = torch.einsum("bhij,bsjhc->bsihc", weights, value).flatten(3)
            return self.output(averaged * self.gate(rows).sigmoid())

        return in_slices(average, msa, values_per_row=2 * msa[0, 0].numel())


class MsaBlock(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.outer_product = OuterProductMean(sizes.msa, sizes.pair.width)
        self.averaging = PairWeightedAveraging(sizes.msa, sizes.pair.width)
        self.transition = Transition(sizes.msa.width, sizes.msa.expansion)
        self.pair = PairBlock(sizes.msa_pair)

    def forward(
        self, msa: Tensor, pair: Tensor, row_mask: Tensor, mask: Tensor, last: bool
    ) -> tuple[Tensor, Tensor]:
        pair = pair + self.outer_product(msa, row_mask)
        if not last:  # nothing reads the alignment after the last block
            msa = msa + self.averaging(msa, pair, mask)
            msa = msa + self.transition(msa)
        return msa, self.pair(pair, mask)


class MsaModule(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.embed_rows = Linear(_ROW_CLASSES + 2, sizes.msa.width)
        self.embed_target = Linear(sizes.target_width, sizes.msa.width)
        self.blocks = Stack(sizes.msa_pair.blocks, lambda: MsaBlock(sizes))

    def forward(self, rows: Msa, target: Tensor, pair: Tensor, mask: Tensor) -> Tensor:
        """Returns the new pair. Unlike Algorithm 1, DeepMind's code does not add the old to it."""
        msa = in_slices(
            self._embed,
            rows.kind,
            rows.deletions,
            values_per_row=2 * mask.shape[1] * _ROW_CLASSES,
        )
        msa = msa + self.embed_target(target)[:, None]
        for block in self.blocks:
            msa, pair = block(msa, pair, rows.mask, mask, last=block is self.blocks[-1])
        return pair

    def _embed(self, kind: Tensor, deletions: Tensor) -> Tensor:
        deletions = deletions.float()[..., None]
        parts = (
            functional.one_hot(kind.long(), _ROW_CLASSES).float(),
            deletions.clamp(max=1),
            (deletions / 3).atan() * (2 / math.pi),
        )
        return self.embed_rows(torch.cat(parts, dim=-1))
