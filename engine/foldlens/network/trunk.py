"""Algorithms 1 and 2, up to the diffusion module, with a tap at every site."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from foldlens.network.atom_encoder import AtomEncoder
from foldlens.network.atom_transformer import Windows
from foldlens.network.features import Features, Msa, Tokens
from foldlens.network.layers import Linear, Stack, in_slices
from foldlens.network.msa import MsaModule
from foldlens.network.pairformer import PairformerBlock
from foldlens.network.positions import RELATIVE_WIDTH, relative_classes, relative_encoding
from foldlens.network.sizes import TOKEN_CLASSES, Sizes
from foldlens.network.template import TemplateTerm
from foldlens.spec import sites
from foldlens.spec.sites import Site


@dataclass(frozen=True)
class State:
    """The trunk's activations at one site."""

    target: Tensor  # [B, N, target width]; the input embedding, which never changes
    pair: Tensor  # [B, N, N, pair width]
    single: Tensor | None  # [B, N, single width]; absent where the single track is skipped


Tap = Callable[[Site, State], State]
"""Called at every site. The network goes on with the state that it returns."""


def untapped(site: Site, state: State) -> State:
    return state


class Trunk(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        pair, single, target = sizes.pair.width, sizes.single.width, sizes.target_width
        self.atom_encoder = AtomEncoder(sizes.input_atoms)
        self.pair_from_row = Linear(target, pair)
        self.pair_from_column = Linear(target, pair)
        self.pair_from_position = Linear(RELATIVE_WIDTH, pair)
        self.pair_from_bond = Linear(1, pair)
        self.single_from_target = Linear(target, single)
        self.recycled_pair_norm = nn.LayerNorm(pair)
        self.recycled_pair = Linear(pair, pair)
        self.recycled_single_norm = nn.LayerNorm(single)
        self.recycled_single = Linear(single, single)
        self.template = TemplateTerm(sizes.template, pair)
        self.msa_module = MsaModule(sizes)
        self.blocks = Stack(sizes.pair.blocks, lambda: PairformerBlock(sizes.pair, sizes.single))

    def forward(self, features: Features, rows: Iterable[Msa], tap: Tap = untapped) -> State:
        """Run one pass for each item of `rows`, recycling the state between them."""
        state = self.start(features)
        for pass_number, msa in enumerate(rows, start=1):
            state = self.run_to_b(features.tokens, msa, state, tap, pass_number)
            state = self.run_from_b(features.tokens, state, tap, pass_number)
        return state

    def start(self, features: Features) -> State:
        """The input embedding, with the zeros that the first pass recycles."""
        tokens, encoder = features.tokens, self.atom_encoder
        windows = Windows.over(features.atoms.mask)
        atoms = encoder.embed(features.atoms)
        atom_pairs = encoder.embed_pairs(features, windows, atoms)
        steering = encoder.transformer.steering(atoms, atom_pairs, windows)
        summary, _ = encoder(atoms, steering, windows, features)
        kind = functional.one_hot(tokens.kind, TOKEN_CLASSES)
        target = torch.cat([kind, tokens.profile, tokens.deletion_mean[..., None], summary], -1)
        pair = target.new_zeros(1, 1, 1, self.recycled_pair.in_features)
        return State(target, pair, target.new_zeros(1, 1, self.recycled_single.in_features))

    def run_to_b(
        self, tokens: Tokens, msa: Msa, previous: State, tap: Tap = untapped, pass_number: int = 1
    ) -> State:
        """From the last pass through site A to checkpoint B, which `run_from_b` taps."""
        target = previous.target
        # The sums stay in float32 when autocast lowers the products.
        pair = self.pair_from_row(target).float()[:, :, None]
        pair = pair + self.pair_from_column(target)[:, None]
        pair = pair + self.recycled_pair(self.recycled_pair_norm(previous.pair))
        pair = pair + in_slices(
            lambda classes: self.pair_from_position(relative_encoding(classes)),
            relative_classes(tokens),
            values_per_row=target.shape[1] * RELATIVE_WIDTH,
        )
        pair = pair + self.pair_from_bond(tokens.bonds[..., None].float())
        pair = pair + self.template(pair, tokens.mask)
        single = None
        if previous.single is not None:
            single = self.single_from_target(target).float()
            single = single + self.recycled_single(self.recycled_single_norm(previous.single))
        state = tap(Site(pass_number, sites.A), State(target, pair, single))
        return replace(state, pair=self.msa_module(msa, state.target, state.pair, tokens.mask))

    def run_from_b(
        self, tokens: Tokens, state: State, tap: Tap = untapped, pass_number: int = 1
    ) -> State:
        """From checkpoint B, fresh or cached, through site B and every block."""
        state = tap(Site(pass_number, sites.B), state)
        for index, block in enumerate(self.blocks):
            pair, single = block(state.pair, state.single, tokens.mask)
            state = tap(Site(pass_number, str(index)), State(state.target, pair, single))
        return state
