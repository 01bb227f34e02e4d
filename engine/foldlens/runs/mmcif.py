"""Structures as mmCIF text. PyMOL's side writes these too, so no structure library is at hand."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from foldlens.analysis.backbone import BACKBONE_ATOMS
from foldlens.arrays import Array
from foldlens.runs.conditions import DIFFUSION, Condition, Prediction, condition_title
from foldlens.runs.record import Record
from foldlens.spec.requests import Structure
from foldlens.spec.residues import Residue

_ATOM_COLUMNS = (
    "group_PDB type_symbol label_atom_id label_alt_id label_comp_id label_asym_id label_entity_id "
    "label_seq_id auth_asym_id auth_seq_id pdbx_PDB_ins_code occupancy B_iso_or_equiv "
    "id Cartn_x Cartn_y Cartn_z pdbx_PDB_model_num"
)


def prediction_cif(record: Record, name: str, prediction: Prediction) -> str:
    title = f"Model {record.model}, {condition_title(name)}: final prediction, seed {record.seed}"
    atoms = prediction.atom_tokens, prediction.atom_names
    return structure_cif(title, record.residues, *atoms, prediction.positions[None])


def trajectory_cif(record: Record, condition: Condition, readout: str) -> str:
    """A model a site, with a table that names them."""
    trajectory = condition.readouts[readout]
    title = f"Model {record.model}, {condition_title(condition.name)}: {readout} readouts"
    if readout != DIFFUSION:
        title += ", for display: refined, handedness chosen, backbone rebuilt"
    atoms = backbone_atoms(len(record.residues))
    models = trajectory.backbone.reshape(len(trajectory.sites), -1, 3)
    sites = [f"{number} {site}" for number, site in enumerate(trajectory.sites, start=1)]
    return structure_cif(title, record.residues, *atoms, models) + _loop(
        "foldlens_site", "model_num site", sites
    )


def reference_cif(structure: Structure) -> str:
    """The two atoms of each residue that scores are computed from."""
    points = np.stack([structure.alpha, structure.beta], axis=1)
    present = np.ones(points.shape[:2], dtype=bool)
    present[:, 1] = (points[:, 0] != points[:, 1]).any(axis=1)
    tokens, slots = np.nonzero(present)
    names = np.array(["CA", "CB"])[slots]
    return structure_cif("Reference", structure.residues, tokens, names, points[present][None])


def backbone_atoms(length: int) -> tuple[Array, Array]:
    """The token and name of each atom of a flattened backbone [N, 4]."""
    return np.arange(length).repeat(len(BACKBONE_ATOMS)), np.tile(BACKBONE_ATOMS, length)


def structure_cif(
    title: str, residues: Sequence[Residue], tokens: Array, names: Array, models: Array
) -> str:
    """One chain of A atoms, given by `tokens` and `names` [A], at each of models [M, A, 3]."""
    labels = [
        f"{r.name} A 1 {position} {_quoted(r.chain)} {r.number} {_quoted(r.insertion)} 1 0"
        for position, r in enumerate(residues, start=1)
    ]
    atoms = [f"ATOM {name[0]} {name} . {labels[token]}" for token, name in zip(tokens, names)]
    rows = [
        f"{atom} {serial} {x:.3f} {y:.3f} {z:.3f} {number + 1}"
        for number, model in enumerate(models.tolist())
        for serial, (atom, (x, y, z)) in enumerate(zip(atoms, model), number * len(atoms) + 1)
    ]
    sequence = [f"1 {position} {r.name}" for position, r in enumerate(residues, start=1)]
    return (
        "data_foldlens\n_entry.id foldlens\n"
        f"_struct.entry_id foldlens\n_struct.title {_quoted(title)}\n"
        "_entity.id 1\n_entity.type polymer\n"
        "_entity_poly.entity_id 1\n_entity_poly.type 'polypeptide(L)'\n"
        "_struct_asym.id A\n_struct_asym.entity_id 1\n"
        + _loop("entity_poly_seq", "entity_id num mon_id", sequence)
        + _loop("atom_site", _ATOM_COLUMNS, rows)
    )


def _loop(category: str, columns: str, rows: list[str]) -> str:
    return "\n".join(["loop_", *(f"_{category}.{name}" for name in columns.split()), *rows, ""])


def _quoted(text: str) -> str:
    if not text:
        return "?"
    return text if text.isalnum() else "'" + " ".join(text.replace("'", '"').split()) + "'"
