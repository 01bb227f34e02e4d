"""The distogram head, and the confidence head of Algorithm 31."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from foldlens.network.atom_transformer import take
from foldlens.network.features import Features
from foldlens.network.layers import Linear, Stack
from foldlens.network.pairformer import PairformerBlock
from foldlens.network.sizes import SLOTS_PER_TOKEN, Sizes
from foldlens.network.trunk import State

DISTOGRAM_BINS, FIRST_EDGE, LAST_EDGE = 64, 2.3125, 21.6875
"""The first and last bins are open; the edges between are evenly spaced, in angstroms."""

_ERROR_BINS, _ERROR_BIN_WIDTH, _LDDT_BINS = 64, 0.5, 50
_DISTANCE_BINS, _NEAREST, _FARTHEST = 39, 3.25, 50.75


class DistogramHead(nn.Module):
    def __init__(self, pair_width: int) -> None:
        super().__init__()
        self.half_logits = Linear(pair_width, DISTOGRAM_BINS)

    def forward(self, pair: Tensor) -> Tensor:
        """Logits [B, N, N, bins] of the distance between beta carbons."""
        half = self.half_logits(pair)
        return half + half.transpose(1, 2)


@dataclass(frozen=True)
class Confidence:
    lddt: Tensor  # [B, A], pLDDT from 0 to 100
    resolved: Tensor  # [B, A], the chance that an experiment would show the atom
    aligned_error: Tensor  # [B, N, N], PAE in angstroms
    distance_error: Tensor  # [B, N, N], PDE in angstroms


class Logits(nn.Module):
    def __init__(self, width: int, bins: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.linear = Linear(width, bins)

    def forward(self, x: Tensor) -> Tensor:
        return self.linear(self.norm(x)).float()


class ConfidenceHead(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        pair, single = sizes.pair.width, sizes.single.width
        self.pair_from_row = Linear(sizes.target_width, pair)
        self.pair_from_column = Linear(sizes.target_width, pair)
        self.pair_from_distance = Linear(_DISTANCE_BINS, pair)
        self.blocks = Stack(
            sizes.confidence_pair.blocks,
            lambda: PairformerBlock(sizes.confidence_pair, sizes.confidence_single),
        )
        self.aligned_error = Logits(pair, _ERROR_BINS)
        self.half_distance_error = Logits(pair, _ERROR_BINS)
        self.lddt = Logits(single, SLOTS_PER_TOKEN * _LDDT_BINS)
        self.resolved = Logits(single, SLOTS_PER_TOKEN * 2)

    def forward(self, features: Features, state: State, positions: Tensor) -> Confidence:
        """Judge the predicted `positions` [B, A, 3]."""
        if state.single is None:
            raise ValueError("The confidence head needs the single track, which was skipped.")
        pair = state.pair + self.pair_from_row(state.target)[:, :, None]
        pair = pair + self.pair_from_column(state.target)[:, None]
        pair = pair + self.pair_from_distance(_binned(take(positions, features.tokens.beta_atom)))
        single = state.single
        for block in self.blocks:
            pair, single = block(pair, single, features.tokens.mask)

        def per_atom(logits: Tensor) -> Tensor:
            slots = logits.unflatten(-1, (SLOTS_PER_TOKEN, -1)).flatten(1, 2)
            return take(slots, features.atoms.token * SLOTS_PER_TOKEN + features.atoms.slot)

        half = self.half_distance_error(pair)
        return Confidence(
            lddt=_expected(per_atom(self.lddt(single)), 100 / _LDDT_BINS),
            resolved=per_atom(self.resolved(single)).softmax(-1)[..., 1],
            aligned_error=_expected(self.aligned_error(pair), _ERROR_BIN_WIDTH),
            distance_error=_expected(half + half.transpose(1, 2), _ERROR_BIN_WIDTH),
        )


def _binned(positions: Tensor) -> Tensor:
    """One-hot distances [B, N, N, bins]; all zero for those below the first bin."""
    squared = (positions[:, :, None] - positions[:, None]).square().sum(-1, keepdim=True)
    lower = torch.linspace(_NEAREST, _FARTHEST, _DISTANCE_BINS, device=positions.device).square()
    upper = torch.cat([lower[1:], lower.new_full((1,), torch.inf)])
    return ((squared > lower) & (squared < upper)).float()


def _expected(logits: Tensor, bin_width: float) -> Tensor:
    centres = (torch.arange(logits.shape[-1], device=logits.device) + 0.5) * bin_width
    return (logits.softmax(-1) * centres).sum(-1)
