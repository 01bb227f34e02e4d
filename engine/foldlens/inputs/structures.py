"""PDB and mmCIF files, as references."""

from pathlib import Path

import gemmi

from foldlens.spec.errors import FoldlensError
from foldlens.spec.requests import Structure
from foldlens.spec.residues import LETTERS, Residue
from foldlens.spec.upload import Upload


def read_structure(path: Path) -> Structure:
    """The amino acids of the first model that have an alpha carbon, in their first conformation."""
    file = Upload.read(path)
    try:
        structure = gemmi.read_structure_string(file.text, format=gemmi.CoorFormat.Detect)
    except (RuntimeError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise FoldlensError(f"Cannot read {path} ({cause}); give a PDB or mmCIF file.") from None
    structure.remove_alternative_conformations()
    residues, alphas, betas = [], [], []
    for chain in structure[0] if len(structure) else ():
        for residue in chain:
            kind = gemmi.find_tabulated_residue(residue.name)
            alpha = residue.find_atom("CA", "*")
            if alpha and (kind.is_amino_acid() or residue.find_atom("N", "*")):
                letter = kind.one_letter_code.upper()
                number, insertion = residue.seqid.num or 0, residue.seqid.icode.strip()
                if insertion and not insertion.isalpha():
                    raise FoldlensError(
                        f"{path} has the insertion code {insertion!r}, so its columns are "
                        "probably shifted; save it again as mmCIF."
                    )
                residues.append(
                    Residue(chain.name, number, insertion, letter if letter in LETTERS else "X")
                )
                alphas.append(tuple(alpha.pos.tolist()))
                betas.append(tuple((residue.find_atom("CB", "*") or alpha).pos.tolist()))
    if not residues:
        raise FoldlensError(
            f"{path} holds no protein atoms; give a PDB or mmCIF file of a protein."
        )
    return Structure(file.name, tuple(residues), tuple(alphas), tuple(betas))
