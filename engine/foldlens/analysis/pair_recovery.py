"""Section S8.2: whether anchors bring back pairs that they did not overwrite."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from foldlens.analysis.distances import (
    LONG_RANGE,
    distance_matrix,
    long_range_contacts,
    separations,
)
from foldlens.arrays import Array


def recovery_by_anchored_ends(
    patched: Array, bare: Array, full: Array, anchors: Sequence[int]
) -> list[float | None]:
    """For long-range pairs with 0, 1 and 2 anchors, from three sets of beta carbons [N, 3].

    Each is the share of the gap between `bare` and `full` that `patched` closes, in the balanced
    accuracy of its contacts. It is None if there is no gap, no contact or no pair out of contact.
    """
    anchored = np.isin(np.arange(len(full)), anchors).astype(int)
    ends, long_range = anchored[:, None] + anchored, separations(len(full)) >= LONG_RANGE
    maps = [long_range_contacts(distance_matrix(points)) for points in (patched, bare, full)]
    shares: list[float | None] = []
    for count in range(3):
        *found, true = (contacts[long_range & (ends == count)] for contacts in maps)
        if true.all() or not true.any():
            shares.append(None)
            continue
        after, before = ((map_[true].mean() + 1 - map_[~true].mean()) / 2 for map_ in found)
        shares.append(float((after - before) / (1 - before)) if before < 1 else None)
    return shares
