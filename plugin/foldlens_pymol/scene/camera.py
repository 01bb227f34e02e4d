"""Where the viewer looks, and which state it shows."""

from dataclasses import replace

import numpy as np

from foldlens.arrays import Array
from foldlens_pymol.pymol_api import Cmd
from foldlens_pymol.view import SIDE_BY_SIDE, View

_MARGIN = 3.0


def rotation_of(cmd: Cmd) -> Array:
    """[3, 3], whose columns point right, up and out of the screen."""
    return np.array(cmd.get_view()[:9]).reshape(3, 3)


def extent(view: View) -> tuple[Array, float]:
    """The centre of what states are superposed on, and a radius that holds most of the fold."""
    alpha = view.run.standard.alpha
    distances = np.linalg.norm(alpha - alpha.mean(axis=0), axis=1)
    centre = np.nanmean(view.choices.colouring.target(view.run), axis=0)
    return centre, float(np.percentile(distances, 95)) + _MARGIN


def offset_of(view: View, layer: str) -> Array:
    """How far a layer's object is shifted for display."""
    if view.choices.layout != SIDE_BY_SIDE or layer not in view.shown:
        return np.zeros(3)
    return 2 * extent(view)[1] * view.shown.index(layer) * np.array(view.choices.across)


def orient(cmd: Cmd, view: View) -> None:
    """Look along the fold's shortest axis, with its longest upright."""
    target = view.choices.colouring.target(view.run)
    centred = target[~np.isnan(target[:, 0])] - extent(view)[0]
    longest, middle, _ = np.linalg.svd(centred, full_matrices=False)[2]
    rotation = np.column_stack([middle, longest, np.cross(middle, longest)])
    cmd.set_view([*rotation.ravel(), *cmd.get_view()[9:]])


def line_up(cmd: Cmd, view: View) -> None:
    """Let objects that stand side by side do so across the screen, as it is turned now."""
    view.choices = replace(view.choices, across=tuple(rotation_of(cmd)[:, 0].tolist()))


def frame(cmd: Cmd, view: View) -> None:
    """Fit the shown structures into the viewer, with room for the captions and the legend."""
    (centre, radius), rotation = extent(view), rotation_of(cmd)
    offsets = np.array([offset_of(view, layer) for layer in view.shown])
    width, height = cmd.get_viewport(output=0)
    half_width = radius + np.linalg.norm(offsets[-1]) / 2
    half_height = max(1.8 * radius, 1.05 * half_width * height / width)
    middle = centre + offsets.mean(axis=0) - 0.5 * radius * rotation[:, 1]
    distance = half_height / np.tan(np.radians(cmd.get_setting_float("field_of_view")) / 2)
    slab = (distance - 2 * half_width, distance + 3 * half_width)
    cmd.set_view([*rotation.ravel(), 0, 0, -distance, *middle, *slab, cmd.get_view()[17]])


def go_to_state(cmd: Cmd, state: int) -> None:
    """Without a movie, frames are states, and PyMOL's own arrows step on from the frame."""
    if cmd.get_movie_length():
        cmd.set("state", state)
    else:
        cmd.frame(state)
