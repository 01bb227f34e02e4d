"""One readout of one condition, made ready to draw: placed, coloured and titled."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from foldlens.arrays import Array
from foldlens.runs.conditions import DIFFUSION, Condition, Scores, condition_title
from foldlens.runs.recovery import counted
from foldlens.runs.run import Run
from foldlens.spec.sites import FINAL, describe
from foldlens_pymol.scene.colouring import Colouring


@dataclass(frozen=True)
class Frame:
    """One site, which PyMOL holds as one state."""

    site: str
    state: int  # from 1, and the same for this site in every object of the run
    readout: str
    scores: Scores
    positions: Array  # [atoms, 3]: the backbone, or every atom of the final prediction
    secondary: Array  # [N]
    values: Array  # [N]
    bands: Array  # [N]


@dataclass(frozen=True)
class Drawing:
    condition: Condition
    readout: str
    colouring: Colouring
    title: str
    frames: tuple[Frame, ...]


def layers(run: Run) -> dict[str, tuple[str, str]]:
    """Each condition and readout, by the suffix of its object's name."""
    return {
        name if readout == run.record.readout else f"{name}_{readout}": (name, readout)
        for name, condition in run.conditions.items()
        for readout in condition.readouts
    }


def draw(run: Run, layer: str, colouring: Colouring) -> Drawing:
    name, readout = layers(run)[layer]
    condition = run.conditions[name]
    trajectory = condition.readouts[readout]
    parts = [
        (site, readout, scores, backbone.reshape(-1, 3), secondary)
        for site, scores, backbone, secondary in zip(
            trajectory.sites, trajectory.scores, trajectory.backbone, trajectory.secondary
        )
    ]
    traces = trajectory.backbone[:, :, 1]
    if final := condition.prediction:
        parts.append((FINAL, DIFFUSION, final.scores, final.positions, final.secondary))
        traces = np.concatenate([traces, final.alpha[None]])
    fit, values = colouring.place(run, traces)
    frames = (
        Frame(
            site,
            run.sites.index(site) + 1,
            source,
            scores,
            positions @ fit.rotations[index] + fit.shifts[index],
            secondary,
            values[index],
            colouring.bands(values[index]),
        )
        for index, (site, source, scores, positions, secondary) in enumerate(parts)
    )
    title = condition_title(name)
    if condition.anchors:
        title += f", {counted(condition.anchors)}"
    if readout != run.record.readout:
        title += f" ({readout})"
    return Drawing(condition, readout, colouring, title, tuple(frames))


def state_title(run: Run, frame: Frame) -> str:
    scores = frame.scores
    title = f"{run.record.model} | {describe(frame.site)} | {frame.readout} | TM {scores.tm:.2f}"
    if scores.tm_reference is not None:
        title += f" vs prediction, {scores.tm_reference:.2f} vs reference"
    return title


def shown_tm(run: Run, colouring: Colouring, scores: Scores) -> float:
    """Against the run's reference while the colours are; `shown_tm_title` says which."""
    return scores.judging_tm if _follows_reference(run, colouring) else scores.tm


def shown_tm_title(run: Run, colouring: Colouring) -> str:
    record = run.record
    target = record.reference_title if _follows_reference(run, colouring) else record.standard_title
    return f"TM-scores against {target}"


def _follows_reference(run: Run, colouring: Colouring) -> bool:
    return colouring.against is not None and colouring.against == run.record.reference
