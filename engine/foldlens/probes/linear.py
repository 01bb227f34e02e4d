"""A probe's view of the pair representation: [P_ij, P_ji, 1] for each i < j."""

import torch
from torch import Tensor

from foldlens.arrays import Array
from foldlens.runtime.runner import finite

_PAIRS_AT_ONCE = 2**15


def decode(pair: Tensor, coefficients: Array) -> Array:
    """Condensed distances from pair [1, N, N, C] and coefficients [2 C + 1]; none is negative."""
    weights = torch.from_numpy(coefficients).to(pair)
    forward, backward = (pair[0] @ weights[:-1].view(2, -1).T).unbind(-1)
    rows, columns = _pairs(pair)
    return finite((forward + backward.T + weights[-1])[rows, columns].clamp(min=0))


def moments(pair: Tensor, distances: Array) -> Array:
    """[2 C + 2, 2 C + 2]: the mean of (x, y) outer (x, y), for condensed target distances y."""
    targets = torch.from_numpy(distances).to(pair)[:, None]
    pieces = zip(
        *(values.split(_PAIRS_AT_ONCE) for values in (*_pairs(pair), targets)), strict=True
    )
    products = []
    for rows, columns, y in pieces:
        parts = (pair[0, rows, columns], pair[0, columns, rows], torch.ones_like(y), y)
        joined = torch.cat(parts, dim=1).double()
        products.append(joined.T @ joined)
    return finite(torch.stack(products).sum(0) / len(targets))


def _pairs(pair: Tensor) -> Tensor:
    return torch.triu_indices(pair.shape[1], pair.shape[1], offset=1, device=pair.device)
