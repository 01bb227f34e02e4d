"""Maps of one object: its residues by site, and its distances at the current site."""

from __future__ import annotations

from typing import Any

import numpy as np
from pymol.Qt import QtCore

from foldlens.analysis.distances import distance_matrix, expanded
from foldlens.arrays import Array
from foldlens.runs.conditions import DISTOGRAM, condition_title
from foldlens.spec.sites import FINAL, describe
from foldlens_pymol.panel.canvas import Align, Canvas, SiteCanvas, image_of, rgb
from foldlens_pymol.scene.colouring import BAND_COLOURS
from foldlens_pymol.view import View

_FARTHEST, _LARGEST_DIFFERENCE = 32, 8
_NEAR_TO_FAR = ("#fde725", "#5ec962", "#21918c", "#3b528b", "#440154")
_CLOSER_TO_FARTHER = ("#2166ac", "#f7f7f7", "#b2182b")
_MOST_PIXELS = 512


class DeviationMap(SiteCanvas):
    """The viewer's colours, with a column for each state."""

    def draw(self, painter: Any, view: View) -> None:
        drawing, residues, area = view.drawing(self.subject), view.run.record.residues, self.area
        colours = np.array([rgb(colour) for colour in BAND_COLOURS])
        width = area.width() / len(view.run.sites)
        for frame in drawing.frames:
            left = area.left() + (frame.state - 1) * width
            cell = QtCore.QRectF(
                round(left), area.top(), round(left + width) - round(left), area.height()
            )
            painter.drawImage(cell, image_of(colours[frame.bands][:, None]))
        for token in (0, len(residues) // 2, len(residues) - 1):
            y = area.top() + (token + 0.5) / len(residues) * area.height()
            self.write(painter, area.left() - 3, y, residues[token].label, Align.AlignRight)
        self.draw_site_axis(painter, view)
        self.draw_legend(painter, {s.label: s.colour for s in drawing.colouring.swatches()})


class DistanceMaps(Canvas):
    """The distances as decoded, before any embedding, beside those of the final prediction."""

    def draw(self, painter: Any, view: View) -> None:
        run, drawing = view.run, view.drawing(self.subject)
        trajectory, prediction = (
            drawing.condition.readouts[drawing.readout],
            drawing.condition.prediction,
        )
        site = run.sites[self.site] if self.site < len(run.sites) else None
        beta = drawing.readout == DISTOGRAM
        if site == FINAL and prediction:
            here = distance_matrix(prediction.beta if beta else prediction.alpha)
        elif site in trajectory.sites:
            here = expanded(trajectory.distances[trajectory.sites.index(site)])
        else:
            self.write(painter, self.width() / 2, self.height() / 2, "This site was not read.")
            return
        stride = -(-len(here) // _MOST_PIXELS)
        here = here[::stride, ::stride]
        final = distance_matrix((run.standard.beta if beta else run.standard.alpha)[::stride])
        distances = (0, _FARTHEST, _NEAR_TO_FAR)
        differences = (-_LARGEST_DIFFERENCE, _LARGEST_DIFFERENCE, _CLOSER_TO_FARTHER)
        panels = {
            describe(str(site)): (here, distances),
            f"prediction, {condition_title(run.record.standard)}": (final, distances),
            "difference": (here - final, differences),
        }
        line, cell = self.line_height, self.width() / len(panels)
        side = min(cell - 12, self.height() - 2.8 * line)
        for index, (title, (values, (low, high, stops))) in enumerate(panels.items()):
            middle = (index + 0.5) * cell
            self.write(painter, middle, 0.7 * line, title)
            box = QtCore.QRectF(middle - side / 2, 1.4 * line, side, side)
            painter.drawImage(box, image_of(_shaded((values - low) / (high - low), stops)))
            y = box.bottom() + 0.7 * line
            bar = QtCore.QRectF(middle - side / 4, y - 3, side / 2, 6)
            painter.drawImage(bar, image_of(_shaded(np.linspace(0, 1, 64)[None], stops)))
            self.write(painter, bar.left() - 2, y, str(low), Align.AlignRight)
            self.write(painter, bar.right() + 2, y, f"{high} Å", Align.AlignLeft)


def _shaded(shares: Array, stops: tuple[str, ...]) -> Array:
    """[..., 3] of colours, for shares from 0 to 1."""
    channels = zip(*map(rgb, stops))
    places = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(shares, places, channel) for channel in channels], axis=-1)
