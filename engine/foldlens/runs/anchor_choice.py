"""The anchors that a patch's options ask for. The engine and PyMOL both choose them here."""

from __future__ import annotations

import numpy as np

from foldlens.analysis import anchors
from foldlens.analysis.anchors import Anchors
from foldlens.randomness import Stream
from foldlens.runs.conditions import MSA, Prediction
from foldlens.runs.record import Record
from foldlens.spec.errors import FoldlensError
from foldlens.spec.options import DEFAULT_FRACTION, PatchOptions
from foldlens.spec.residues import parse_residue_list


def count_anchors(options: PatchOptions, record: Record) -> int:
    """This needs no prediction, so it can refuse a request before the work starts."""
    length = len(record.residues)
    if record.standard != MSA:
        raise FoldlensError(
            f"{record.input.name} holds no homologs, so there is no signal to restore; "
            "trace an alignment first."
        )
    if options.anchors is not None:
        return len(parse_residue_list(options.anchors, record.residues))
    if options.count is None:
        return round((DEFAULT_FRACTION if options.fraction is None else options.fraction) * length)
    if options.count > length:
        raise FoldlensError(f"There are only {length} residues; select {length} or fewer anchors.")
    return options.count


def choose_anchors(options: PatchOptions, record: Record, full_msa: Prediction) -> Anchors:
    count, random = count_anchors(options, record), Stream.ANCHORS.generator(record.seed)
    if options.anchors is not None:
        return parse_residue_list(options.anchors, record.residues)
    if options.strategy == "contact":
        return anchors.by_contacts(full_msa.alpha, count, random)
    if options.strategy == "conserved":
        entropy, coverage = np.array([record.input.entropy, record.input.coverage])
        return anchors.by_conservation(entropy, coverage, count, random)
    return anchors.at_random(len(record.residues), count, random)
