"""Bring PyMOL's objects into line with a view."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from foldlens.arrays import Array
from foldlens.runs.conditions import PATCHED
from foldlens.spec.sites import describe
from foldlens_pymol.pymol_api import Cmd
from foldlens_pymol.scene import states
from foldlens_pymol.scene.drawing import layers, shown_tm, shown_tm_title
from foldlens_pymol.scene.labels import show_captions, show_legend
from foldlens_pymol.scene.objects import check_free, is_ours, remove
from foldlens_pymol.view import SIDE_BY_SIDE, UNEDITED, View

LABEL_SUFFIXES = ("legend", "captions")

_MARGIN = 3.0


def check_names(cmd: Cmd, name: str) -> None:
    check_free(cmd, (f"{name}_{suffix}" for suffix in (*UNEDITED, PATCHED, *LABEL_SUFFIXES)))


def present(cmd: Cmd, view: View) -> None:
    """Load what is new, and repaint what has changed. A control is loaded once it is shown."""
    wanted = _wanted(view)
    for layer in [layer for layer in view.loaded if layer not in wanted]:
        remove(cmd, view.object_name(layer))
        del view.loaded[layer]
    for layer in wanted:
        _load(cmd, view, layer)
    _arrange(cmd, view)
    _mark_anchors(cmd, view)
    _label(cmd, view)


def is_current(view: View) -> bool:
    """Whether the objects already show the run's results."""
    wanted = _wanted(view)
    unchanged = (view.loaded.get(layer) is view.drawing(layer) for layer in wanted)
    return len(wanted) == len(view.loaded) and all(unchanged)


def _wanted(view: View) -> list[str]:
    return [
        layer
        for layer, (condition, _) in layers(view.run).items()
        if condition in (*UNEDITED, PATCHED) or layer in (*view.shown, *view.loaded)
    ]


def _mark_anchors(cmd: Cmd, view: View) -> None:
    """A control keeps its own anchors; the other objects show the user's."""
    residues = view.run.record.residues
    for layer, drawing in view.loaded.items():
        own = drawing.condition.name in (*UNEDITED, PATCHED)
        tokens = view.anchors if own else drawing.condition.anchors or ()
        states.mark_anchors(cmd, view.object_name(layer), [residues[t].label for t in tokens])


def _arrange(cmd: Cmd, view: View) -> None:
    """Show the chosen objects. Side by side, they are shifted for display by their matrices."""
    across = np.array(cmd.get_view()[:9]).reshape(3, 3)[:, 0]
    shown, radius = view.shown, extent(view)[1]
    spacing = 2 * radius * (view.choices.layout == SIDE_BY_SIDE)
    for layer in view.loaded:
        name = view.object_name(layer)
        if layer in shown:
            cmd.enable(name)
        else:
            cmd.disable(name)
        matrix = np.eye(4)
        matrix[:3, 3] = across * spacing * (shown.index(layer) if layer in shown else 0)
        cmd.set_object_ttt(name, matrix.ravel().tolist())
        faded = not spacing and len(shown) > 1 and layer != shown[0]
        cmd.set("cartoon_transparency", 0.5 * faded, name)


def frame_camera(cmd: Cmd, view: View, orient: bool = False) -> None:
    """Fit the shown structures and their captions into the viewer."""
    centre, radius = extent(view)
    rotation = np.array(cmd.get_view()[:9]).reshape(3, 3)
    if orient:
        target = view.choices.colouring.target(view.run)
        _, _, axes = np.linalg.svd(target[~np.isnan(target[:, 0])] - centre, full_matrices=False)
        rotation = np.column_stack([axes[1], axes[0], np.cross(axes[1], axes[0])])
        cmd.set_view([*rotation.ravel(), *cmd.get_view()[9:]])
        present(cmd, view)
    offsets = np.array([_offset(cmd, view, layer) for layer in view.shown])
    width, height = cmd.get_viewport(output=0)
    half_width = radius + np.linalg.norm(offsets[-1]) / 2
    half_height = max(1.6 * radius, 1.05 * half_width * height / width)
    middle = centre + offsets.mean(axis=0) - 0.4 * radius * rotation[:, 1]
    distance = half_height / np.tan(np.radians(cmd.get_setting_float("field_of_view")) / 2)
    slab = (distance - 2 * half_width, distance + 3 * half_width)
    cmd.set_view([*rotation.ravel(), 0, 0, -distance, *middle, *slab, cmd.get_view()[17]])


def hide(cmd: Cmd, view: View) -> None:
    for name in object_names(view):
        if is_ours(cmd, name):
            cmd.disable(name)


def object_names(view: View) -> list[str]:
    return [*view.structure_names, *map(view.object_name, LABEL_SUFFIXES)]


def extent(view: View) -> tuple[Array, float]:
    """The centre of what states are superposed on, and a radius that holds most of the fold."""
    alpha = view.run.standard.alpha
    distances = np.linalg.norm(alpha - alpha.mean(axis=0), axis=1)
    centre = np.nanmean(view.choices.colouring.target(view.run), axis=0)
    return centre, float(np.percentile(distances, 95)) + _MARGIN


def _load(cmd: Cmd, view: View, layer: str) -> None:
    name, drawing, old = view.object_name(layer), view.drawing(layer), view.loaded.get(layer)
    if not (old and old.condition is drawing.condition and is_ours(cmd, name)):
        states.build(cmd, name, view.run, drawing)
    elif old is not drawing:
        states.move(cmd, name, drawing)
        states.paint(cmd, name, view.run, drawing)
    view.loaded[layer] = drawing


def _offset(cmd: Cmd, view: View, layer: str) -> Array:
    matrix = cmd.get_object_ttt(view.object_name(layer))
    return np.array(matrix[3:12:4] if matrix else (0.0, 0.0, 0.0))


def _label(cmd: Cmd, view: View) -> None:
    run, colouring = view.run, view.choices.colouring
    centre, radius = extent(view)
    lines: dict[int, dict[tuple[float, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    side_by_side = view.choices.layout == SIDE_BY_SIDE
    for layer in view.shown:
        drawing, offset = view.drawing(layer), tuple(_offset(cmd, view, layer))
        stale = drawing.condition.name == PATCHED and drawing.condition.anchors != view.anchors
        title = f"{drawing.title} (the earlier set)" if stale else drawing.title
        frames = {frame.site: frame for frame in drawing.frames}
        for state, site in enumerate(run.sites, start=1):
            frame = frames.get(site)
            score = f"TM {shown_tm(run, colouring, frame.scores):.2f}" if frame else "not read"
            parts = (title, f"{describe(site)}, {score}")
            lines[state][offset].append(("\n" if side_by_side else ": ").join(parts))
    captions = {
        state: [(centre + offset, "\n".join(texts)) for offset, texts in by_offset.items()]
        for state, by_offset in lines.items()
    }
    show_captions(cmd, view.object_name("captions"), captions, drop=1.25 * radius)
    readouts = dict.fromkeys(view.drawing(layer).readout for layer in view.shown)
    note = f"Model {run.record.model}, {' and '.join(readouts)} readouts. "
    note += shown_tm_title(run, colouring)
    legend = view.object_name("legend")
    show_legend(cmd, legend, centre, colouring.title(run), colouring.swatches(), note)
