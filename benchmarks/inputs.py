"""Made-up alignments of any size. A pass costs the same whatever the letters are."""

import numpy as np

from foldlens.spec.residues import LETTERS


def write_alignment(path, residues, rows):
    random = np.random.default_rng(residues)
    letters = np.array(list(LETTERS[:20]))
    query = random.choice(letters, residues)
    mutated = random.random((rows, residues)) < 0.5
    mutated[0] = False
    alignment = np.where(mutated, random.choice(letters, (rows, residues)), query)
    path.write_text("".join(f">{index}\n{''.join(row)}\n" for index, row in enumerate(alignment)))
    return path
