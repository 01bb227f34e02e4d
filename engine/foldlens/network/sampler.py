"""Algorithms 18 and 19: from noise to coordinates."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from torch import Tensor

from foldlens.network.diffusion import DATA_SCALE, Conditioning, Denoiser

_HIGHEST, _LOWEST, _POWER = 160.0, 0.0004, 7
_CHURN, _CHURN_ABOVE, _NOISE_SCALE, _STEP_SCALE = 0.8, 1.0, 1.003, 1.5


@dataclass(frozen=True)
class Noise:
    """Every random number of a sampling, drawn beforehand so that conditions can share them.

    A batch of one is shared by all examples.
    """

    start: Tensor  # [B, A, 3], standard normal
    added: Tensor  # [steps, B, A, 3], standard normal
    rotations: Tensor  # [steps, B, 3, 3]
    shifts: Tensor  # [steps, B, 1, 3], standard normal


def noise_levels(steps: int) -> list[float]:
    """The steps + 1 levels, in angstroms, that the sampler passes through."""
    high, low = _HIGHEST ** (1 / _POWER), _LOWEST ** (1 / _POWER)
    return [DATA_SCALE * (high + i / steps * (low - high)) ** _POWER for i in range(steps + 1)]


def sample_steps(denoiser: Denoiser, conditioning: Conditioning, noise: Noise) -> Iterator[Tensor]:
    """Yields the positions [B, A, 3] after each step. The last is the prediction."""
    mask = conditioning.windows.mask
    levels = noise_levels(len(noise.added))
    positions = levels[0] * noise.start
    for step, (level, next_level) in enumerate(itertools.pairwise(levels)):
        centre = (positions * mask).sum(1, keepdim=True) / mask.sum(1, keepdim=True)
        positions = ((positions - centre) @ noise.rotations[step] + noise.shifts[step]) * mask
        raised = level * (1 + _CHURN) if next_level > _CHURN_ABOVE else level
        noisy = positions + _NOISE_SCALE * math.sqrt(raised**2 - level**2) * noise.added[step]
        clean = denoiser(noisy, noisy.new_full((1,), raised), conditioning)
        positions = noisy + _STEP_SCALE * (next_level - raised) / raised * (noisy - clean)
        yield positions
