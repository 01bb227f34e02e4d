"""Seeded random weights, in DeepMind's format, for sizes that no trained file covers."""

import math
import zlib

import numpy as np
import torch

from foldlens.models import layout
from foldlens.models.records import write_records
from foldlens.network.model import Network
from foldlens.network.sizes import (
    AtomStack,
    DiffusionStack,
    MsaTrack,
    PairStack,
    SingleTrack,
    Sizes,
)

FULL = Sizes()

NARROW = Sizes(
    input_atoms=AtomStack(token_width=16, blocks=1, width=16, pair_width=4, heads=2),
    template=PairStack(blocks=1, width=8, heads=1, head_width=16, expansion=2),
    msa=MsaTrack(width=8, heads=2, outer_width=4, expansion=2),
    msa_pair=PairStack(blocks=2, width=16, heads=1, head_width=16, expansion=2),
    pair=PairStack(blocks=48, width=16, heads=1, head_width=16, expansion=2),
    single=SingleTrack(width=16, heads=2, expansion=2),
    diffusion_atoms=AtomStack(token_width=32, blocks=1, width=16, pair_width=4, heads=2),
    diffusion=DiffusionStack(blocks=4, heads=2, pair_width=16, single_width=16),
    confidence_pair=PairStack(blocks=1, width=16, heads=1, head_width=16, expansion=2),
    confidence_single=SingleTrack(width=16, heads=2, expansion=2),
)
"""All 48 blocks, and so fifty sites, at a cost that tests can bear."""


@torch.inference_mode(False)  # where views do not know their base
def random_records(sizes, seed=0):
    """Matrices N(0, 1 / inputs), norm scales 1 + N / 10, biases N / 10: nothing is zero."""
    with torch.device("meta"):
        slots = {slot.record: slot for slot in layout.slots(Network(sizes))}
    records = {}
    for name, slot in slots.items():
        random = np.random.default_rng([seed, zlib.crc32(name.encode())])
        values = torch.from_numpy(random.standard_normal(slot.shape, dtype=np.float32))
        if name.endswith((":weights", ":output_w")):
            parameter = slot.view if slot.view._base is None else slot.view._base
            values /= math.sqrt(parameter.shape[-1])
        else:
            values = values / 10 + name.endswith(":scale")
        records[name] = values
    return records


def write_random_model(path, sizes, seed=0):
    write_records(path, random_records(sizes, seed))
    return path
