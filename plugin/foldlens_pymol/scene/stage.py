"""Bring PyMOL's objects into line with a view."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from foldlens.runs.conditions import PATCHED
from foldlens.spec.sites import describe
from foldlens_pymol.pymol_api import Cmd
from foldlens_pymol.scene import states
from foldlens_pymol.scene.camera import extent, offset_of
from foldlens_pymol.scene.drawing import layers, shown_tm, shown_tm_title
from foldlens_pymol.scene.labels import Label, Labels, captions, legend
from foldlens_pymol.scene.objects import check_free, is_ours, remove
from foldlens_pymol.view import SIDE_BY_SIDE, UNEDITED, View

LABEL_SUFFIXES = ("legend", "captions")

_THIN = {"cartoon_loop_radius": 0.11, "cartoon_oval_length": 0.55, "cartoon_rect_length": 0.55}


def check_names(cmd: Cmd, name: str) -> None:
    check_free(cmd, (f"{name}_{suffix}" for suffix in (*UNEDITED, PATCHED, *LABEL_SUFFIXES)))


def present(cmd: Cmd, view: View) -> None:
    """Load what is new, and repaint what has changed. An object is loaded once it is shown."""
    wanted = _wanted(view)
    for layer in [layer for layer in view.loaded if layer not in wanted]:
        remove(cmd, view.object_name(layer))
        del view.loaded[layer]
    for layer in wanted:
        _load(cmd, view, layer)
    _arrange(cmd, view)
    _mark_anchors(cmd, view)
    _label(cmd, view)


def load_other_readouts(cmd: Cmd, view: View) -> None:
    """The shown conditions' further readouts, as objects that start hidden."""
    for layer, (condition, _) in layers(view.run).items():
        if condition in view.shown and layer not in view.loaded:
            _load(cmd, view, layer)
            cmd.disable(view.object_name(layer))


def is_current(view: View) -> bool:
    """Whether the objects already show the run's results."""
    wanted = _wanted(view)
    unchanged = (view.loaded.get(layer) is view.drawing(layer) for layer in wanted)
    return len(wanted) == len(view.loaded) and all(unchanged)


def _wanted(view: View) -> list[str]:
    return [layer for layer in layers(view.run) if layer in (*view.shown, *view.loaded)]


def _mark_anchors(cmd: Cmd, view: View) -> None:
    """A control keeps its own anchors; the other objects show the user's."""
    residues = view.run.record.residues
    for layer, drawing in view.loaded.items():
        own = drawing.condition.name in (*UNEDITED, PATCHED)
        tokens = view.anchors if own else drawing.condition.anchors or ()
        states.mark_anchors(cmd, view.object_name(layer), [residues[t].label for t in tokens])


def _arrange(cmd: Cmd, view: View) -> None:
    """Show the chosen objects. Side by side, they are shifted for display by their matrices."""
    shown, choices = view.shown, view.choices
    for layer in view.loaded:
        name, matrix = view.object_name(layer), np.eye(4)
        matrix[:3, 3] = offset_of(view, layer)
        (cmd.enable if layer in shown else cmd.disable)(name)
        cmd.set_object_ttt(name, matrix.ravel().tolist())
        # Thinner, not fainter: transparency would shift the colours away from the legend's.
        thin = choices.layout != SIDE_BY_SIDE and layer in shown[1:]
        for setting, value in _THIN.items():
            if thin != np.isclose(cmd.get_setting_float(setting, name), value):
                if thin:
                    cmd.set(setting, value, name)
                else:
                    cmd.unset(setting, name)


def enabled_layers(cmd: Cmd, view: View) -> tuple[str, ...]:
    """The chosen layers, as the user has changed them in PyMOL's own list of objects."""
    enabled = set(cmd.get_names("objects", enabled_only=1))
    on = [layer for layer in view.loaded if view.object_name(layer) in enabled]
    kept = [layer for layer in view.choices.shown if layer in on or layer not in view.loaded]
    return tuple(dict.fromkeys([*kept, *on])) if on else view.choices.shown


def hide(cmd: Cmd, view: View) -> None:
    for name in _object_names(view):
        if is_ours(cmd, name):
            cmd.disable(name)


def clear(cmd: Cmd, view: View) -> None:
    for name in _object_names(view):
        remove(cmd, name)


def _object_names(view: View) -> list[str]:
    return [*view.structure_names, *map(view.object_name, LABEL_SUFFIXES)]


def _load(cmd: Cmd, view: View, layer: str) -> None:
    name, drawing, old = view.object_name(layer), view.drawing(layer), view.loaded.get(layer)
    if not (old and old.condition is drawing.condition and is_ours(cmd, name)):
        states.build(cmd, name, view.run, drawing)
    elif old is not drawing:
        states.move(cmd, name, view.run, drawing)
        states.paint(cmd, name, view.run, drawing)
    view.loaded[layer] = drawing


def _label(cmd: Cmd, view: View) -> None:
    for suffix, wanted in zip(LABEL_SUFFIXES, (_legend(view), _captions(view))):
        name = view.object_name(suffix)
        if view.labels.get(suffix) != wanted or not is_ours(cmd, name):
            wanted.load(cmd, name)
            view.labels[suffix] = wanted
        cmd.enable(name)


def _legend(view: View) -> Labels:
    run, colouring = view.run, view.choices.colouring
    readouts = dict.fromkeys(view.drawing(layer).readout for layer in view.shown)
    note = f"Model {run.record.model}, {', '.join(readouts)}. {shown_tm_title(run, colouring)}"
    return legend(tuple(extent(view)[0]), colouring.title(run), colouring.swatches(), note)


def _captions(view: View) -> Labels:
    """Under each structure; or in one list, if they are overlaid."""
    run, (centre, radius) = view.run, extent(view)
    joint = "\n" if view.choices.layout == SIDE_BY_SIDE else ": "
    texts: list[dict[tuple[float, ...], list[str]]] = [defaultdict(list) for _ in run.sites]
    for layer in view.shown:
        drawing, point = view.drawing(layer), centre + offset_of(view, layer)
        stale = drawing.condition.name == PATCHED and drawing.condition.anchors != view.anchors
        title = "patched, earlier anchors" if stale else drawing.title
        scores = {
            frame.site: f"TM {shown_tm(run, drawing.colouring, frame.scores):.2f}"
            for frame in drawing.frames
        }
        for by_point, site in zip(texts, run.sites):
            text = f"{title}{joint}{describe(site)}, {scores.get(site, 'not read')}"
            by_point[tuple(point)].append(text)
    labels = [[Label(point, "\n".join(lines)) for point, lines in state.items()] for state in texts]
    return captions(labels, drop=1.3 * radius)
