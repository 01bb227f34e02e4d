"""Separate random streams, so that two conditions differ only in the intervention."""

from enum import IntEnum

import numpy as np

from foldlens.arrays import Array


class Stream(IntEnum):
    """These numbers are part of what a seed means. Never change one."""

    CONFORMERS = 0
    ROWS = 1
    NOISE = 2
    ANCHORS = 3
    CONTROLS = 4
    CONFIRMATION = 5

    def generator(self, seed: int, *keys: int) -> np.random.Generator:
        return np.random.default_rng([seed, self.value, *keys])


def random_rotations(random: np.random.Generator, count: int) -> Array:
    """[count, 3, 3], uniform over all rotations: two Gaussian vectors, made into a frame."""
    first, second = random.standard_normal((2, count, 3))
    third = np.cross(first, second)
    frames = np.stack([first, np.cross(third, first), third], axis=1)
    return frames / np.linalg.norm(frames, axis=2, keepdims=True)
