"""An alignment in the query's columns, and what can be said of each column."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldlens.arrays import Array
from foldlens.spec.residues import LETTERS

UNKNOWN, GAP = LETTERS.index("X"), len(LETTERS)


@dataclass(frozen=True)
class Alignment:
    """S rows by N columns. The query is row 0."""

    rows: Array  # [S, N] classes: LETTERS, then GAP
    deletions: Array  # [S, N]; how many residues each row inserts just before each column

    @property
    def query(self) -> str:
        return "".join(LETTERS[kind] for kind in self.rows[0])

    @property
    def depth(self) -> int:
        return len(self.rows)

    @property
    def has_homologs(self) -> bool:
        """False if every row only repeats the query, whole or in part."""
        return bool(((self.rows != self.rows[0]) & (self.rows != GAP)).any())

    def query_only(self) -> "Alignment":
        return Alignment(self.rows[:1], self.deletions[:1])

    @cached_property
    def counts(self) -> Array:
        """[N, GAP + 1]: how often each class stands in each column."""
        return np.stack([np.bincount(column, minlength=GAP + 1) for column in self.rows.T])

    def coverage(self) -> Array:
        """[N]: the share of rows with a residue in each column."""
        return 1 - self.counts[:, GAP] / self.depth

    def entropy(self) -> Array:
        """[N], in bits, of the twenty amino acids in each column. Gaps are not counted."""
        counts = self.counts[:, :UNKNOWN]
        shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
        entropy = -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)
        return np.where(counts.any(axis=1), entropy, np.log2(UNKNOWN))
