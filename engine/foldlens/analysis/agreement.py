"""Measures of section 4.16 that need no superposition. None stands for undefined."""

from __future__ import annotations

import numpy as np

from foldlens.analysis.distances import above_diagonal, long_range_contacts, separations
from foldlens.arrays import Array

_LDDT_RADIUS, _LDDT_THRESHOLDS = 15.0, (0.5, 1.0, 2.0, 4.0)


def residue_lddt(distances: Array, true: Array, least_separation: int = 1) -> Array:
    """[N] from two matrices [N, N]; NaN for a residue with no partner."""
    residue, partner = np.nonzero(
        (true < _LDDT_RADIUS) & (separations(len(true)) >= least_separation)
    )
    errors = np.abs(distances[residue, partner] - true[residue, partner])
    kept = np.mean([errors <= threshold for threshold in _LDDT_THRESHOLDS], axis=0)
    partners = np.bincount(residue, minlength=len(true))
    return np.bincount(residue, kept, len(true)) / np.where(partners, partners, np.nan)


def lddt(distances: Array, true: Array, least_separation: int = 1) -> float | None:
    """The mean over the residues that have partners."""
    scores = residue_lddt(distances, true, least_separation)
    return None if np.isnan(scores).all() else float(np.nanmean(scores))


def r_squared(distances: Array, true: Array) -> float:
    pairs = above_diagonal(len(true))
    return float(1 - np.square(distances[pairs] - true[pairs]).mean() / true[pairs].var())


def radius_of_gyration(points: Array) -> float:
    return float(np.sqrt(points.var(axis=0).sum()))


def contact_jaccard(distances: Array, true: Array) -> float | None:
    found, expected = long_range_contacts(distances), long_range_contacts(true)
    either = np.count_nonzero(found | expected)
    return float(np.count_nonzero(found & expected) / either) if either else None
