"""The legend, fixed to a corner of the viewer, and the captions under the structures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from chempy import Atom
from chempy.models import Indexed

from foldlens.runs.figure_requests import Swatch
from foldlens_pymol.pymol_api import Cmd
from foldlens_pymol.scene.objects import MARK, check_free, colour_index, remove

_ON_SCREEN, _CORNER = 1, (-0.97, -0.97, 0)  # a label_relative_mode, and a point in its units
_BOLD, _TEXT_SIZE, _BAND_SPACES = 7, 12, 22  # OpenGL drops the thin strokes of the regular font
_OWN_COLOUR, _AGAINST_BACKGROUND = -1, -6  # PyMOL's `default` and `front`


@dataclass(frozen=True)
class Label:
    point: tuple[float, ...]
    text: str
    colour: int = _AGAINST_BACKGROUND


@dataclass(frozen=True)
class Labels:
    """One object. Equal ones look the same, so an unchanged one is not loaded again."""

    states: tuple[tuple[Label, ...], ...]
    settings: dict[str, object]

    def load(self, cmd: Cmd, name: str) -> None:
        check_free(cmd, [name])
        remove(cmd, name)
        for state, labels in enumerate(self.states, start=1):
            model = Indexed()
            model.atom = [_atom(number, label) for number, label in enumerate(labels, start=1)]
            cmd.load_model(model, name, state=state, zoom=0, discrete=1, quiet=1)
        looks = [[(label.text, label.colour) for label in labels] for labels in self.states]
        expression = f"label, color = looks[state - 1][resv - 1]; custom = '{MARK}'"
        cmd.alter(name, expression, space={"looks": looks})
        cmd.show_as("labels", name)
        cmd.mask(name)
        shared = {"label_size": _TEXT_SIZE, "label_color": _OWN_COLOUR, "float_labels": 1}
        shared["label_font_id"] = _BOLD
        for setting, value in (shared | self.settings).items():
            cmd.set(setting, value, name)


def legend(centre: tuple[float, ...], title: str, swatches: Sequence[Swatch], note: str) -> Labels:
    """The atoms lie at `centre` only so that they are neither clipped nor in the way of a zoom."""
    # Each colour needs a label of its own. All start at one corner and are padded into place,
    # which keeps their spacing whatever the size of the window.
    labels = [Label(centre, f"{title}\n \n{note}")]
    for index, swatch in enumerate(swatches):
        indent = " " * (index * _BAND_SPACES)
        labels.append(Label(centre, f" \n{indent}■\n ", colour_index(swatch.colour)))
        labels.append(Label(centre, f" \n{indent}    {swatch.label}\n "))
    settings = {"label_relative_mode": _ON_SCREEN, "label_screen_point": _CORNER}
    return Labels(
        (tuple(labels),), {**settings, "label_position": (1, 1, 0), "static_singletons": 1}
    )


def captions(states: Sequence[Sequence[Label]], drop: float) -> Labels:
    """Texts hung `drop` angstroms below their points, so that they follow their structures."""
    settings = {"label_position": (0, -drop, 0), "label_multiline_justification": 0}
    return Labels(tuple(map(tuple, states)), settings)


def _atom(number: int, label: Label) -> Any:
    atom = Atom()
    atom.name, atom.symbol, atom.resn, atom.hetatm = "PS1", "PS", "PSD", 1
    atom.resi, atom.coord = str(number), list(label.point)
    return atom
