"""The rigid motion that maximises the TM-score, with residues matched by position."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from foldlens.arrays import Array

MIRROR = np.array([1.0, 1.0, -1.0])

_SHORTEST_SEED, _SEED_HALVINGS = 4, 4
_SCREENING_ROUNDS, _FINALISTS, _FINAL_ROUNDS = 3, 6, 12


@dataclass(frozen=True)
class Fit:
    """One motion and its TM-score for each of S traces."""

    rotations: Array  # [S, 3, 3], applied on the right
    shifts: Array  # [S, 3]
    scores: Array  # [S]

    def apply(self, points: Array) -> Array:
        """Move [S, ..., 3]."""
        moved = points.reshape(len(points), -1, 3) @ self.rotations + self.shifts[:, None]
        return moved.reshape(points.shape)


def tm_scale(length: int) -> float:
    """d0, which TM-score holds at 0.5 for the shortest chains."""
    return max(0.5, 1.24 * float(np.cbrt(length - 15)) - 1.8)


def superpose(traces: Array, target: Array, length: int | None = None) -> Fit:
    """Fit each of traces [S, M, 3] to target [M, 3]. Scores are normalised by `length`, or M.

    Fits seeded on contiguous fragments are improved by reweighted least squares, whose every
    round raises the score, and the best few are followed to the end.
    """
    length = length or len(target)
    scale, target = tm_scale(length), target.astype(float)
    traces = traces.astype(float)
    products = _extended(traces)[..., :, None] * _extended(target)[:, None]
    products = products.reshape(len(traces), -1, 16)
    norms = (np.square(traces).sum(-1) + np.square(target).sum(-1))[:, None]

    def improve(weights: Array, rounds: int, scale: float) -> tuple[Array, Array, Array]:
        for _ in range(rounds):
            rotations, shifts = _weighted_fit(weights @ products)
            squares = norms + _residual_form(rotations, shifts) @ products.swapaxes(1, 2)
            terms = 1 / (1 + squares / scale**2)
            weights = np.square(terms)
        return rotations, shifts, terms

    *_, terms = improve(_fragments(len(target)), _SCREENING_ROUNDS, scale)
    finalists = np.argsort(-terms.sum(-1), axis=1, kind="stable")[:, :_FINALISTS, None]
    weights = np.square(np.take_along_axis(terms, finalists, axis=1))
    rotations, shifts, terms = improve(weights, _FINAL_ROUNDS, scale)
    scores = terms.sum(-1) / length
    best = np.arange(len(traces)), scores.argmax(axis=1)
    return Fit(rotations[best], shifts[best], scores[best].clip(max=1))


def superpose_either_hand(traces: Array, target: Array) -> tuple[Array, Array]:
    """Each trace or its mirror image, whichever scores higher, superposed; and the scores."""
    both = np.concatenate([traces, traces * MIRROR])
    fit = superpose(both, target)
    better = np.arange(len(traces)) + len(traces) * fit.scores.reshape(2, -1).argmax(axis=0)
    return fit.apply(both)[better], fit.scores[better]


def _extended(points: Array) -> Array:
    return np.concatenate([points, np.ones_like(points[..., :1])], axis=-1)


def _fragments(count: int) -> Array:
    """Weights [K, M] that pick the whole chain, its halves, quarters and so on, overlapping."""
    index, masks = np.arange(count), []
    for size in {max(count >> n, min(count, _SHORTEST_SEED)) for n in range(_SEED_HALVINGS + 1)}:
        starts = np.linspace(0, count - size, 2 * (count - size) // size + 1).round()[:, None]
        masks.append((index >= starts) & (index < starts + size))
    return np.concatenate(masks).astype(float)


def _weighted_fit(moments: Array) -> tuple[Array, Array]:
    """Kabsch's solution, from the weighted sums [..., 16] of (x, 1) outer (y, 1)."""
    moments = moments.reshape(*moments.shape[:-1], 4, 4) / moments[..., 15:, None]
    centre, target_centre = moments[..., :3, 3:], moments[..., 3:, :3]
    left, _, right = np.linalg.svd(moments[..., :3, :3] - centre * target_centre)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    rotations = left @ right
    return rotations, (target_centre - centre.swapaxes(-1, -2) @ rotations)[..., 0, :]


def _residual_form(rotations: Array, shifts: Array) -> Array:
    """Q [..., 16] such that |x R + t - y|^2 = |x|^2 + |y|^2 + Q . ((x, 1) outer (y, 1))."""
    form = np.empty((*shifts.shape[:-1], 4, 4))
    form[..., :3, :3] = -2 * rotations
    form[..., :3, 3:] = 2 * rotations @ shifts[..., None]
    form[..., 3, :3] = -2 * shifts
    form[..., 3, 3] = np.square(shifts).sum(-1)
    return form.reshape(*shifts.shape[:-1], 16)
