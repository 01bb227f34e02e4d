"""The heavy atoms of a protein chain, from the table that tools/make_residue_table.py builds."""

from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np

from foldlens.arrays import Array
from foldlens.spec.residues import LETTERS

_LONGEST_BOND = 2.0


@cache
def _table() -> dict[str, Array]:
    with resources.files(__package__).joinpath("residues.npz").open("rb") as file:
        return dict(np.load(file))


@dataclass(frozen=True)
class Topology:
    """N residues and their A heavy atoms, in the order of the Chemical Component Dictionary."""

    kinds: Array  # [N], index into LETTERS
    token: Array  # [A]
    slot: Array  # [A], position within the residue

    @classmethod
    def of(cls, sequence: str) -> "Topology":
        kinds = np.array([LETTERS.index(letter) for letter in sequence])
        names = _table()["names"][kinds]
        present = names != ""
        present[:-1] &= names[:-1] != "OXT"
        return cls(kinds, *np.nonzero(present))

    def _per_atom(self, column: str) -> Array:
        return _table()[column][self.kinds[self.token], self.slot]

    @property
    def names(self) -> Array:
        return self._per_atom("names")

    @property
    def elements(self) -> Array:
        return self._per_atom("elements")

    @property
    def charges(self) -> Array:
        return self._per_atom("charges")

    @property
    def alpha_atoms(self) -> Array:
        """[N], the index of each residue's CA."""
        return np.flatnonzero(self.names == "CA")

    @property
    def beta_atoms(self) -> Array:
        """[N], the index of each residue's CB, or of glycine's CA."""
        beta, is_beta = self.alpha_atoms, self.names == "CB"
        beta[self.token[is_beta]] = np.flatnonzero(is_beta)
        return beta

    @property
    def bonds(self) -> Array:
        """[K, 2] pairs of atoms: those that touch within a residue, then the peptide bonds."""
        points, names = self._per_atom("conformers")[:, 0], self.names
        pairs = []
        for offset in range(1, self.slot.max() + 1):
            close = np.linalg.norm(points[offset:] - points[:-offset], axis=1) < _LONGEST_BOND
            first = np.flatnonzero(close & (self.token[offset:] == self.token[:-offset]))
            pairs.append(np.column_stack([first, first + offset]))
        peptides = np.flatnonzero(names == "C")[:-1], np.flatnonzero(names == "N")[1:]
        return np.concatenate([*pairs, np.column_stack(peptides)])

    def draw_conformers(self, random: np.random.Generator) -> Array:
        """[A, 3]: a conformer from the table for each residue, centred on the origin."""
        conformers = _table()["conformers"]
        drawn = random.integers(conformers.shape[2], size=len(self.kinds))
        return conformers[self.kinds[self.token], self.slot, drawn[self.token]]
