"""Sections 4.16 and 4.18: from decoded distances or atoms to scored, drawable structures."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from foldlens.analysis import agreement
from foldlens.analysis.backbone import BACKBONE_ATOMS, build_backbone
from foldlens.analysis.distances import LONG_RANGE, above_diagonal, distance_matrix, expanded
from foldlens.analysis.embedding import classical_mds
from foldlens.analysis.refinement import refine
from foldlens.analysis.secondary import secondary_structure
from foldlens.analysis.superposition import superpose, superpose_either_hand
from foldlens.arrays import Array
from foldlens.inputs.chemistry import Topology
from foldlens.runs.conditions import Prediction, Scores, Trajectory
from foldlens.runs.reference import Reference

_thread_pools = cache(ThreadpoolController)


@dataclass(frozen=True)
class Yardstick:
    """The final prediction that a run is measured against, and the user's reference."""

    topology: Topology
    positions: Array  # [A, 3]
    reference: Reference | None

    def from_distances(
        self, decoded: Mapping[str, Array], tick: Callable[[], None], beta: bool = False
    ) -> Trajectory:
        """Reconstruct each site from its condensed distances, between alpha or `beta` carbons."""
        traces, refined = [], []
        # The matrices are small, and BLAS threads would only contend with PyTorch's.
        with _thread_pools().limit(limits=1, user_api="blas"):
            for matrix in map(expanded, decoded.values()):
                traces.append(classical_mds(matrix))
                refined.append(refine(traces[-1], matrix))
                tick()
            raw, tm = superpose_either_hand(np.stack(traces), self._final(beta))
            shown, _ = superpose_either_hand(np.stack(refined), self._final())
            distances = np.stack(list(decoded.values()))
            scores = self._scores(raw, tm, distances, beta)
            return _trajectory(tuple(decoded), scores, distances, raw, build_backbone(shown))

    def from_atoms(self, sites: Sequence[str], positions: Array) -> Trajectory:
        """Diffusion readouts [S, A, 3]. They have a hand of their own, and are never mirrored."""
        placed, distances, scores = self._placed(positions)
        names = self.topology.names
        backbone = np.stack([placed[:, names == name] for name in BACKBONE_ATOMS], axis=2)
        return _trajectory(tuple(sites), scores, distances, backbone[:, :, 1], backbone)

    def prediction(self, positions: Array) -> Prediction:
        (placed,), _, (scores,) = self._placed(positions[None])
        return Prediction(
            scores,
            placed.astype(np.float32),
            self.topology.names,
            self.topology.token,
            self.topology.bonds,
            secondary_structure(placed[self.topology.alpha_atoms]),
        )

    def _final(self, beta: bool = False) -> Array:
        return self.positions[self.topology.beta_atoms if beta else self.topology.alpha_atoms]

    def _placed(self, positions: Array) -> tuple[Array, Array, tuple[Scores, ...]]:
        alpha = positions[:, self.topology.alpha_atoms]
        fit, pairs = superpose(alpha, self._final()), above_diagonal(alpha.shape[1])
        distances = np.stack([distance_matrix(trace)[pairs] for trace in alpha])
        return fit.apply(positions), distances, self._scores(alpha, fit.scores, distances)

    def _scores(
        self, traces: Array, tm: Array, decoded: Array, beta: bool = False
    ) -> tuple[Scores, ...]:
        final = self._final(beta)
        true, radius = distance_matrix(final), agreement.radius_of_gyration(final)
        against_reference: Sequence[float | None] = [None] * len(traces)
        if self.reference:
            target = self.reference.beta if beta else self.reference.alpha
            matched = ~np.isnan(target[:, 0])
            fit = superpose(traces[:, matched], target[matched], length=len(final))
            against_reference = fit.scores.tolist()
        return tuple(
            Scores(
                tm=float(score),
                tm_reference=reference_score,
                lddt=agreement.lddt(distances, true),
                lddt_long=agreement.lddt(distances, true, LONG_RANGE),
                r2=agreement.r_squared(distances, true),
                rg_ratio=agreement.radius_of_gyration(trace) / radius,
                contact_jaccard=agreement.contact_jaccard(distance_matrix(trace), true),
            )
            for trace, score, reference_score, distances in zip(
                traces, tm, against_reference, map(expanded, decoded), strict=True
            )
        )


def _trajectory(
    sites: tuple[str, ...],
    scores: tuple[Scores, ...],
    distances: Array,
    raw: Array,
    backbone: Array,
) -> Trajectory:
    return Trajectory(
        sites,
        scores,
        distances.clip(max=np.finfo(np.float16).max).astype(np.float16),
        raw.astype(np.float32),
        backbone.astype(np.float32),
        np.stack([secondary_structure(trace) for trace in backbone[:, :, 1]]),
    )
