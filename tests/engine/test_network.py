"""What parity does not cover: batches, slices, taps, precision and gradients."""

from dataclasses import replace

import pytest
import torch

from foldlens.inputs.features import ROWS_PER_PASS, draw_rows, featurise
from foldlens.models.weights import network_from
from foldlens.network import layers
from foldlens.network.features import Features, batched
from foldlens.spec.sites import Site, places
from tests.random_models import NARROW, random_records
from tests.samples import chey, parsed

SIZES = replace(NARROW, pair=replace(NARROW.pair, blocks=3))


@pytest.fixture(scope="module")
def network():
    return network_from(random_records(SIZES), SIZES)


def example(rows, columns):
    alignment = parsed(chey(rows, columns))
    return featurise(alignment, seed=0), draw_rows(alignment, seed=0)


def outputs(network, features, rows):
    state = network.trunk(features, [rows, rows])
    noisy, level = 9 * features.atoms.position, torch.tensor([4.0])
    clean = network.denoiser(noisy, level, network.denoiser.condition(features, state))
    return state.pair, state.single, clean, network.confidence(features, state, noisy).lddt


def test_a_padded_batch_gives_each_protein_its_own_result(network):
    examples = [example(9, 40), example(3, 23), example(1, 6)]
    features = Features(
        *(batched([getattr(f, part) for f, _ in examples]) for part in ("tokens", "atoms"))
    )
    together = outputs(network, features, batched([rows for _, rows in examples]))
    for index, (own, rows) in enumerate(examples):
        tokens, atoms = own.tokens.mask.sum(), own.atoms.mask.sum()
        extents = ((tokens, tokens), (tokens,), (atoms,), (atoms,))
        for joint, alone, extent in zip(together, outputs(network, own, rows), extents):
            real = tuple(map(slice, extent))
            torch.testing.assert_close(joint[index][real], alone[0][real], atol=5e-4, rtol=1e-4)


def test_slicing_changes_nothing(network, monkeypatch):
    whole = outputs(network, *example(9, 30))
    monkeypatch.setitem(layers._SLICE_VALUES, "cpu", 1)
    torch.testing.assert_close(outputs(network, *example(9, 30)), whole, atol=5e-4, rtol=1e-4)


def test_a_tap_sees_every_site_of_every_pass_and_changes_nothing(network):
    features, rows = example(9, 30)
    seen = []
    tapped = network.trunk(features, [rows, rows], lambda site, state: seen.append(site) or state)
    plain = network.trunk(features, [rows, rows])
    assert seen == [Site(number, place) for number in (1, 2) for place in places(3)]
    assert torch.equal(tapped.pair, plain.pair) and torch.equal(tapped.single, plain.single)


@pytest.mark.parametrize("place", places(3))
def test_the_network_goes_on_with_what_a_tap_returns(network, place):
    features, rows = example(9, 30)

    def edit(site, state):
        return replace(state, pair=state.pair.roll(1, 1)) if site.place == place else state

    edited, plain = network.trunk(features, [rows], edit), network.trunk(features, [rows])
    assert not torch.allclose(edited.pair, plain.pair, atol=0.1)


def test_the_pair_track_needs_no_single_track(network):
    features, rows = example(9, 30)
    bare = network.trunk(features, [rows], lambda _, state: replace(state, single=None))
    assert bare.single is None
    assert torch.equal(bare.pair, network.trunk(features, [rows]).pair)


def test_gradients_flow_from_coordinates_to_checkpoint_b(network):
    features, rows = example(9, 30)
    state = network.trunk.run_to_b(features.tokens, rows, network.trunk.start(features))
    pair = state.pair.requires_grad_()
    last = network.trunk.run_from_b(features.tokens, state)
    conditioning = network.denoiser.condition(features, last)
    network.denoiser(features.atoms.position, torch.tensor([4.0]), conditioning).sum().backward()
    assert pair.grad.isfinite().all() and pair.grad.abs().min() > 0


def test_each_pass_draws_its_own_rows_and_no_msa_is_the_query_twice():
    text = chey(1000, 30)
    deep = parsed(text + text)
    first, again, second = (draw_rows(deep, 0, number).kind for number in (1, 1, 2))
    assert first.shape == (1, ROWS_PER_PASS, 30)
    assert torch.equal(first, again) and not torch.equal(first, second)
    assert draw_rows(deep.query_only(), 0).kind[0].tolist() == [deep.rows[0].tolist()] * 2


def test_conditions_share_conformers_and_differ_in_profile():
    alignment = parsed(chey(50, 30))
    full, bare = featurise(alignment, 3), featurise(alignment.query_only(), 3)
    assert torch.equal(full.atoms.position, bare.atoms.position)
    assert not torch.equal(full.atoms.position, featurise(alignment, 4).atoms.position)
    assert bare.tokens.profile.max(-1).values.min() == 1 > full.tokens.profile.max(-1).values.min()
