"""From PyMOL's selections to residue identities and tokens. Nothing here changes the scene."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from pymol import CmdException

from foldlens.runs.reference import BREAK_BEYOND, match_reference
from foldlens.spec.errors import FoldlensError
from foldlens.spec.requests import Protein, Structure
from foldlens.spec.residues import (
    LETTERS,
    RESIDUE_NAMES,
    Residue,
    is_residue_list,
    parse_residue_list,
    sequence_of,
)
from foldlens.spec.upload import Upload
from foldlens_pymol.pymol_api import Cmd
from foldlens_pymol.scene.objects import MARK

# Modified residues, and the names that force fields give to protonation states.
_PARENTS = {
    "C": "CME CSD CSO CYM CYX OCS SEC",
    "D": "ASH",
    "E": "GLH PCA",
    "H": "HID HIE HIP HSD HSE HSP",
    "K": "ALY KCX LLP LYN M3L MLY",
    "M": "FME MSE",
    "P": "HYP",
    "S": "SEP",
    "T": "TPO",
    "Y": "PTR",
}
_LETTERS = dict(zip(RESIDUE_NAMES, LETTERS))
_LETTERS |= {name: letter for letter, names in _PARENTS.items() for name in names.split()}

_ALPHA = "name CA and not elem Ca and not resn CA"


@dataclass(frozen=True)
class _Place:
    """Where a residue is in PyMOL."""

    model: str
    segment: str
    chain: str
    label: str


def structure_of(cmd: Cmd, selection: str) -> Structure:
    """The amino acids of one object's selected residues, where they are drawn now."""
    return _read(cmd, selection)[0]


def protein_of(cmd: Cmd, selection: str) -> Protein:
    """The sequence of one selected chain, with its own numbering."""
    structure, places = _read(cmd, selection)
    if len({(place.segment, place.chain) for place in places}) > 1:
        raise FoldlensError(f"{selection} has several chains; select one, as in `and chain A`.")
    # From mmCIF, PyMOL also knows the residues that have no coordinates.
    everything = _alphas(cmd, selection)
    order = list(everything)
    steps = np.linalg.norm(np.diff(structure.alpha, axis=0), axis=1)
    for before, after, step in zip(places, places[1:], steps):
        if step > BREAK_BEYOND and order.index(after) == order.index(before) + 1:
            raise FoldlensError(
                f"{selection} lacks residues between {before.label} and {after.label}; "
                "give the full sequence or an alignment, with this structure as the reference."
            )
    residues = tuple(everything.values())
    return Protein(sequence_file(structure.name, sequence_of(residues)), residues=residues)


def protein_chains(cmd: Cmd) -> list[str]:
    """A selection for each protein chain in the user's objects."""
    places = _alphas(cmd, f"not custom {MARK}")
    chains = dict.fromkeys((place.model, place.chain) for place in places)
    return [f"{model} and chain {chain}" if chain else model for model, chain in chains]


def sequence_file(name: str, sequence: str) -> Upload:
    return Upload(name, f">query\n{sequence}\n".encode())


def tokens_of(
    cmd: Cmd, selection: str, residues: Sequence[Residue], own_objects: Collection[str]
) -> tuple[int, ...]:
    """The tokens that residue numbers, or a selection on any structure of the protein, name."""
    if is_residue_list(selection):
        return parse_residue_list(selection, residues)
    selected = _alphas(cmd, selection)
    by_label = {residue.label: token for token, residue in enumerate(residues)}
    found: dict[str, set[int]] = {}
    for model in {place.model for place in selected}:
        places = [place for place in selected if place.model == model]
        if model in own_objects:
            found[model] = {by_label[place.label] for place in places}
        elif tokens := _matched_tokens(cmd, places, sequence_of(residues)):
            found[model] = tokens
    if not found:
        raise FoldlensError(
            f"{selection} holds no residue of this protein; select some that it has."
        )
    # A structure may lack some of the residues, but must not give the numbers another meaning.
    fullest = max(found, key=lambda model: (model in own_objects, len(found[model])))
    for model, tokens in found.items():
        if model not in own_objects and not tokens <= found[fullest]:
            raise FoldlensError(
                f"{selection} names different residues in {fullest} and {model}; "
                f"name one object, as in `{model} and resi 10-20`."
            )
    return tuple(sorted(set().union(*found.values())))


def _matched_tokens(cmd: Cmd, places: list[_Place], sequence: str) -> set[int]:
    structure, everywhere = _read(cmd, f"%{places[0].model}")
    tokens = set()
    for chain in {(place.segment, place.chain) for place in places}:
        members = [i for i, place in enumerate(everywhere) if (place.segment, place.chain) == chain]
        try:
            matched = match_reference(structure.subset(members), sequence).matched
        except FoldlensError:  # another protein, which a selection such as `resi 5` also meets
            continue
        chosen = set(places)
        tokens |= {t for t, i in enumerate(matched) if i >= 0 and everywhere[members[i]] in chosen}
    return tokens


def _alphas(cmd: Cmd, selection: str) -> dict[_Place, Residue]:
    """Each amino acid that it touches, once, whatever its alternative locations and states."""
    atoms: list[tuple[str, str, str, str, int, str]] = []
    try:
        cmd.count_atoms(selection)  # unlike iterate, it raises
    except CmdException:
        raise FoldlensError(
            f"PyMOL knows no object or selection {selection!r}; check its spelling."
        ) from None
    expression = "atoms.append((model, segi, chain, resi, resv, resn))"
    cmd.iterate(f"(byres ({selection})) and {_ALPHA}", expression, space={"atoms": atoms})
    residues: dict[_Place, Residue] = {}
    for model, segment, chain, label, number, name in atoms:
        residue = Residue(chain, number, label.lstrip("-0123456789"), _LETTERS.get(name, "X"))
        residues.setdefault(_Place(model, segment, chain, label), residue)
    return residues


def _read(cmd: Cmd, selection: str) -> tuple[Structure, list[_Place]]:
    residues = _alphas(cmd, selection)
    models = {place.model for place in residues}
    if len(models) != 1:
        raise FoldlensError(f"{selection} holds {len(models)} protein objects; name exactly one.")
    (model,) = models
    state = min(max(cmd.get_setting_int("state", model), 1), cmd.count_states(f"%{model}"))
    points: dict[tuple[_Place, str], tuple[float, ...]] = {}
    for atom in cmd.get_model(f"(byres ({selection})) and name CA+CB", state).atom:
        place = _Place(model, atom.segi, atom.chain, atom.resi)
        points.setdefault((place, atom.name), tuple(atom.coord))
    places = [place for place in residues if (place, "CA") in points]
    if not places:
        raise FoldlensError(f"{selection} has no atoms in state {state}; go to one where it has.")
    alpha = tuple(points[place, "CA"] for place in places)
    beta = tuple(points.get((place, "CB"), points[place, "CA"]) for place in places)
    return Structure(model, tuple(residues[place] for place in places), alpha, beta), places
