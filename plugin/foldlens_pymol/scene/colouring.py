"""What each residue's colour measures, and against what."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Optional

import numpy as np

from foldlens.analysis.agreement import residue_lddt
from foldlens.analysis.distances import distance_matrix
from foldlens.analysis.superposition import Fit, superpose
from foldlens.arrays import Array
from foldlens.runs.figure_requests import Swatch
from foldlens.runs.reference import Reference
from foldlens.runs.run import Run
from foldlens.spec.errors import FoldlensError

DEVIATION, LDDT = "deviation", "lddt"

BAND_COLOURS = ("#0053d6", "#65cbf3", "#ffdb13", "#ff7d45", "#999999")
"""The paper's four, best first, then grey for residues with nothing to be measured against."""

_FEWEST_TO_FIT = 3


@dataclass(frozen=True)
class _Scale:
    title: str
    edges: tuple[float, ...]
    labels: tuple[str, ...]


_SCALES = {
    DEVIATION: _Scale("Cα distance from", (1, 2, 4), ("≤ 1 Å", "1–2 Å", "2–4 Å", "> 4 Å")),
    LDDT: _Scale("Cα lDDT against", (0.9, 0.7, 0.5), ("≥ 0.9", "0.7–0.9", "0.5–0.7", "< 0.5")),
}


@dataclass(frozen=True)
class Colouring:
    measure: str = DEVIATION
    against: Optional[Reference] = None  # the run's own prediction, if there is none
    fit: Optional[tuple[int, ...]] = None  # the tokens to superpose on, if not all

    def __post_init__(self) -> None:
        if self.measure not in _SCALES:
            raise FoldlensError(f"There is no measure {self.measure!r}; use deviation or lddt.")
        if self.fit is not None:
            matched = [t for t in self.fit if not self.against or self.against.matched[t] >= 0]
            if len(matched) < _FEWEST_TO_FIT:
                raise FoldlensError("A superposition needs three matched residues; select more.")

    def target(self, run: Run) -> Array:
        """[N, 3], NaN where unmatched."""
        return self.against.alpha if self.against else run.standard.alpha

    def place(self, run: Run, traces: Array) -> tuple[Fit, Array]:
        """The superposition of traces [S, N, 3] as drawn, and each residue's value [S, N]."""
        target = self.target(run)
        fitted = matched = ~np.isnan(target[:, 0])
        if self.fit is not None:
            fitted = matched & np.isin(np.arange(len(target)), self.fit)
        fit = superpose(traces[:, fitted], target[fitted], length=len(target))
        if self.measure == DEVIATION:
            return fit, np.linalg.norm(fit.apply(traces) - target, axis=-1)
        true = np.full((len(target), len(target)), np.inf)
        true[np.ix_(matched, matched)] = distance_matrix(target[matched])
        return fit, np.stack([residue_lddt(distance_matrix(trace), true) for trace in traces])

    def bands(self, values: Array) -> Array:
        """Indices into BAND_COLOURS."""
        bands = np.digitize(values, _SCALES[self.measure].edges, right=self.measure == DEVIATION)
        return np.where(np.isnan(values), len(BAND_COLOURS) - 1, bands)

    def title(self, run: Run) -> str:
        record = run.record
        target = f"the reference {self.against.structure.name}" if self.against else None
        title = f"{_SCALES[self.measure].title} {target or record.standard_title}"
        return title + (f", superposed on {len(self.fit)} residues" if self.fit else "")

    def swatches(self) -> tuple[Swatch, ...]:
        unmatched = ["unmatched"] * bool(self.against and -1 in self.against.matched)
        return tuple(map(Swatch, BAND_COLOURS, (*_SCALES[self.measure].labels, *unmatched)))
