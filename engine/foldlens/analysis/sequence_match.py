"""Which residue of a structure is which residue of the query.

This is NumPy alone because PyMOL calls it too, at every click on the user's own structure.
"""

import numpy as np

from foldlens.arrays import Array

_SAME, _DIFFERENT, _GAP_OPENING, _GAP_EXTENSION = 20, -10, 60, 1


def match_sequences(query: str, other: str, breaks: Array) -> Array:
    """[N]: the index in `other` of each residue of `query`, or -1.

    A global alignment with affine gaps, free at the ends. breaks [M] marks each residue of `other`
    that follows a break in its chain: a gap there is free too, which puts missing loops right.
    """
    letters, steps = np.array(list(other)), _GAP_EXTENSION * np.arange(len(other) + 1)
    opening = np.append(np.where(breaks, 0, _GAP_OPENING), 0)
    best = np.zeros((len(query) + 1, len(other) + 1), dtype=np.int32)
    skipping_query = np.full(len(other) + 1, -_GAP_OPENING)
    for row, letter in enumerate(query, start=1):
        above = best[row - 1]
        skipping_query = np.maximum(skipping_query, above - opening)
        skipping_query -= _GAP_EXTENSION * (opening > 0)
        paired = above[:-1] + np.where(letters == letter, _SAME, _DIFFERENT)
        scores = np.append(0, np.maximum(paired, skipping_query[1:]))
        skipping_other = np.maximum.accumulate(scores + steps) - steps - _GAP_OPENING
        best[row] = np.maximum(scores, skipping_other)

    matched = np.full(len(query), -1)
    row, column = len(query), int(best[-1].argmax())
    while row and column:
        score, same = best[row, column], query[row - 1] == other[column - 1]
        if score == best[row - 1, column - 1] + (_SAME if same else _DIFFERENT):
            row, column = row - 1, column - 1
            matched[row] = column
            continue
        costs = opening[column] + _GAP_EXTENSION * (opening[column] > 0) * np.arange(row, 0, -1)
        if (starts := np.flatnonzero(best[:row, column] - costs == score)).size:
            row = int(starts[-1])
        else:
            costs = _GAP_OPENING + steps[column:0:-1]
            column = int(np.flatnonzero(best[row, :column] - costs == score)[-1])
    return matched
