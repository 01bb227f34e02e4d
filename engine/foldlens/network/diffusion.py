"""Algorithms 6 and 20 to 23: the denoiser, with all that no step changes computed once."""

import json
import math
from dataclasses import dataclass
from importlib import resources

import torch
from torch import Tensor, nn

from foldlens.network.adaptive import AdaptiveNorm, ConditionedTransition
from foldlens.network.atom_encoder import AtomEncoder
from foldlens.network.atom_transformer import AtomSteering, AtomTransformer, Windows, take
from foldlens.network.features import Features
from foldlens.network.layers import (
    GatedAttention,
    Linear,
    Stack,
    Transition,
    in_slices,
    masked_keys,
    scale_only_norm,
)
from foldlens.network.positions import RELATIVE_WIDTH, relative_classes, relative_encoding
from foldlens.network.sizes import Sizes
from foldlens.network.trunk import State

DATA_SCALE = 16.0
"""The spread of real coordinates, in angstroms, that the noise is measured against."""


@dataclass(frozen=True)
class Conditioning:
    """What the denoiser takes from the trunk. A batch of one serves any number of samples."""

    features: Features
    windows: Windows
    single: Tensor  # [B, N, single width]
    atoms: Tensor  # [B, A, atom width]
    token_biases: list[Tensor]  # [B, H, N, N] for each block
    encoder: list[AtomSteering]
    decoder: list[AtomSteering]


class Projection(nn.Module):
    """A norm without an offset, then a linear map."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.norm = scale_only_norm(inputs)
        self.linear = Linear(inputs, outputs)

    def forward(self, x: Tensor) -> Tensor:
        return self.linear(self.norm(x))


class TokenBlock(nn.Module):
    """Algorithm 23. As in DeepMind's code, attention and transition are residual in turn."""

    def __init__(self, width: int, sizes: Sizes) -> None:
        super().__init__()
        conditioning_width = sizes.diffusion.single_width
        self.pair_bias = Linear(sizes.diffusion.pair_width, sizes.diffusion.heads)
        self.norm = AdaptiveNorm(width, conditioning_width)
        self.attention = GatedAttention(width)
        self.gate = Linear(conditioning_width, width, bias=True)
        self.transition = ConditionedTransition(width, conditioning_width)

    def forward(self, tokens: Tensor, single: Tensor, bias: Tensor) -> Tensor:
        update = self.attention(self.norm(single).normalise(tokens), bias)
        tokens = tokens + self.gate(single).sigmoid() * update
        return tokens + self.transition(tokens, self.transition.steering(single))


class Denoiser(nn.Module):
    fourier: Tensor

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        atoms, width = sizes.diffusion_atoms, sizes.diffusion_atoms.token_width
        pair, single = sizes.diffusion.pair_width, sizes.diffusion.single_width
        constants = json.loads(resources.files(__package__).joinpath("fourier.json").read_text())
        fourier = torch.tensor([constants["frequencies"], constants["phases"]], device="cpu")
        self.register_buffer("fourier", fourier, persistent=False)

        self.embed_pair = Projection(sizes.pair.width + RELATIVE_WIDTH, pair)
        self.pair_transitions = Stack(2, lambda: Transition(pair, 2))
        self.embed_single = Projection(sizes.single.width + sizes.target_width, single)
        self.embed_level = Projection(fourier.shape[1], single)
        self.single_transitions = Stack(2, lambda: Transition(single, 2))

        self.atoms_from_single = Projection(sizes.single.width, atoms.width)
        self.atom_pairs_from_pair = Projection(pair, atoms.pair_width)
        self.embed_positions = Linear(3, atoms.width)
        self.encoder = AtomEncoder(atoms)

        self.tokens_from_single = Projection(single, width)
        self.pair_norm = scale_only_norm(pair)
        self.blocks = Stack(sizes.diffusion.blocks, lambda: TokenBlock(width, sizes))

        self.atoms_from_tokens = Projection(width, atoms.width)
        self.decoder = AtomTransformer(atoms)
        self.to_positions = Projection(atoms.width, 3)

    def condition(self, features: Features, state: State) -> Conditioning:
        if state.single is None:
            raise ValueError("The diffusion module needs the single track, which was skipped.")
        pair = in_slices(
            self._condition_pair,
            state.pair,
            relative_classes(features.tokens),
            values_per_row=state.pair.shape[1] * self.embed_pair.linear.in_features,
        )
        windows = Windows.over(features.atoms.mask)
        from_trunk = take(self.atoms_from_single(state.single), features.atoms.token)
        atoms = self.encoder.embed(features.atoms) + from_trunk * windows.mask
        atom_pairs = self.encoder.embed_pairs(
            features, windows, atoms, self.atom_pairs_from_pair(pair)
        )
        pair = self.pair_norm(pair)
        return Conditioning(
            features,
            windows,
            self.embed_single(torch.cat([state.single, state.target], dim=-1)),
            atoms,
            [masked_keys(block.pair_bias(pair), features.tokens.mask) for block in self.blocks],
            self.encoder.transformer.steering(atoms, atom_pairs, windows),
            self.decoder.steering(atoms, atom_pairs, windows),
        )

    def _condition_pair(self, pair: Tensor, classes: Tensor) -> Tensor:
        encoding = relative_encoding(classes).expand(len(pair), -1, -1, -1)
        pair = self.embed_pair(torch.cat([pair, encoding], dim=-1))
        for transition in self.pair_transitions:
            pair = pair + transition(pair)
        return pair

    def forward(self, noisy: Tensor, level: Tensor, conditioning: Conditioning) -> Tensor:
        """The clean positions [B, A, 3] behind `noisy`, at noise `level` [B or 1] in angstroms."""
        features, windows = conditioning.features, conditioning.windows
        level = level[:, None, None]
        angle = (level / DATA_SCALE).log() / 4 * self.fourier[0] + self.fourier[1]
        single = conditioning.single + self.embed_level(torch.cos(2 * math.pi * angle))
        for transition in self.single_transitions:
            single = single + transition(single)

        spread = (level.square() + DATA_SCALE**2).sqrt()
        atoms = conditioning.atoms + self.embed_positions(noisy * windows.mask / spread)
        tokens, atoms = self.encoder(atoms, conditioning.encoder, windows, features)

        tokens = tokens + self.tokens_from_single(single)
        for block, bias in zip(self.blocks, conditioning.token_biases, strict=True):
            tokens = block(tokens, single, bias)

        atoms = atoms + take(self.atoms_from_tokens(tokens), features.atoms.token)
        update = self.to_positions(self.decoder(atoms, conditioning.decoder, windows))
        kept = DATA_SCALE / spread
        return (kept.square() * noisy + kept * level * update) * windows.mask
