"""Coordinates from distances."""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import floyd_warshall

from foldlens.arrays import Array


def classical_mds(distances: Array) -> Array:
    """[N, 3] from [N, N], up to a rigid motion and a reflection (section 4.16)."""
    squares = np.square(distances)
    means = squares.mean(axis=0)
    gram = (means[:, None] + means - means.mean() - squares) / 2
    values, vectors = eigh(gram, subset_by_index=(len(gram) - 3, len(gram) - 1))
    return vectors * np.sqrt(values.clip(min=0))


def completed(distances: Array, horizon: float) -> Array:
    """Fill in the distances known only to exceed `horizon`, marked infinite, by shortest paths.

    Neighbours in the sequence count as known, so that a path always exists.
    """
    known = distances.copy()
    chain = np.arange(len(known) - 1)
    known[chain, chain + 1] = known[chain, chain + 1].clip(max=horizon)
    paths = floyd_warshall(known, directed=False)
    return np.where(np.isfinite(distances), distances, paths.clip(min=horizon))
