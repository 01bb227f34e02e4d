"""The inputs on which foldlens is compared with the reference code, and its own results."""

import zlib
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
import torch

from foldlens.inputs.features import draw_rows, featurise
from foldlens.models.records import read_records
from foldlens.models.weights import load_network, network_from
from foldlens.network.sampler import Noise, sample_steps
from foldlens.randomness import random_rotations
from tests.random_models import FULL, NARROW, random_records
from tests.samples import MINI, chey, parsed

STORED = Path(__file__).with_name("stored")
PASSES, STEPS, LIMIT, KEPT_VALUES = 3, 6, 1e-4, 96

# Every amino acid, an unknown one, ambiguous letters, gaps, a repeated row and insertions, one
# of them longer than the 127 at which the count is cut.
EVERY_LETTER = f""">query
MKWVTFISLLHGAYCRPNEDQXGKWD
>1
MRWaaVTF--LLHGAYCRPNEDQAGKWD
>2
--WITFISBZUGAYCK{"g" * 140}PNEDQOGKJ-
>3
kkMKWVTFVSLXHGSYCRPNEdDQAG---
>4
kkMKWVTFVSLXHGSYCRPNEdDQAG---
"""


@dataclass(frozen=True)
class Case:
    sizes: object  # None for the mini model
    a3m: str

    def records(self):
        return random_records(self.sizes) if self.sizes else read_records(MINI)

    def network(self):
        return network_from(self.records(), self.sizes) if self.sizes else load_network(MINI)

    def alignment(self):
        return parsed(self.a3m)


CASES = {
    "mini": Case(None, chey(200)),
    "mini_no_msa": Case(None, chey(1)),
    "full": Case(FULL, EVERY_LETTER),
    "narrow": Case(NARROW, EVERY_LETTER),
    "narrow_peptide": Case(NARROW, ">fewer_atoms_than_one_window\nMKWVTFISLLHG\n"),
}


def noise(atoms):
    random = np.random.default_rng(0)
    arrays = {
        "start": random.standard_normal((atoms, 3)),
        "added": random.standard_normal((STEPS, atoms, 3)),
        "rotations": random_rotations(random, STEPS),
        "shifts": random.standard_normal((STEPS, 3)),
    }
    return {name: values.astype(np.float32) for name, values in arrays.items()}


@torch.inference_mode()
def compute(case, given):
    """Our results under the reference's names. Both sides use its conformers and noisy inputs."""
    network, alignment = case.network(), case.alignment()
    features, rows = featurise(alignment, seed=0), draw_rows(alignment, seed=0)
    count = int(features.atoms.mask.sum())
    found = {}
    for name, group in (("tokens", features.tokens), ("atoms", features.atoms), ("rows", rows)):
        for field in fields(group):
            values = getattr(group, field.name)[0]
            found[f"features/{name}/{field.name}"] = values[:count] if name == "atoms" else values

    def padded(values):
        extra = features.atoms.mask.shape[1] - count
        return torch.nn.functional.pad(torch.from_numpy(values), (0, 0, 0, extra)).unsqueeze(-3)

    def tap(site, state):
        found[f"pair/{site.pass_number}/{site.place}"] = state.pair[0]
        found[f"single/{site.pass_number}/{site.place}"] = state.single[0]
        return state

    atoms = replace(features.atoms, position=padded(given["given/conformers"]))
    features = replace(features, atoms=atoms)
    state = network.trunk(features, [rows] * PASSES, tap)
    found["target"], found["distogram"] = state.target[0], network.distogram(state.pair)[0]

    conditioning = network.denoiser.condition(features, state)
    for step, (noisy, level) in enumerate(zip(given["given/noisy"], given["given/levels"])):
        clean = network.denoiser(padded(noisy), torch.tensor([level]), conditioning)
        found[f"denoiser/{step}"] = clean[0, :count]
    drawn = noise(count)
    drawn = Noise(
        padded(drawn["start"]),
        padded(drawn["added"]),
        torch.from_numpy(drawn["rotations"])[:, None],
        torch.from_numpy(drawn["shifts"])[:, None, None],
    )
    for step, positions in enumerate(sample_steps(network.denoiser, conditioning, drawn)):
        found[f"sampler/{step}"] = positions[0, :count]

    confidence = network.confidence(features, state, padded(given["given/positions"]))
    for field in fields(confidence):
        values = getattr(confidence, field.name)[0]
        found[f"confidence/{field.name}"] = values[:count] if values.dim() == 1 else values
    return {name: values.numpy() for name, values in found.items()}


def error(ours, theirs):
    """The largest difference, relative to the reference's root mean square where that is over 1."""
    assert ours.shape == theirs.shape
    ours, theirs = ours.astype(float), theirs.astype(float)
    return np.abs(ours - theirs).max() / max(1, np.sqrt(np.square(theirs).mean()))


def thinned(name, values):
    """What is stored of a result: inputs and features whole, and a fixed sample of the rest."""
    if name.startswith(("given/", "features/")):
        return values
    random = np.random.default_rng(zlib.crc32(name.encode()))
    return values.ravel()[random.integers(values.size, size=KEPT_VALUES)]
