"""The legend, fixed to a corner of the viewer, and the captions under the structures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from chempy import Atom
from chempy.models import Indexed

from foldlens.arrays import Array
from foldlens.runs.figure_requests import Swatch
from foldlens_pymol.pymol_api import Cmd
from foldlens_pymol.scene.objects import MARK, check_free, remove

_SCREEN_PIXELS = 2  # a label_relative_mode
_TEXT_SIZE, _LINE_PIXELS, _MARGIN_PIXELS, _SWATCH_PIXELS, _BAND_PIXELS = 14, 20, 12, 18, 88


def show_legend(
    cmd: Cmd, name: str, centre: Array, title: str, swatches: Sequence[Swatch], note: str
) -> None:
    """The atoms lie at `centre` only so that they are neither clipped nor in the way of a zoom."""
    entries = [(note, 0, 0, "front"), (title, 0, 2, "front")]
    for index, swatch in enumerate(swatches):
        entries.append(("■", index * _BAND_PIXELS, 1, swatch.colour.replace("#", "0x")))
        entries.append((swatch.label, index * _BAND_PIXELS + _SWATCH_PIXELS, 1, "front"))
    _load(cmd, name, {1: [(centre, text) for text, *_ in entries]})
    cmd.set("label_relative_mode", _SCREEN_PIXELS, name)
    cmd.set("label_position", (1, 0, 0), name)
    for number, (_, x, line, colour) in enumerate(entries, start=1):
        atom = f"%{name} and resi {number}"
        point = (_MARGIN_PIXELS + x, _MARGIN_PIXELS + line * _LINE_PIXELS, 0)
        cmd.set("label_screen_point", point, atom)
        cmd.set("label_color", colour, atom)


def show_captions(
    cmd: Cmd, name: str, captions: Mapping[int, Sequence[tuple[Array, str]]], drop: float
) -> None:
    """By state, texts hung `drop` angstroms below points, so that they follow their structures."""
    _load(cmd, name, captions)
    cmd.set("label_position", (0, -drop, 0), name)
    cmd.set("label_color", "front", name)


def _load(cmd: Cmd, name: str, states: Mapping[int, Sequence[tuple[Array, str]]]) -> None:
    check_free(cmd, [name])
    remove(cmd, name)
    for state, labels in states.items():
        model = Indexed()
        model.atom = [_atom(number, point) for number, (point, _) in enumerate(labels, start=1)]
        cmd.load_model(model, name, state=state, zoom=0, discrete=1, quiet=1)
    texts = {state: [text for _, text in labels] for state, labels in states.items()}
    expression = f"label = texts[state][resv - 1]; custom = '{MARK}'"
    cmd.alter(name, expression, space={"texts": texts})
    cmd.show_as("labels", name)
    cmd.set("label_size", _TEXT_SIZE, name)
    cmd.set("float_labels", 1, name)
    cmd.mask(name)


def _atom(number: int, point: Array) -> Any:
    atom = Atom()
    atom.name, atom.symbol, atom.resn, atom.hetatm = "PS1", "PS", "PSD", 1
    atom.resi, atom.coord = str(number), point.tolist()
    return atom
