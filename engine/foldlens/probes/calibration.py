"""Whether a protein lies where its probes' held-out error can be trusted."""

from __future__ import annotations

import numpy as np
from pyhmmer import easel, plan7

from foldlens.alignments.alignment import Alignment
from foldlens.probes.probe_set import ProbeSet
from foldlens.runs.record import ProbeRecord
from foldlens.spec.residues import LETTERS

_E_VALUE, _PROFILE_ROWS, _LENGTH_MARGIN = 1e-3, 512, 1.5


def assess(probes: ProbeSet, alignment: Alignment) -> tuple[ProbeRecord, list[str]]:
    """The run's marks, and the same in words."""
    length, lengths = len(alignment.query), [len(sequence) for sequence in probes.sequences]
    outside = not min(lengths) / _LENGTH_MARGIN <= length <= max(lengths) * _LENGTH_MARGIN
    homolog = _closest_homolog(probes, alignment)
    notices = []
    if homolog is not None:
        notices.append(
            f"This protein is a homolog of {homolog}, on which the probes were fitted, "
            "so its probe scores may be too high."
        )
    if outside:
        notices.append(
            f"The probes were fitted on chains of {min(lengths)} to {max(lengths)} residues and "
            f"this one has {length}, so its probe states may be distorted."
        )
    return ProbeRecord(probes.sha256, len(lengths), homolog, outside), notices


def _closest_homolog(probes: ProbeSet, alignment: Alignment) -> str | None:
    """Search the calibration sequences with a profile HMM of the alignment."""
    alphabet = easel.Alphabet.amino()
    background, builder = plan7.Background(alphabet), plan7.Builder(alphabet, symfrac=0)
    stride = -(-alignment.depth // _PROFILE_ROWS)
    letters = np.frombuffer(f"{LETTERS}-".encode(), dtype=np.uint8)[alignment.rows[::stride]]
    rows = [_sequence(index, row.tobytes().decode()) for index, row in enumerate(letters)]
    msa = easel.TextMSA(name=b"query", sequences=rows).digitize(alphabet)
    profile, *_ = builder.build_msa(msa, background)
    targets = easel.TextSequenceBlock(_sequence(*entry) for entry in enumerate(probes.sequences))
    pipeline = plan7.Pipeline(alphabet, background, E=_E_VALUE)
    hits = pipeline.search_hmm(profile, targets.digitize(alphabet)).reported
    return next((probes.names[int(hit.name)] for hit in hits), None)


def _sequence(index: int, letters: str) -> easel.TextSequence:
    return easel.TextSequence(name=str(index).encode(), sequence=letters)
