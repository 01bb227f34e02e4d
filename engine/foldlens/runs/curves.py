"""A run's metrics by site, as lines to draw. The panel and the exported plots both draw these."""

from __future__ import annotations

from dataclasses import dataclass

from foldlens.runs.conditions import (
    DIFFUSION,
    DISTOGRAM,
    MSA,
    NO_MSA,
    PATCHED,
    PROBE,
    ZERO_ANCHORS,
    condition_title,
)
from foldlens.runs.run import Run
from foldlens.spec.sites import FINAL

# Okabe and Ito's colours, which stay apart for colour-blind readers, on light and dark grounds.
_COLOURS = {ZERO_ANCHORS: "#009e73", PATCHED: "#cc5fa0", NO_MSA: "#e69f00", MSA: "#1f8ad0"}
_CONTROL_COLOUR = "#999999"
_DASHES = {PROBE: (), DIFFUSION: (4.0, 2.0), DISTOGRAM: (1.0, 2.0)}


@dataclass(frozen=True)
class Curve:
    label: str
    colour: str
    dashes: tuple[float, ...]  # lengths on and off; solid if there are none
    points: tuple[tuple[int, float], ...]  # (index among the run's sites, value)
    final: float | None  # the prediction's value, which no line joins: it is another readout


def metrics_of(run: Run) -> dict[str, str]:
    """The title of each metric that this run has, by its column's name."""
    titles = {
        "tm": "TM-score against the prediction",
        "tm_reference": "TM-score against the reference",
        "lddt": "lDDT",
        "lddt_long": "Long-range lDDT",
        "r2": "R² of distances",
        "rg_ratio": "Radius of gyration ratio",
        "contact_jaccard": "Long-range contact Jaccard",
    }
    if not run.record.reference:
        del titles["tm_reference"]
    return titles


def curves(run: Run, metric: str) -> list[Curve]:
    """Controls come first, so that they are drawn underneath."""
    found = []
    named = [name for name in _COLOURS if name in run.conditions]
    for name in (*(name for name in run.conditions if name not in named), *named):
        final = run.scores(name, DIFFUSION).get(FINAL)
        for readout, trajectory in run.conditions[name].readouts.items():
            label = condition_title(name) if name in _COLOURS else "random sets"
            values = zip(trajectory.sites, (getattr(s, metric) for s in trajectory.scores))
            primary = readout == run.record.readout
            if not primary and name not in (MSA, NO_MSA, PATCHED):
                continue
            found.append(
                Curve(
                    label if primary else f"{label}, {readout}",
                    _COLOURS.get(name, _CONTROL_COLOUR),
                    () if primary else _DASHES[readout],
                    tuple((run.sites.index(site), v) for site, v in values if v is not None),
                    getattr(final, metric) if final and primary else None,
                )
            )
    return found


def site_ticks(run: Run, most: int) -> list[int]:
    """Indices of about `most` sites to label: A, round-numbered blocks, and the final one."""
    blocks = len(run.record.sites) - 2
    stride = next(step for step in (1, 2, 4, 8, 16, blocks) if blocks <= step * max(most - 2, 1))
    ticks = range(2, blocks + 2 - stride // 2, stride)
    return [0, *([1] if stride == 1 else []), *ticks[stride > 2 :], blocks + 2]
