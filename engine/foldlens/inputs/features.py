"""An alignment as the network's input, in a batch of one."""

import numpy as np
import torch
from torch import Tensor

from foldlens.alignments.alignment import GAP, Alignment
from foldlens.arrays import Array
from foldlens.inputs.chemistry import Topology
from foldlens.network.features import KEYS, QUERIES, Atoms, Features, Msa, Tokens
from foldlens.network.sizes import TOKEN_CLASSES
from foldlens.randomness import Stream, random_rotations

ROWS_PER_PASS = 1024
_ROWS_DRAWN_FROM, _MOST_DELETIONS = 16_384, 127


def featurise(alignment: Alignment, seed: int) -> Features:
    topology = Topology.of(alignment.query)
    return Features(_tokens(alignment, topology), _atoms(topology, seed))


def draw_rows(alignment: Alignment, seed: int, pass_number: int = 1) -> Msa:
    """The rows of one pass. AlphaFold 3 lists a monomer's query twice, and may draw neither."""
    chosen = np.append(0, np.arange(alignment.depth))[:_ROWS_DRAWN_FROM]
    if len(chosen) > ROWS_PER_PASS:
        random = Stream.ROWS.generator(seed, pass_number)
        chosen = random.choice(chosen, ROWS_PER_PASS, replace=False)
    return Msa(
        mask=_example(np.ones(len(chosen), dtype=bool)),
        kind=_example(alignment.rows[chosen]),
        deletions=_example(alignment.deletions[chosen].clip(max=_MOST_DELETIONS).astype(np.uint8)),
    )


def _example(values: Array) -> Tensor:
    tensor = torch.from_numpy(values)[None]
    return tensor.float() if tensor.is_floating_point() else tensor


def _tokens(alignment: Alignment, topology: Topology) -> Tokens:
    length = len(topology.kinds)
    ones = _example(np.ones(length, dtype=np.int64))
    profile = np.zeros((length, TOKEN_CLASSES))
    profile[:, : GAP + 1] = alignment.counts / alignment.depth
    return Tokens(
        mask=ones.bool(),
        kind=_example(topology.kinds),
        residue=_example(np.arange(1, length + 1)),
        chain=ones,
        entity=ones,
        copy=ones,
        conformer=_example(np.arange(length)),
        beta_atom=_example(topology.beta_atoms),
        bonds=_example(np.zeros((length, length), dtype=bool)),
        profile=_example(profile),
        deletion_mean=_example(alignment.deletions.mean(axis=0)),
    )


def _atoms(topology: Topology, seed: int) -> Atoms:
    random, residues = Stream.CONFORMERS.generator(seed), len(topology.kinds)
    conformers = topology.draw_conformers(random)
    rotations = random_rotations(random, residues)[topology.token]
    shifts = random.standard_normal((residues, 3))[topology.token]
    count = len(topology.token)
    padding = max(KEYS - count, -count % QUERIES)

    def padded(values: Array) -> Tensor:
        return _example(np.pad(values, [(0, padding)] + [(0, 0)] * (values.ndim - 1)))

    return Atoms(
        mask=padded(np.ones(count, dtype=bool)),
        token=padded(topology.token),
        slot=padded(topology.slot),
        position=padded(np.einsum("aij,aj->ai", rotations, conformers) + shifts),
        element=padded(topology.elements.astype(np.int64)),
        charge=padded(topology.charges.astype(float)),
        name=padded(np.array([[ord(c) - 32 for c in name.ljust(4)] for name in topology.names])),
    )
