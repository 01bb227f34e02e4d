"""A structure matched to the query's residues."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from foldlens.analysis.sequence_match import match_sequences
from foldlens.arrays import Array
from foldlens.spec.errors import FoldlensError
from foldlens.spec.limits import FEWEST_RESIDUES
from foldlens.spec.requests import Structure
from foldlens.spec.residues import sequence_of

BREAK_BEYOND = 4.5
"""Consecutive alpha carbons farther apart than this, in angstroms, are not bonded."""

_LEAST_IDENTITY, _LEAST_OVERLAP, _CONVINCING_OVERLAP = 0.8, 0.5, 20


@dataclass(frozen=True)
class Reference:
    structure: Structure  # one chain
    matched: tuple[int, ...]  # [N]: each token's index in the structure, or -1

    @property
    def alpha(self) -> Array:
        """[N, 3], NaN where unmatched."""
        return self._by_token(self.structure.alpha)

    @property
    def beta(self) -> Array:
        return self._by_token(self.structure.beta)

    def _by_token(self, points: tuple[tuple[float, ...], ...]) -> Array:
        return np.array([*points, (np.nan,) * 3])[list(self.matched)]

    def describe(self, sequence: str) -> str:
        residues = self.structure.residues
        pairs = [(a, residues[i].letter) for a, i in zip(sequence, self.matched) if i >= 0]
        chain = f"chain {residues[0].chain} of " if residues[0].chain else ""
        return (
            f"The reference, {chain}{self.structure.name}, covers {len(pairs)} of "
            f"{len(sequence)} residues and differs at {sum(a != b for a, b in pairs)}."
        )


def match_reference(structure: Structure, sequence: str) -> Reference:
    """The chain with the most identical residues, the first if they tie, matched by sequence."""
    best, most_identical, best_identity = None, 0, 0.0
    for chain in _chains(structure):
        other = sequence_of(chain.residues)
        steps = np.linalg.norm(np.diff(chain.alpha, axis=0), axis=1)
        matched = match_sequences(sequence, other, np.append(False, steps > BREAK_BEYOND))
        same = [letter == other[index] for letter, index in zip(sequence, matched) if index >= 0]
        shorter = min(len(sequence), len(other))
        needed = max(_LEAST_OVERLAP * shorter, min(len(sequence) / 2, _CONVINCING_OVERLAP))
        if len(same) >= max(needed, FEWEST_RESIDUES) and sum(same) > most_identical:
            best = Reference(chain, tuple(matched.tolist()))
            most_identical, best_identity = sum(same), sum(same) / len(same)
    if best is None or best_identity < _LEAST_IDENTITY:
        raise FoldlensError(
            f"{structure.name} is another protein: no chain is {_LEAST_IDENTITY:.0%} identical to "
            "the query over half of the shorter one; use a structure of the query's protein."
        )
    return best


def _chains(structure: Structure) -> list[Structure]:
    chains = groupby(range(len(structure.residues)), key=lambda i: structure.residues[i].chain)
    return [structure.subset(list(members)) for _, members in chains]
