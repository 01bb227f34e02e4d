"""Section 4.18: mend a reconstruction's local geometry, for display only."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.spatial.distance import pdist, squareform

from foldlens.arrays import Array

SPACING = 3.8

# The paper gives the terms but not these two strengths, in units where a pair weighs 1 / D^2.
_BOND_WEIGHT, _CLASH_WEIGHT = 2.0, 0.5
_MOST_ITERATIONS, _TOLERANCE = 300, 1e-4


def refine(trace: Array, distances: Array) -> Array:
    """Fit trace [N, 3] to distances [N, N], with neighbours held 3.8 apart and no clashes."""
    length = len(trace)
    targets = squareform(distances, checks=False)
    weights = 1 / np.square(targets.clip(min=SPACING))
    # Two springs on one pair are one spring, of their summed weight, at their weighted mean.
    bonds = _BOND_WEIGHT * squareform(np.eye(length, k=1), checks=False)
    targets = (weights * targets + bonds * SPACING) / (weights + bonds)
    weights = weights + bonds

    # L-BFGS takes several times fewer steps in variables that the springs' Laplacian whitens.
    springs = squareform(weights)
    factor = cholesky(np.diag(springs.sum(axis=1)) - springs + 1 / length)
    to_points = solve_triangular(factor, np.eye(length))

    def energy(variables: Array) -> tuple[float, Array]:
        points = to_points @ variables.reshape(-1, 3)
        found = pdist(points) + 1e-9
        strain, overlap = found - targets, np.minimum(found - SPACING, 0)
        pull, push = weights * strain, _CLASH_WEIGHT * overlap
        forces = squareform((pull + push) / found)
        gradient = 2 * (forces.sum(axis=1)[:, None] * points - forces @ points)
        return pull @ strain + push @ overlap, (to_points.T @ gradient).ravel()

    result = minimize(
        energy,
        (factor @ (trace - trace.mean(axis=0))).ravel(),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": _MOST_ITERATIONS, "ftol": _TOLERANCE},
    )
    return to_points @ result.x.reshape(-1, 3)
