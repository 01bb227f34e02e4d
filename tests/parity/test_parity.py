"""Our network against stored results of the reference code. regenerate.py remakes them."""

import numpy as np
import pytest

from foldlens.inputs.chemistry import Topology
from foldlens.inputs.features import featurise
from tests.parity import cases


@pytest.mark.parametrize("name", cases.CASES)
def test_every_stage_matches_the_reference(name):
    stored = np.load(cases.STORED / f"{name}.npz")
    ours = cases.compute(cases.CASES[name], stored)
    errors = {
        key: cases.error(cases.thinned(key, ours[key]), stored[key])
        for key in stored
        if not key.startswith("given/")
    }
    parts = {
        "features",
        "target",
        "pair",
        "single",
        "denoiser",
        "sampler",
        "distogram",
        "confidence",
    }
    assert {key.partition("/")[0] for key in errors} == parts
    assert f"pair/{cases.PASSES}/A" in errors
    assert {key: error for key, error in errors.items() if not error <= cases.LIMIT} == {}


def test_conformers_have_the_bonds_and_hands_of_the_reference_conformers():
    alignment = cases.CASES["full"].alignment()
    topology = Topology.of(alignment.query)
    theirs = np.load(cases.STORED / "full.npz")["given/conformers"]
    ours = featurise(alignment, seed=0).atoms.position[0, : len(theirs)].numpy()
    their_distances, our_distances = (
        np.linalg.norm(x[:, None] - x, axis=-1) for x in (theirs, ours)
    )
    bonded = (topology.token[:, None] == topology.token) & (their_distances < 1.9)
    assert np.abs(our_distances - their_distances)[bonded].max() < 0.1

    centres = 0
    for atom, row in enumerate(bonded):
        neighbours = [other for other in np.flatnonzero(row) if other != atom]
        name, letter = topology.names[atom], alignment.query[topology.token[atom]]
        if len(neighbours) == 3 and (name == "CA" or (name == "CB" and letter in "IT")):
            hands = [np.sign(np.linalg.det(x[neighbours] - x[atom])) for x in (ours, theirs)]
            assert hands[0] == hands[1], (letter, name)
            centres += 1
    assert centres == 25
