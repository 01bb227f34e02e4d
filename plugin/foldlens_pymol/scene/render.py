"""Ray-trace a view's states in a PyMOL of their own, so that the user's scene is left alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pymol2

from foldlens.arrays import Array
from foldlens.runs.conditions import DIFFUSION
from foldlens.runs.figure_requests import Sheet, Tile
from foldlens.runs.run import Run
from foldlens.spec.sites import describe
from foldlens_pymol.pymol_api import Cmd
from foldlens_pymol.scene import states
from foldlens_pymol.scene.drawing import Drawing, shown_tm, shown_tm_title

_PIXELS, _MARGIN = 400, 2.5
_SETTINGS = {"antialias": 1, "orthoscopic": 1, "ray_shadow": 0, "depth_cue": 0, "ambient": 0.35}
_SETTINGS |= {"ray_opaque_background": 1, "specular": 0.2}


@dataclass(frozen=True)
class Shoot:
    """Some drawings of a run, seen from one direction and at one scale."""

    name: str
    run: Run
    drawings: Sequence[Drawing]
    rotation: Array  # [3, 3], as in PyMOL's view

    def render(self, sites: Sequence[str], report: Callable[[float], None]) -> list[list[Tile]]:
        """A row for each drawing, and a column for each site."""
        colouring = self.drawings[0].colouring
        rows: list[list[Tile]] = []
        with pymol2.PyMOL() as studio:
            cmd = studio.cmd
            cmd.bg_color("white")
            for setting, value in _SETTINGS.items():
                cmd.set(setting, value)
            for drawing in self.drawings:
                states.build(cmd, "subject", self.run, drawing)
                anchors = [
                    self.run.record.residues[t].label for t in drawing.condition.anchors or ()
                ]
                states.mark_anchors(cmd, "subject", anchors)
                self._aim(cmd, sites)
                frames = {frame.site: frame for frame in drawing.frames}
                tiles: list[Tile] = []
                for site in sites:
                    report((len(rows) + len(tiles) / len(sites)) / len(self.drawings))
                    caption = "not read"
                    if frame := frames.get(site):
                        caption = f"TM {shown_tm(self.run, colouring, frame.scores):.2f}"
                    cmd.set("state", frame.state if frame else 1)
                    (cmd.enable if frame else cmd.disable)("subject")
                    tiles.append(Tile(cmd.png(None, _PIXELS, _PIXELS, ray=1), caption))
                rows.append(tiles)
        return rows

    def sheet(self, tiles: list[list[Tile]], columns: Sequence[str], rows: Sequence[str]) -> Sheet:
        record, colouring = self.run.record, self.drawings[0].colouring
        readouts = dict.fromkeys(drawing.readout for drawing in self.drawings)
        footnote = f"{shown_tm_title(self.run, colouring)}."
        if set(readouts) != {DIFFUSION}:
            footnote += " Decoded states are refined, with handedness chosen and backbone rebuilt."
        return Sheet(
            f"{self.name}: {', '.join(readouts)} readouts of model {record.model}",
            tuple(columns),
            tuple(rows),
            tuple(map(tuple, tiles)),
            colouring.title(self.run),
            colouring.swatches(),
            footnote,
        )

    def strip(self, sites: Sequence[str], report: Callable[[float], None]) -> Sheet:
        titles = [drawing.title for drawing in self.drawings]
        return self.sheet(self.render(sites, report), list(map(describe, sites)), titles)

    def movie(self, report: Callable[[float], None]) -> tuple[Sheet, ...]:
        titles, sites = [drawing.title for drawing in self.drawings], self.run.sites
        columns = zip(*self.render(sites, report))
        return tuple(
            self.sheet([list(tiles)], titles, [describe(site)])
            for site, tiles in zip(sites, columns)
        )

    def _aim(self, cmd: Cmd, sites: Sequence[str]) -> None:
        frames = (frame for drawing in self.drawings for frame in drawing.frames)
        points = [frame.positions for frame in frames if frame.site in sites]
        seen = np.concatenate([*points, self.drawings[0].frames[-1].positions]) @ self.rotation
        low, high = seen.min(axis=0), seen.max(axis=0)
        half, depth = (high - low)[:2].max() / 2 + _MARGIN, (high - low)[2] / 2 + _MARGIN
        field = cmd.get_setting_float("field_of_view")
        distance = half / np.tan(np.radians(field) / 2)
        centre = self.rotation @ ((low + high) / 2)
        slab = (distance - depth, distance + depth)
        cmd.set_view([*self.rotation.ravel(), 0, 0, -distance, *centre, *slab, field])
