"""Algorithm 3: where one token lies relative to another, in its chain and among the chains."""

import torch
from torch import Tensor

from foldlens.network.features import Tokens

_MAX_OFFSET, _MAX_COPY_OFFSET = 32, 2
_OFFSET_CLASSES, _COPY_CLASSES = 2 * _MAX_OFFSET + 2, 2 * _MAX_COPY_OFFSET + 2

RELATIVE_WIDTH = 2 * _OFFSET_CLASSES + 1 + _COPY_CLASSES


def relative_classes(tokens: Tokens) -> Tensor:
    """[B, N, N, 4]: residue offset, token offset, same entity, and offset between copies."""

    def same(values: Tensor) -> Tensor:
        return values[:, :, None] == values[:, None]

    def offset(values: Tensor, limit: int, defined: Tensor) -> Tensor:
        clipped = (values[:, :, None] - values[:, None]).clamp(-limit, limit) + limit
        return torch.where(defined, clipped, 2 * limit + 1)

    index = torch.arange(tokens.mask.shape[1], device=tokens.mask.device)[None]
    same_chain, same_entity = same(tokens.chain), same(tokens.entity)
    classes = (
        offset(tokens.residue, _MAX_OFFSET, same_chain),
        offset(index, _MAX_OFFSET, same_chain & same(tokens.residue)),
        same_entity.long(),
        offset(tokens.copy, _MAX_COPY_OFFSET, same_entity),
    )
    return torch.stack(classes, dim=-1)


def relative_encoding(classes: Tensor) -> Tensor:
    """[..., RELATIVE_WIDTH] from rows of `relative_classes`. It is large: encode in slices."""
    residue, token, same_entity, copy = classes.split(1, dim=-1)
    encoding = torch.zeros(*classes.shape[:-1], RELATIVE_WIDTH, device=classes.device)
    ones = torch.cat([residue, token + _OFFSET_CLASSES, copy + 2 * _OFFSET_CLASSES + 1], dim=-1)
    encoding.scatter_(-1, ones, 1.0)
    encoding[..., 2 * _OFFSET_CLASSES] = same_entity[..., 0]
    return encoding
