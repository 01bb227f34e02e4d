"""Layers that a conditioning vector steers, with the steering computed apart from its use.

For atoms the conditioning is the same at every step of the sampler, so it is computed once.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from foldlens.network.layers import Linear, SwiGlu, scale_only_norm

_EXPANSION = 2


class Modulation(NamedTuple):
    scale: Tensor
    shift: Tensor

    def normalise(self, x: Tensor) -> Tensor:
        return torch.addcmul(self.shift, self.scale, functional.layer_norm(x, x.shape[-1:]))


class AdaptiveNorm(nn.Module):
    """Algorithm 26: sigmoid(W s) * LayerNorm(x) + W' s, for normalised conditioning s."""

    def __init__(self, width: int, conditioning_width: int) -> None:
        super().__init__()
        self.norm = scale_only_norm(conditioning_width)
        self.scale = Linear(conditioning_width, width, bias=True)
        self.shift = Linear(conditioning_width, width)

    def forward(self, conditioning: Tensor) -> Modulation:
        conditioning = self.norm(conditioning)
        return Modulation(self.scale(conditioning).sigmoid(), self.shift(conditioning))


class TransitionSteering(NamedTuple):
    modulation: Modulation
    gate: Tensor


class ConditionedTransition(nn.Module):
    """Algorithm 25."""

    def __init__(self, width: int, conditioning_width: int) -> None:
        super().__init__()
        self.norm = AdaptiveNorm(width, conditioning_width)
        self.layers = SwiGlu(width, _EXPANSION)
        self.gate = Linear(conditioning_width, width, bias=True)

    def steering(self, conditioning: Tensor) -> TransitionSteering:
        return TransitionSteering(self.norm(conditioning), self.gate(conditioning).sigmoid())

    def forward(self, x: Tensor, steering: TransitionSteering) -> Tensor:
        return steering.gate * self.layers(steering.modulation.normalise(x))
