"""Secondary structure for the cartoon, from alpha carbons alone. No score depends on it."""

import numpy as np

from foldlens.analysis.distances import distance_matrix, separations
from foldlens.arrays import Array

LOOP, HELIX, STRAND = "L", "H", "S"

# Distances from a residue to the second, third and fourth after it, as (ideal, tolerance).
_HELIX = ((5.5, 0.7), (5.2, 0.9), (6.2, 1.0))
_STRAND = ((6.7, 0.8), (10.0, 1.2))
_PAIRED_WITHIN = 5.7


def secondary_structure(trace: Array) -> Array:
    """[N] of LOOP, HELIX and STRAND. Helices must be right-handed, and strands paired."""
    length, distances = len(trace), distance_matrix(trace)

    def shaped(pattern: tuple[tuple[float, float], ...]) -> Array:
        """Whether the stretch that starts at each residue has all the pattern's distances."""
        span = len(pattern) + 1
        fits = np.ones(length - span, dtype=bool)
        for step, (ideal, tolerance) in enumerate(pattern, start=2):
            close = np.abs(distances.diagonal(step) - ideal) < tolerance
            fits &= np.convolve(close, np.ones(span - step + 1), "valid") == span - step + 1
        return fits

    steps = np.diff(trace, axis=0)
    right_handed = (np.cross(steps[:-3], steps[1:-2]) * steps[2:-1]).sum(axis=1) > 0
    helix = np.convolve(shaped(_HELIX) & right_handed, [0, 1, 1, 1, 0]) > 0
    extended = np.convolve(shaped(_STRAND), np.ones(4)) > 0
    rungs = (distances < _PAIRED_WITHIN) & (separations(length) > 2) & extended & extended[:, None]
    paired = rungs.sum(axis=1) > 0
    strand = np.convolve(paired[:-2] & extended[1:-1] & paired[2:], np.ones(3)) > 0
    return np.where(helix, HELIX, np.where(strand, STRAND, LOOP))
