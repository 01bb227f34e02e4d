"""What the network reads: tensors with a leading batch axis, padded where a mask is false."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import TypeVar

import torch
from torch import Tensor

QUERIES = 32
"""Atoms attend in windows of this many consecutive queries."""

KEYS = 128
"""Each window sees this many consecutive keys. The atom axis is never shorter."""

Group = TypeVar("Group", "Tokens", "Atoms", "Msa")


@dataclass(frozen=True)
class Tokens:
    """A token is a standard residue, or one atom of anything else. All [B, N] unless marked."""

    mask: Tensor
    kind: Tensor  # class among TOKEN_CLASSES
    residue: Tensor  # position in its chain
    chain: Tensor
    entity: Tensor  # shared by identical chains
    copy: Tensor  # which of those identical chains
    conformer: Tensor  # tokens with the same value share one reference conformer
    beta_atom: Tensor  # index of the atom that stands for the token in distograms
    bonds: Tensor  # [B, N, N]; bonds other than those along a polymer
    profile: Tensor  # [B, N, TOKEN_CLASSES]
    deletion_mean: Tensor


@dataclass(frozen=True)
class Atoms:
    """Heavy atoms, packed in token order; A is a multiple of QUERIES. All [B, A] unless marked."""

    mask: Tensor
    token: Tensor
    slot: Tensor  # position within the token
    position: Tensor  # [B, A, 3], in the reference conformer
    element: Tensor
    charge: Tensor
    name: Tensor  # [B, A, 4], character codes less 32


@dataclass(frozen=True)
class Msa:
    """The alignment rows that one pass reads."""

    mask: Tensor  # [B, S]
    kind: Tensor  # [B, S, N]
    deletions: Tensor  # [B, S, N]


@dataclass(frozen=True)
class Features:
    """Everything that stays the same from pass to pass."""

    tokens: Tokens
    atoms: Atoms


def mapped(group: Group, function: Callable[[Tensor], Tensor]) -> Group:
    return type(group)(**{f.name: function(getattr(group, f.name)) for f in fields(group)})


def batched(groups: Sequence[Group]) -> Group:
    """Join along the batch axis, padding every other axis with zeros to the longest."""

    def join(tensors: list[Tensor]) -> Tensor:
        shape = [max(sizes) for sizes in zip(*(t.shape[1:] for t in tensors), strict=True)]
        padded = [t.new_zeros(len(t), *shape) for t in tensors]
        for target, tensor in zip(padded, tensors, strict=True):
            target[tuple(map(slice, tensor.shape))] = tensor
        return torch.cat(padded)

    names = [field.name for field in fields(groups[0])]
    return type(groups[0])(**{name: join([getattr(g, name) for g in groups]) for name in names})
