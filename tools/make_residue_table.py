"""Rebuild engine/foldlens/inputs/residues.npz: each amino acid's heavy atoms and conformers.

Atoms come from the wwPDB Chemical Component Dictionary, as Biotite ships it. Conformers are
RDKit's ETKDGv3, as in AlphaFold 3. Needs `pip install biotite rdkit`. A new table changes the run
that a seed gives.
"""

from pathlib import Path

import numpy as np
from biotite.interface.rdkit import to_mol
from biotite.structure.info import residue
from rdkit import Chem
from rdkit.Chem import AllChem

from foldlens.spec.residues import RESIDUE_NAMES

TABLE = Path(__file__).parents[1] / "engine/foldlens/inputs/residues.npz"
CONFORMERS, MOST_ATOMS = 64, 15


def heavy_atoms(name: str, seed: int) -> dict[str, np.ndarray]:
    """Arrays with atoms on the first axis, in the dictionary's order, which ends with OXT."""
    atoms = residue(name)
    molecule = to_mol(atoms)
    Chem.SanitizeMol(molecule)
    Chem.AssignStereochemistryFrom3D(molecule)
    settings = AllChem.ETKDGv3()
    settings.randomSeed = seed
    AllChem.EmbedMultipleConfs(molecule, CONFORMERS, settings)
    conformers = np.stack([conformer.GetPositions() for conformer in molecule.GetConformers()], 1)
    conformers -= conformers.mean(axis=0)  # AlphaFold 3 centres them with their hydrogens
    arrays = {
        "names": atoms.atom_name.astype("U4"),
        "elements": np.array([atom.GetAtomicNum() for atom in molecule.GetAtoms()], np.uint8),
        "charges": atoms.charge.astype(np.int8),
        "conformers": conformers.astype(np.float32),
    }
    kept = atoms.element != "H"
    if name == "UNK":  # AlphaFold 3 gives an unknown residue no side chain
        kept &= ~np.isin(atoms.atom_name, ["CB", "CG"])
    return {key: values[kept] for key, values in arrays.items()}


def main() -> None:
    residues = [heavy_atoms(name, seed) for seed, name in enumerate(RESIDUE_NAMES, start=1)]
    table = {}
    for key, example in residues[0].items():
        table[key] = np.zeros((len(residues), MOST_ATOMS, *example.shape[1:]), example.dtype)
        for row, arrays in zip(table[key], residues):
            row[: len(arrays[key])] = arrays[key]
    np.savez_compressed(TABLE, **table)


if __name__ == "__main__":
    main()
