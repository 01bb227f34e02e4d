"""The results of one condition: N residues, read at S sites."""

from dataclasses import dataclass
from typing import Optional

import numpy as np

from foldlens.analysis.backbone import BACKBONE_ATOMS
from foldlens.arrays import Array

MSA, NO_MSA, PATCHED, ZERO_ANCHORS = "msa", "no_msa", "patched", "zero_anchors"
PROBE, DIFFUSION, DISTOGRAM = "probe", "diffusion", "distogram"

_TITLES = {MSA: "full MSA", NO_MSA: "no MSA"}


def condition_title(name: str) -> str:
    return _TITLES.get(name, name.replace("_", " "))


@dataclass(frozen=True)
class Scores:
    """Section 4.16, against the run's own final prediction except for `tm_reference`."""

    tm: float
    tm_reference: Optional[float]
    lddt: Optional[float]
    lddt_long: Optional[float]
    r2: float
    rg_ratio: float
    contact_jaccard: Optional[float]

    @property
    def judging_tm(self) -> float:
        """Against the reference if there is one."""
        return self.tm if self.tm_reference is None else self.tm_reference


@dataclass(frozen=True)
class Trajectory:
    """One readout of a pass. Coordinates are superposed on the run's final prediction."""

    sites: tuple[str, ...]
    scores: tuple[Scores, ...]
    distances: Array  # [S, N (N - 1) / 2], as decoded
    raw: Array  # [S, N, 3], unrefined; what the scores describe
    backbone: Array  # [S, N, 4, 3], for display
    secondary: Array  # [S, N]


@dataclass(frozen=True)
class Prediction:
    """The A heavy atoms that the diffusion module gives at the end of the pass."""

    scores: Scores
    positions: Array  # [A, 3]
    atom_names: Array  # [A]
    atom_tokens: Array  # [A]
    bonds: Array  # [K, 2]
    secondary: Array  # [N]

    @property
    def backbone(self) -> Array:
        """[N, 4, 3]."""
        return np.stack([self.positions[self.atom_names == name] for name in BACKBONE_ATOMS], 1)

    @property
    def alpha(self) -> Array:
        """[N, 3]."""
        return self.positions[self.atom_names == "CA"]

    @property
    def beta(self) -> Array:
        """[N, 3], with the alpha carbon where there is no beta."""
        beta, is_beta = self.alpha, self.atom_names == "CB"
        beta[self.atom_tokens[is_beta]] = self.positions[is_beta]
        return beta


@dataclass(frozen=True)
class Condition:
    name: str
    readouts: dict[str, Trajectory]
    prediction: Optional[Prediction]  # absent only while the diffusion module is still at work
    anchors: Optional[tuple[int, ...]] = None  # tokens, for a patched condition

    @property
    def final(self) -> Prediction:
        """The prediction of a finished condition."""
        assert self.prediction is not None
        return self.prediction
