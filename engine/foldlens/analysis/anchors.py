"""Section 4.5: ways to choose anchor residues. Each returns sorted tokens."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from foldlens.analysis.distances import distance_matrix, long_range_contacts
from foldlens.arrays import Array
from foldlens.spec.residues import stretches

Anchors = tuple[int, ...]

_LEAST_COVERAGE = 0.5


def by_contacts(alpha: Array, count: int, random: np.random.Generator) -> Anchors:
    """The residues of a trace [N, 3] with the most long-range contacts."""
    return _lowest(-long_range_contacts(distance_matrix(alpha)).sum(axis=1), count, random)


def by_conservation(
    entropy: Array, coverage: Array, count: int, random: np.random.Generator
) -> Anchors:
    """The columns of least entropy. Mostly empty ones come last, since theirs is low by default."""
    return _lowest(entropy + (coverage < _LEAST_COVERAGE) * (entropy.max() + 1), count, random)


def at_random(length: int, count: int, random: np.random.Generator) -> Anchors:
    return _lowest(np.zeros(length), count, random)


def is_contiguous(anchors: Sequence[int]) -> bool:
    return len(stretches(anchors)) == 1


def rivals(anchors: Anchors, length: int, sets: int, random: np.random.Generator) -> list[Anchors]:
    """Distinct other sets of the same size, contiguous if these are; fewer if no more exist."""
    count = len(anchors)
    if is_contiguous(anchors):
        starts = [s for s in random.permutation(length - count + 1).tolist() if s != anchors[0]]
        return [tuple(range(start, start + count)) for start in starts[:sets]]
    found = dict.fromkeys([anchors])
    while len(found) < min(sets + 1, math.comb(length, count)):
        found[at_random(length, count, random)] = None
    return list(found)[1:]


def _lowest(values: Array, count: int, random: np.random.Generator) -> Anchors:
    """Ties are broken at random, since their order in the chain would favour its start."""
    order = np.lexsort((random.permutation(len(values)), values))
    return tuple(sorted(order[:count].tolist()))
