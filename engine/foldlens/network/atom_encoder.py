"""Algorithm 5: from reference conformers to one vector a token."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from foldlens.network.atom_transformer import AtomSteering, AtomTransformer, Windows, take
from foldlens.network.features import Atoms, Features
from foldlens.network.layers import Linear, Stack, embedding
from foldlens.network.sizes import SLOTS_PER_TOKEN, AtomStack

_ELEMENTS, _CHARACTERS, _NAME_LENGTH = 128, 64, 4


class AtomEncoder(nn.Module):
    def __init__(self, sizes: AtomStack) -> None:
        super().__init__()
        width, pair_width = sizes.width, sizes.pair_width
        self.embed_position = Linear(3, width)
        self.embed_presence = Linear(1, width)
        self.embed_element = embedding(_ELEMENTS, width)
        self.embed_charge = Linear(1, width)
        self.embed_name = Linear(_NAME_LENGTH * _CHARACTERS, width)
        self.pair_from_query = Linear(width, pair_width)
        self.pair_from_key = Linear(width, pair_width)
        self.pair_from_geometry = Linear(5, pair_width)  # offset, 1 / (1 + distance^2), 1
        self.pair_layers = Stack(3, lambda: Linear(pair_width, pair_width))
        self.transformer = AtomTransformer(sizes)
        self.to_tokens = Linear(width, sizes.token_width)

    def embed(self, atoms: Atoms) -> Tensor:
        """[B, A, width], zero for padding."""
        present = atoms.mask[..., None].float()
        name = functional.one_hot(atoms.name, _CHARACTERS).flatten(2).float()
        return present * (
            self.embed_position(atoms.position)
            + self.embed_presence(present)
            + self.embed_element(atoms.element)
            + self.embed_charge(atoms.charge.asinh()[..., None])
            + self.embed_name(name)
        )

    def embed_pairs(
        self,
        features: Features,
        windows: Windows,
        conditioning: Tensor,
        token_pair: Tensor | None = None,
    ) -> Tensor:
        """[B, W, QUERIES, KEYS, pair width], given token_pair [B, N, N, pair width] if any."""
        atoms, active = features.atoms, conditioning.relu()
        pair = windows.of_queries(self.pair_from_query(active))
        pair = pair + windows.of_keys(self.pair_from_key(active))
        if token_pair is not None:
            cell = windows.of_queries(atoms.token) * token_pair.shape[1]
            cell = cell + windows.of_keys(atoms.token)
            pair = pair + take(token_pair.flatten(1, 2), cell) * windows.of_keys(windows.mask)

        offset = windows.of_queries(atoms.position) - windows.of_keys(atoms.position)
        closeness = 1 / (1 + offset.square().sum(-1, keepdim=True))
        geometry = torch.cat([offset, closeness, torch.ones_like(closeness)], dim=-1)
        pair = pair + self.pair_from_geometry(geometry) * _same_conformer(features, windows)

        hidden = pair
        for layer in self.pair_layers:
            hidden = layer(hidden.relu())
        return pair + hidden

    def forward(
        self,
        activations: Tensor,
        steering: list[AtomSteering],
        windows: Windows,
        features: Features,
    ) -> tuple[Tensor, Tensor]:
        """Returns tokens [B, N, token width], each the mean of its atoms, and those atoms."""
        activations = self.transformer(activations, steering, windows)
        projected = self.to_tokens(activations).relu()
        # A product with the membership matrix, since a scattered sum on a GPU is not repeatable.
        index = torch.arange(features.tokens.mask.shape[1], device=projected.device)
        member = (features.atoms.token[:, None] == index[:, None]) & features.atoms.mask[:, None]
        share = member / member.sum(-1, keepdim=True).clamp(min=1)
        return share @ projected, activations


def _same_conformer(features: Features, windows: Windows) -> Tensor:
    """[B, W, QUERIES, KEYS, 1].

    DeepMind's code looks a key's conformer up in the (tokens x 24) table with the key's packed
    index (issue 730 of google-deepmind/alphafold3). Its weights and the mini model's were trained
    that way, so the slip is part of the model.
    """
    atoms, conformer = features.atoms, features.tokens.conformer
    packed = torch.arange(atoms.mask.shape[1], device=conformer.device)
    # Padding, which only chains of under 128 atoms see, is looked up at the table's end.
    last_token = features.tokens.mask.sum(1, keepdim=True) - 1
    of_key = windows.of_keys(
        take(conformer, torch.where(atoms.mask, packed // SLOTS_PER_TOKEN, last_token))
    )
    return (windows.of_queries(take(conformer, atoms.token)) == of_key)[..., None]
