"""A drawing as one discrete object: only those have colours and cartoons that differ by state."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from chempy import Atom, Bond
from chempy.models import Indexed

from foldlens.arrays import Array
from foldlens.runs.mmcif import backbone_atoms
from foldlens.runs.run import Run
from foldlens.spec.residues import Residue
from foldlens.spec.sites import FINAL
from foldlens_pymol.pymol_api import Cmd
from foldlens_pymol.scene.colouring import BAND_COLOURS
from foldlens_pymol.scene.drawing import Drawing, state_title
from foldlens_pymol.scene.objects import MARK, check_free, colour_index, remove

ANCHOR_COLOUR = "#e6199b"

_NO_VALUE = -1.0
_BACKBONE_BONDS = np.array([[0, 1], [1, 2], [2, 3], [2, 4]])  # N-CA, CA-C, C-O, C-N of the next


def build(cmd: Cmd, name: str, run: Run, drawing: Drawing) -> None:
    """Bonds are given, since PyMOL would infer hundreds of false ones in a shrunken state."""
    residues = run.record.residues
    check_free(cmd, [name])
    remove(cmd, name)
    frames = [frame for frame in drawing.frames if frame.site != FINAL]
    bonds = (4 * np.arange(len(residues))[:, None, None] + _BACKBONE_BONDS).reshape(-1, 2)[:-1]
    # The topology is classified once, from a well-formed state, and the others share it.
    backbone = _model(residues, *backbone_atoms(len(residues)), bonds, run.standard.backbone)
    draft = cmd.get_unused_name("_foldlens_draft")
    cmd.feedback("push")
    try:
        cmd.feedback("disable", "executive objectmolecule", "actions")  # PyMOL 2 reports each state
        cmd.load_model(backbone, draft, state=1, zoom=0, discrete=0, quiet=1)
        for number, frame in enumerate(frames, start=1):
            cmd.load_coordset(frame.positions, draft, number)
        if frames[-1].state == len(frames):
            cmd.create(name, draft, 0, 0, discrete=1, zoom=0)
        else:  # the sites that were not read stay empty
            for number, frame in enumerate(frames, start=1):
                cmd.create(name, draft, number, frame.state, discrete=1, zoom=0)
    finally:
        cmd.feedback("pop")
        cmd.delete(draft)
    if final := drawing.condition.prediction:
        last = drawing.frames[-1]
        whole = _model(residues, final.atom_tokens, final.atom_names, final.bonds, last.positions)
        cmd.load_model(whole, name, state=last.state, zoom=0, discrete=1, quiet=1)
    paint(cmd, name, run, drawing)
    cmd.show_as("cartoon", name)
    for setting, value in (
        ("cartoon_color", "default"),
        ("cartoon_discrete_colors", 1),
        ("sphere_color", ANCHOR_COLOUR.replace("#", "0x")),
        ("sphere_scale", 0.6),
    ):
        cmd.set(setting, value, name)
    for frame in drawing.frames:
        cmd.set_title(name, frame.state, state_title(run, frame))


def paint(cmd: Cmd, name: str, run: Run, drawing: Drawing) -> None:
    """Colours and secondary structure, with each residue's value as its B-factor."""
    labels = [residue.label for residue in run.record.residues]
    colours = np.array([colour_index(colour) for colour in BAND_COLOURS])
    looks = {}
    for frame in drawing.frames:
        values = np.nan_to_num(frame.values, nan=_NO_VALUE)
        columns = (colours[frame.bands].tolist(), values.tolist(), frame.secondary.tolist())
        looks[frame.state] = dict(zip(labels, zip(*columns)))
    expression = f"color, b, ss = looks[state][resi]; custom = '{MARK}'"
    cmd.alter(name, expression, space={"looks": looks})
    cmd.rebuild(name)


def move(cmd: Cmd, name: str, run: Run, drawing: Drawing) -> None:
    """Give an object the drawing's coordinates, and keep what the user has made of its looks."""
    residues, final, positions = run.record.residues, drawing.condition.prediction, {}
    for frame in drawing.frames:
        tokens, names = backbone_atoms(len(residues))
        if final and frame.site == FINAL:
            tokens, names = final.atom_tokens, final.atom_names
        atoms = zip((residues[token].label for token in tokens), names.tolist())
        positions[frame.state] = dict(zip(atoms, frame.positions.tolist()))
    expression = "x, y, z = positions[state][resi, name]"
    cmd.alter_state(0, name, expression, space={"positions": positions})


def mark_anchors(cmd: Cmd, name: str, labels: Sequence[str]) -> None:
    """Spheres on the anchors' alpha carbons, in every state."""
    cmd.hide("spheres", f"%{name} and name CA")
    if labels:
        listed = "+".join(label.replace("-", "\\-") for label in labels)
        cmd.show("spheres", f"%{name} and name CA and resi {listed}")


def _model(
    residues: Sequence[Residue], tokens: Array, names: Array, bonds: Array, positions: Array
) -> Any:
    model = Indexed()
    atoms = zip(tokens.tolist(), names.tolist(), positions.reshape(-1, 3).tolist())
    for token, name, position in atoms:
        atom, residue = Atom(), residues[token]
        atom.name, atom.symbol, atom.coord, atom.hetatm = name, name[0], position, 0
        atom.chain, atom.resi, atom.resn = residue.chain, residue.label, residue.name
        model.atom.append(atom)
    for pair in bonds.tolist():
        bond = Bond()
        bond.index = pair
        model.bond.append(bond)
    return model
