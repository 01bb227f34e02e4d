"""Algorithm 7: attention among atoms that lie close in the sequence."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from foldlens.network.adaptive import (
    AdaptiveNorm,
    ConditionedTransition,
    Modulation,
    TransitionSteering,
)
from foldlens.network.features import KEYS, QUERIES
from foldlens.network.layers import GatedAttention, Linear, Stack, attend, scale_only_norm
from foldlens.network.sizes import AtomStack


def take(values: Tensor, index: Tensor) -> Tensor:
    """values[b, index[b, ...]] for each example b. Either may have a batch of one."""
    if len(index) == 1:
        return values.index_select(1, index.flatten()).unflatten(1, index.shape[1:])
    example = torch.arange(len(values), device=values.device)
    return values[example.view(-1, *[1] * (index.dim() - 1)), index]


@dataclass(frozen=True)
class Windows:
    """The keys of each run of QUERIES atoms. Windows at the ends are shifted inwards."""

    keys: Tensor  # [B, W, KEYS], indices of atoms
    mask: Tensor  # [B, A, 1]

    @classmethod
    def over(cls, mask: Tensor) -> "Windows":
        centres = torch.arange(QUERIES // 2, mask.shape[1], QUERIES, device=mask.device)
        first = torch.minimum(centres - KEYS // 2, mask.sum(1, keepdim=True) - KEYS).clamp(min=0)
        return cls(first[..., None] + torch.arange(KEYS, device=mask.device), mask[..., None])

    def of_queries(self, values: Tensor) -> Tensor:
        """[B, A, ...] to [B, W, QUERIES, 1, ...]."""
        return values.unflatten(1, (-1, QUERIES, 1))

    def of_keys(self, values: Tensor) -> Tensor:
        """[B, A, ...] to [B, W, 1, KEYS, ...]."""
        return take(values, self.keys[:, :, None])


class AtomSteering(NamedTuple):
    """All that one block needs besides the activations."""

    query: Modulation
    key: Modulation
    bias: Tensor  # [B, W, H, QUERIES, KEYS]
    gate: Tensor
    transition: TransitionSteering


class AtomBlock(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query_norm = AdaptiveNorm(width, width)
        self.key_norm = AdaptiveNorm(width, width)
        self.attention = GatedAttention(width)
        self.gate = Linear(width, width, bias=True)
        self.transition = ConditionedTransition(width, width)

    def steering(self, conditioning: Tensor, bias: Tensor, windows: Windows) -> AtomSteering:
        # With fewer than KEYS atoms a window holds padding. DeepMind's code attends to it, with
        # keys and values of zero, so the padding is zeroed here and not masked.
        key = Modulation(*(part * windows.mask for part in self.key_norm(conditioning)))
        return AtomSteering(
            self.query_norm(conditioning),
            key,
            bias,
            self.gate(conditioning).sigmoid(),
            self.transition.steering(conditioning),
        )

    def forward(self, atoms: Tensor, steering: AtomSteering, windows: Windows) -> Tensor:
        queries, keys = steering.query.normalise(atoms), steering.key.normalise(atoms)
        attended = attend(
            self.attention.query(queries).reshape(-1, QUERIES, atoms.shape[-1]),
            take(self.attention.key(keys), windows.keys).flatten(0, 1),
            take(self.attention.value(keys), windows.keys).flatten(0, 1),
            steering.bias.expand(len(atoms), -1, -1, -1, -1).flatten(0, 1),
        )
        update = self.attention.gated_output(queries, attended.reshape(atoms.shape))
        atoms = atoms + steering.gate * update
        return atoms + self.transition(atoms, steering.transition)


class AtomTransformer(nn.Module):
    def __init__(self, sizes: AtomStack) -> None:
        super().__init__()
        self.pair_norm = scale_only_norm(sizes.pair_width)
        self.pair_bias = Linear(sizes.pair_width, sizes.blocks * sizes.heads)
        self.blocks = Stack(sizes.blocks, lambda: AtomBlock(sizes.width))

    def steering(self, conditioning: Tensor, pair: Tensor, windows: Windows) -> list[AtomSteering]:
        """conditioning [B, A, width], pair [B, W, QUERIES, KEYS, pair width]."""
        biases = self.pair_bias(self.pair_norm(pair)).movedim(-1, 2).chunk(len(self.blocks), dim=2)
        return [
            block.steering(conditioning, bias.contiguous(), windows)
            for block, bias in zip(self.blocks, biases, strict=True)
        ]

    def forward(self, atoms: Tensor, steering: list[AtomSteering], windows: Windows) -> Tensor:
        for block, block_steering in zip(self.blocks, steering, strict=True):
            atoms = block(atoms, block_steering, windows)
        return atoms
