"""The mini model and its probes, on protein families that it never saw."""

import numpy as np

from benchmarks.accuracy import evaluate


def test_medians_over_unseen_proteins(shared):
    medians, differences, _ = evaluate(shared / "proteins/unseen")
    full, bare, patched, probe, _ = medians.values()
    assert full >= 0.72 and bare <= 0.40 and probe >= 0.70
    assert patched >= bare + 0.15
    assert np.abs(differences).max() <= 0.02
