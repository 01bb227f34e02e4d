"""The distances that the network's own distogram head reads from a pair representation."""

import torch
from torch import Tensor

from foldlens.analysis.embedding import completed
from foldlens.arrays import Array
from foldlens.network.heads import DISTOGRAM_BINS, FIRST_EDGE, LAST_EDGE, DistogramHead
from foldlens.runtime.runner import finite

_BIN_WIDTH = (LAST_EDGE - FIRST_EDGE) / (DISTOGRAM_BINS - 2)


def distogram_distances(head: DistogramHead, pair: Tensor) -> Array:
    """[N, N] between beta carbons, from pair [1, N, N, width].

    The last bin has no upper edge. A pair more likely inside it than not has its distance filled
    in by shortest paths; any other has its mean over the closed bins.
    """
    logits = head(pair)[0]
    centres = FIRST_EDGE + (torch.arange(DISTOGRAM_BINS - 1, device=pair.device) - 0.5) * _BIN_WIDTH
    distances = finite(logits[..., :-1].softmax(-1) @ centres).astype(float)
    distances[(logits[..., -1] > logits[..., :-1].logsumexp(-1)).cpu().numpy()] = torch.inf
    distances[range(len(distances)), range(len(distances))] = 0
    return completed(distances, LAST_EDGE)
