"""Distance matrices, and the condensed form in which runs store them."""

import numpy as np

from foldlens.arrays import Array

CONTACT = 8.0
LONG_RANGE = 24
"""Residues this far apart in the sequence, or farther, are a long-range pair."""


def distance_matrix(points: Array) -> Array:
    """[N, N] from [N, 3]."""
    centred = points.astype(float) - points.mean(axis=0)
    squares = np.square(centred).sum(axis=1)
    matrix = np.sqrt((squares[:, None] + squares - 2 * centred @ centred.T).clip(min=0))
    np.fill_diagonal(matrix, 0)
    return matrix


def separations(length: int) -> Array:
    """[N, N]: how far apart in the sequence."""
    index = np.arange(length, dtype=np.int16)
    return np.abs(index[:, None] - index)


def long_range_contacts(distances: Array) -> Array:
    """[N, N] of bool."""
    return (distances < CONTACT) & (separations(len(distances)) >= LONG_RANGE)


def above_diagonal(length: int) -> Array:
    """[N, N] of bool. Indexing a matrix with it gives the condensed form: i < j, row by row."""
    return ~np.tri(length, dtype=bool)


def expanded(condensed: Array) -> Array:
    """The symmetric matrix [N, N] whose condensed form is [N (N - 1) / 2]."""
    length = int(np.sqrt(2 * len(condensed))) + 1
    matrix = np.zeros((length, length))
    matrix[above_diagonal(length)] = condensed
    return matrix + matrix.T
