"""A drawable backbone from alpha carbons alone."""

import numpy as np

from foldlens.arrays import Array

BACKBONE_ATOMS = ("N", "CA", "C", "O")

# Where a peptide's C, O and N lie: along its CA-CA axis as a share of the length, and across it in
# angstroms towards the oxygen.
_ALONG, _ACROSS = np.array([0.376, 0.435, 0.631]), np.array([0.527, 1.738, -0.384])

# The oxygen's direction is a mix of four vectors (rows), each weighted by 1 and by the cosines of
# the two neighbouring CA angles (columns). Fitted by least squares to 60 experimental chains.
_MIX = np.array(
    [[0.61, -1.80, 0.11], [0.42, -0.34, -0.57], [-0.20, 1.33, 0.13], [0.39, -0.11, 0.36]]
)


def build_backbone(traces: Array) -> Array:
    """[S, N, 4, 3] with planar trans peptides, from traces [S, N, 3], which do not move."""
    # Each end gains a residue, by repeating the step before last, so that it has a peptide too.
    steps = np.pad(np.diff(traces, axis=1), [(0, 0), (2, 2), (0, 0)], mode="reflect")
    directions = _unit(steps)
    before, axis, after = directions[:, :-2], directions[:, 1:-1], directions[:, 2:]
    cosines = [(neighbour * axis).sum(-1, keepdims=True) for neighbour in (before, after)]
    before, after = before - cosines[0] * axis, after - cosines[1] * axis
    vectors = np.stack([before, after, np.cross(axis, before), np.cross(axis, after)], axis=-2)
    weights = np.concatenate([np.ones_like(cosines[0]), *cosines], axis=-1) @ _MIX.T
    across = _unit((weights[..., None] * vectors).sum(axis=-2))

    steps = steps[:, 1:-1]
    starts = np.concatenate([traces[:, :1] - steps[:, :1], traces], axis=1)
    carbon, oxygen, nitrogen = (starts + a * steps + b * across for a, b in zip(_ALONG, _ACROSS))
    return np.stack([nitrogen[:, :-1], traces, carbon[:, 1:], oxygen[:, 1:]], axis=2)


def _unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
