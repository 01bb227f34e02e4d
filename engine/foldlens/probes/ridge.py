"""Ridge regression from sums, so that no protein's activations are kept."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from foldlens.arrays import Array

PENALTIES = 10.0 ** np.arange(-8, 4.5, 0.5)


@dataclass(frozen=True)
class RidgeFit:
    coefficients: Array  # [D]
    penalty: float
    held_out_error: float  # root mean square, with every protein weighted equally


def fit_ridge(moments: Array, proteins: Array, penalty: float | None) -> RidgeFit:
    """Minimise the mean over proteins of the mean squared error, plus penalty |coefficients|^2.

    moments [K, D + 1, D + 1] holds, for each of K folds, the sum over its `proteins` [K] of their
    mean (x, y) outer (x, y). Without a `penalty`, the one with the least held-out error is taken.
    """
    penalties = PENALTIES if penalty is None else np.array([penalty])
    total, count = moments.sum(axis=0), proteins.sum()
    errors = np.zeros(len(penalties))
    for fold, held_out in zip(moments, proteins, strict=True):
        coefficients = _solve((total - fold) / (count - held_out), penalties)
        residuals = np.column_stack([coefficients, -np.ones(len(penalties))])
        errors += ((residuals @ fold) * residuals).sum(axis=1) / count
    best = int(errors.argmin())
    coefficients = _solve(total / count, penalties)[best]
    return RidgeFit(coefficients, float(penalties[best]), float(np.sqrt(max(errors[best], 0))))


def _solve(moments: Array, penalties: Array) -> Array:
    """[penalties, D]."""
    values, vectors = np.linalg.eigh(moments[:-1, :-1])
    return (moments[:-1, -1] @ vectors) / (values.clip(min=0) + penalties[:, None]) @ vectors.T
